"""Related genes: speed beside scipy.sparse, growth, and agreement with Reactome.

Both sides run on one thread, since scipy.sparse has no more.
"""

import argparse
import gzip
import json
import shutil
import subprocess
import tempfile
import time
import urllib.error
import urllib.request
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from itertools import islice, permutations
from pathlib import Path
from random import Random
from typing import Any
from xml.etree import ElementTree

import h5py
import numpy as np
from harness import BUILD, COTERIE, DATA, Cost, hardware, measure, print_table
from numpy.typing import NDArray
from scipy import sparse

STAGES = BUILD / "bench/related_stages"
GENES = DATA / "genes/Homo_sapiens.gene_info.gz"
LINKS = DATA / "genes/gene2pubmed.gz"
GENERATE = BUILD / "bench/generate/generate_corpus"
MORE_ARTICLES = sorted((DATA / "pubmed/more").glob("*.tsv.gz"))
PAPER_KERNELS = 47428
MEDLINE_SHARE = 0.03  # of the articles are kernels: 750,000 linked ones, and some tagged
EXACT = 8  # the effort at which next to no neighbour is missed
Row = list[object]
Counts = dict[int, Counter[int]]


def run(*command: object) -> str:
    """What the command logs."""
    words = list(map(str, command))
    return subprocess.run(words, check=True, capture_output=True, text=True).stderr


def build(index: Path, *options: object) -> Cost:
    return measure(COTERIE, "related", "--index", index, "--build", "--threads", 1, *options)


def read_lists(file: h5py.File, name: str) -> list[NDArray[Any]]:
    return np.split(file[name]["values"][:], file[name]["offsets"][1:-1].astype(np.int64))


def stored_neighbours(folder: Path) -> dict[int, NDArray[Any]]:
    with h5py.File(next(folder.rglob("related.h5"))) as file:
        return {int(row[0]): row[1:] for row in read_lists(file, "kernels/neighbours")}


def recall(found: Mapping[int, NDArray[Any]], best: Mapping[int, NDArray[Any]], top: int) -> float:
    shares = [np.isin(row[:top], found[pmid]).mean() for pmid, row in best.items() if len(row)]
    return float(np.mean(shares))


def scipy_neighbours(index: Path, kernels: list[int]) -> tuple[dict[int, NDArray[Any]], float]:
    """The exact neighbours, and the CPU seconds of the search alone."""
    raw = subprocess.check_output([str(STAGES), "terms", str(index)])
    pmids, terms, counts = np.frombuffer(raw, np.uint32).reshape(-1, 3).T
    names, rows = np.unique(pmids, return_inverse=True)
    lengths, used = np.bincount(rows, counts)[rows], np.bincount(terms)
    local = 1 / (1 + (0.013 / 0.022) ** (counts - 1.0) * np.exp(0.009 * lengths))
    idf = np.log((len(names) - used + 0.5) / (used + 0.5)).clip(0).astype(np.float32)
    corpus = sparse.csr_matrix((local.astype(np.float32), (rows, terms)))
    own = np.searchsorted(names, kernels).clip(0, len(names) - 1)
    queries, by_term = corpus[own] @ sparse.diags(idf), corpus.T.tocsr()

    started, best = time.process_time(), {}
    for first in range(0, len(own), 64):
        block = (queries[first : first + 64] @ by_term).toarray()
        for scores, row in zip(block, own[first:], strict=False):
            scores[row] = 0
            top = np.argpartition(scores, -99)[-99:]
            best[int(names[row])] = names[top[np.argsort(-scores[top])][: (scores > 0).sum()]]
    return best, time.process_time() - started


def neighbour_search(index: Path, efforts: Mapping[int, Path], every: int) -> Iterator[Row]:
    costs = {n: build(index, "--cache", cache, "--effort", n) for n, cache in efforts.items()}
    best, seconds = scipy_neighbours(index, sorted(stored_neighbours(efforts[1]))[::every])
    yield [f"scipy.sparse, search alone (from 1 kernel in {every})", seconds * every, 1, 1]
    for effort, cache in efforts.items():
        found = stored_neighbours(cache)
        recalls = (recall(found, best, top) for top in (99, 10))
        yield [f"whole build, --effort {effort}", costs[effort].cpu_seconds, *recalls]


def paper_like_neighbours(kernels: int) -> NDArray[np.uint32]:
    """Kernels in topics of very unequal size, which share a pool of unequally popular articles."""
    random = np.random.default_rng(1)
    rows: list[NDArray[Any]] = []
    used = 0
    while len(rows) < kernels:
        size = int(random.lognormal(4.2, 1.25)) + 1
        pool = 300 + int(18 * size**0.85)
        for _ in range(size):
            drawn = (pool * random.random(250) ** 2.2).astype(np.int64)
            rows.append(used + drawn[np.sort(np.unique(drawn, return_index=True)[1])[:100]])
        used += pool
    pmids = random.choice(max(12_000_000, 4 * used), used, replace=False).astype(np.uint32)
    return np.asarray(pmids[random.permutation(np.array(rows[:kernels]))])


def scipy_cosines(neighbours: NDArray[np.uint32]) -> tuple[int, sparse.csr_matrix]:
    linked = np.bincount(neighbours.ravel())
    is_base = np.zeros(len(linked), bool)
    is_base[neighbours[:, :50]] = True
    is_base &= linked >= 2
    weights = np.log2(len(neighbours) / linked[is_base]).astype(np.float32)
    kept = is_base[neighbours]
    columns = (np.cumsum(is_base, dtype=np.int32) - 1)[neighbours[kept]]
    lengths = kept.sum(axis=1)
    vectors = sparse.csr_matrix((weights[columns], columns, np.r_[0, np.cumsum(lengths)]))
    vectors.data /= np.repeat(
        np.sqrt(np.add.reduceat(vectors.data**2, vectors.indptr[:-1])), lengths
    )
    return len(weights), vectors @ vectors.T


def all_pairs(scratch: Path, kernels: int, repeats: int) -> Row:
    neighbours = paper_like_neighbours(kernels)
    neighbours.tofile(scratch / "neighbours")
    command = ["env", "OMP_NUM_THREADS=1", str(STAGES), "pairs", str(scratch / "neighbours")]
    ours, count, total = min(
        [*map(float, subprocess.check_output(command).split())] for _ in range(repeats)
    )
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        bases, cosines = scipy_cosines(neighbours)
        times.append(time.perf_counter() - started)
    selves = np.count_nonzero(cosines.diagonal())  # a kernel may share no neighbour at all
    assert count == cosines.nnz - selves
    assert np.isclose(total, cosines.data.sum(dtype=np.float64) - selves, rtol=1e-5)
    label = f"all pairs of {kernels:,} generated kernels"
    return [label, ours, min(times), min(times) / ours, f"{bases:,} bases, {count / 2:,.0f} pairs"]


@contextmanager
def serving(index: Path, cache: Path) -> Iterator[str]:
    """The address of the search API."""
    command = [str(COTERIE), "serve", "--quiet", "--index", str(index), "--cache", str(cache)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().strip().replace("/?", "/api/related?")
        finally:
            server.terminate()


def search(address: str, **query: object) -> list[Any]:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(address, json.dumps(query).encode()) as reply:
            return list(json.load(reply)["links"])
    except urllib.error.HTTPError as error:
        if error.code != HTTPStatus.UNPROCESSABLE_ENTITY:  # the gene has no kernels
            raise
        return []


def query_times(index: Path, cache: Path) -> Iterator[Row]:
    with serving(index, cache) as address:
        for gene, depth in [("APAF1", 1), ("MLH1", 1), ("TP53", 1), ("MLH1", 3)]:
            command = [
                COTERIE,
                "related",
                "--index",
                index,
                "--cache",
                cache,
                "--depth",
                depth,
                gene,
            ]
            started = time.perf_counter()
            links = search(address, gene=gene, depth=depth)
            served = (time.perf_counter() - started) * 1000
            yield [gene, depth, len(links), measure(*command, repeats=9).seconds * 1000, served]


def co_mentions(articles: Iterable[Iterable[int]]) -> Counts:
    counts: Counts = defaultdict(Counter)
    for genes in articles:
        for one, other in permutations(genes, 2):
            counts[one][other] += 1
    return counts


def all_linked_articles() -> Iterator[list[int]]:
    articles = defaultdict(list)
    with gzip.open(LINKS, "rt") as lines:
        for _, gene, pmid in (line.split() for line in lines if line[0] != "#"):
            articles[pmid].append(int(gene))
    return (genes for genes in articles.values() if len(genes) <= 5)


def pathway_partners() -> dict[int, set[int]]:
    with gzip.open(GENES, "rt") as lines:
        ids = {
            row[2]: int(row[1]) for row in (line.split("\t") for line in lines if line[0] != "#")
        }
    partners: dict[int, set[int]] = defaultdict(set)
    for line in (DATA / "gene-sets/reactome.gmt").read_text().splitlines():
        symbols = set(line.split("\t")[2:])
        members = {ids[symbol] for symbol in symbols if symbol in ids}
        for gene in members if len(symbols) <= 300 else ():
            partners[gene] |= members - {gene}
    return partners


def precision(index: Path, cache: Path, rivals: Mapping[str, Path], every: int) -> Iterator[Row]:
    """Ten places for each gene with three or more kernels, where an empty one is a miss."""
    with h5py.File(next(cache.rglob("related.h5"))) as file:
        ids, kept = file["genes/ids"][:], file["kernels/flags"][:] & 1
        lists = zip(ids.tolist(), read_lists(file, "genes/kernels"), strict=True)
        sizes = {gene: kept[own].sum() for gene, own in lists}
        shared = co_mentions(ids[genes].tolist() for genes in read_lists(file, "kernels/genes"))
    partners = pathway_partners()
    genes = [gene for gene, size in sizes.items() if size >= 3 and partners[gene]][::every]
    chance = np.mean([len(partners[gene] & sizes.keys()) / len(sizes) for gene in genes])

    def row(name: str, ranked: Mapping[int, list[int]]) -> Row:
        right = np.mean([len(partners[gene] & set(ranked[gene][:10])) / 10 for gene in genes])
        return [name, len(genes), right, right / chance]

    def by_count(counts: Counts) -> dict[int, list[int]]:
        ranked = {g: sorted(counts[g], key=lambda hit: (-counts[g][hit], hit)) for g in genes}
        return {gene: [hit for hit in hits if hit in sizes] for gene, hits in ranked.items()}

    def ours(folder: Path, **options: object) -> dict[int, list[int]]:
        with serving(index, folder) as address:
            links = {gene: search(address, gene=str(gene), top=10, **options) for gene in genes}
        return {gene: [link["target"]["id"] for link in links[gene]] for gene in genes}

    yield row("default", ours(cache))
    for name, folder in rivals.items():
        yield row(name, ours(folder))
    yield row("--without-shared", ours(cache, without_shared=True))
    yield row("--preset paper", ours(cache, rank="best-pair"))
    yield row("--never-mentioned", ours(cache, never_mentioned=True))
    yield row("shared kernels alone", by_count(shared))
    yield row("co-mentions in all of gene2pubmed", by_count(co_mentions(all_linked_articles())))


def projected_gain(index: Path, *options: object) -> float:
    """On 64 cores, by the measured critical path."""
    command = ["related", "--index", index, "--build", "--fresh", "--threads", 64, *options]
    lines = run(BUILD / "bench/critical_path", *command).splitlines()
    stages = [line.split("\t") for line in lines if line.startswith("stage\t")]
    return sum(float(row[2]) for row in stages) / sum(float(row[4]) for row in stages)


def growth_row(label: str, small: Path, large: Path, days: Iterable[Path], *options: object) -> Row:
    """`large` has ten times the articles, and then takes an update of a thousandth each day."""
    small_seconds = [build(small, "--fresh").cpu_seconds for _ in range(3)] if not options else []
    cost = build(large, "--fresh", *options)
    growth = cost.cpu_seconds / float(np.median(small_seconds)) if small_seconds else ""
    seconds = []
    for day in days:
        run(COTERIE, "index", "-o", large, day)
        seconds.append(build(large, *options).cpu_seconds)
    updated, update = stored_neighbours(large), float(np.median(seconds))
    gain = projected_gain(large, *options)
    same = f"{recall(updated, stored_neighbours(large), 99):.1%} after {len(seconds)}"
    share = f"{update / cost.cpu_seconds:.1%}"
    return [label, len(updated), cost.cpu_seconds, cost.peak_mb, growth, update, share, same, gain]


def real_rows() -> list[str]:
    rows = {}
    for path in sorted((DATA / "pubmed/abstracts").iterdir()):
        for record in ElementTree.fromstring(gzip.decompress(path.read_bytes())):
            fields = ("MedlineCitation/PMID", "PubDate/Year", "ArticleTitle", "AbstractText")
            texts = [["".join(e.itertext()) for e in record.iterfind(f".//{f}")] for f in fields]
            rows[texts[0][0]] = "\t".join(" ".join(" ".join(text).split()) for text in texts) + "\n"
    for path in MORE_ARTICLES:
        with gzip.open(path, "rt") as lines:
            rows.update((line.split("\t")[0], line) for line in islice(lines, 1, None))
    return list(rows.values())


def real_growth(scratch: Path, days: int) -> Row:
    def table(name: str, part: list[str]) -> Path:
        (scratch / f"{name}.tsv").write_text("pmid\tyear\ttitle\tabstract\n" + "".join(part))
        return scratch / f"{name}.tsv"

    rows = real_rows()
    Random(1).shuffle(rows)
    daily = len(rows) // 1000
    rest = rows[days * daily :]
    for name, part in [("tenth", rest[::10]), ("whole", rest)]:
        sources = ["--genes", GENES, "--links", LINKS]
        run(COTERIE, "index", *sources, "-o", scratch / name, table(name, part))
    updates = (table(f"day-{day}", rows[day * daily :][:daily]) for day in range(days))
    return growth_row(f"{len(rest):,} real", scratch / "tenth", scratch / "whole", updates)


def generated_growth(scratch: Path, size: int, days: int) -> Iterator[Row]:
    def make_index(records: int) -> Path:
        run(GENERATE, "baseline", scratch / "files", *corpus, records)
        run(COTERIE, "index", "--genes", GENES, "-o", scratch / str(records), scratch / "files")
        shutil.rmtree(scratch / "files")
        return scratch / str(records)

    def updates(first: int) -> Iterator[Path]:
        for day in range(first, first + days):
            run(GENERATE, "update", files, "--after", size, "--day", day, *corpus, size // 1000)
            yield max(files.iterdir())

    corpus, files = ["--lean", "--genes", GENES, "--records"], scratch / f"updates-{size}"
    small, large = make_index(size // 10), make_index(size)
    yield growth_row(f"{size:,} generated", small, large, updates(1))

    with h5py.File(large / "related/related.h5") as file:
        kernels = zip(file["kernels/pmids"][:], read_lists(file, "kernels/genes"), strict=True)
        share, ids = MEDLINE_SHARE * size / len(file["kernels/pmids"]), file["genes/ids"][:]
        draw = Random(1)
        ties = [f"{p}\t{g}\n" for p, genes in kernels if draw.random() < share for g in ids[genes]]
    (scratch / "kernels.tsv").write_text("pmid\tgene_id\n" + "".join(ties))
    options = ["--references", scratch / "kernels.tsv"]
    yield growth_row("with Medline's share of kernels", small, large, updates(days + 1), *options)


def compare(scratch: Path, quick: bool) -> None:
    index, articles = scratch / "index", [DATA / "pubmed/abstracts", *MORE_ARTICLES]
    run(COTERIE, "index", "--genes", GENES, "--links", LINKS, "-o", index, *articles)
    default, exact = scratch / "default", scratch / "exact"
    rows = neighbour_search(index, {1: default, EXACT: exact}, 100 if quick else 10)
    print_table(["neighbours", "CPU s", "recall", "of the first 10"], rows)
    rivals = {f"--effort {EXACT}": exact, "--kernel-source tagger": scratch / "tags"}
    build(index, "--cache", scratch / "tags", "--kernel-source", "tagger")
    rows = precision(index, default, rivals, 10 if quick else 1)
    print_table(["ranking", "genes", "P@10", "times chance"], rows)
    print_table(["gene", "depth", "links", "process ms", "API ms"], query_times(index, default))
    speeds = [all_pairs(scratch, PAPER_KERNELS, 3)]
    print_table(["work", "coterie s", "scipy s", "ratio", "check"], speeds)


def growth(scratch: Path, quick: bool) -> Iterator[Row]:
    yield real_growth(scratch, 30)
    for size in [200_000, 600_000] if quick else [200_000, 600_000, 2_000_000]:
        yield from generated_growth(scratch, size, 5 if quick else 30)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="sample, and take smaller corpora")
    parser.add_argument("--only", choices=["quality", "growth"])
    options = parser.parse_args()
    print(hardware())
    with tempfile.TemporaryDirectory() as name:
        if options.only != "growth":
            compare(Path(name), options.quick)
        if options.only != "quality":
            header = ["articles", "kernels", "build, CPU s", "peak MB", "times a tenth's"]
            header += ["update, CPU s", "of a build", "same as fresh", "gain on 64 cores"]
            print_table(header, growth(Path(name), options.quick))


if __name__ == "__main__":
    main()
