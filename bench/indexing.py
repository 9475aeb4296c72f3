"""Times `index` beside igzip, then queries and an update on a large generated corpus.

The full run needs about 15 GB of scratch space, in TMPDIR.
"""

import argparse
import gzip
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import BUILD, COTERIE, DATA, Cost, hardware, measure, print_table

GENES = DATA / "genes/hgnc_complete_set.txt.gz"
GENERATOR = BUILD / "bench/generate/generate_corpus"
FILE_RECORDS = 30_000
BASELINE_RECORDS = 39_994_988
QUESTIONS = [
    ["genes", "--topic", "colorectal AND cancer"],
    ["evidence", "TP53"],
    ["evidence", "TP53", "KRAS"],
]
QUERIES = [
    "(colon OR colorectal OR colonic OR gastrointestinal) AND (cancer OR carcinoma)",
    '"colorectal cancer" NOT review[pt] AND 2010:2020[dp]',
    "alzheim*[ti] OR APC[gene] OR KRAS[gene]",
    "patients OR cells",
    '"of the"',
]


def pack(xml: bytes) -> bytes:
    """igzip's output inflates as quickly as NLM's own does."""
    return subprocess.check_output(["igzip", "-1", "-c"], input=xml)


def write_copies(folder: Path, copies: int) -> int:
    """Writes the complete records under fresh PMIDs: as many/, a file a copy, and as one.xml.gz."""
    xml = gzip.decompress((DATA / "pubmed/full-records.xml.gz").read_bytes())
    start, end = xml.index(b"<PubmedArticle>"), xml.rindex(b"</PubmedArticleSet>")
    head, tail = pack(xml[:start]), pack(xml[end:])
    own_pmid = rb"(?<=<MedlineCitation)([^>]*>\s*<PMID[^>]*>)\d+"
    first, *parts = re.split(own_pmid, xml[start:end])
    records = list(zip(parts[::2], parts[1::2], strict=True))

    def body(copy: int) -> bytes:
        numbered = enumerate(records, 1 + copy * len(records))
        return pack(first + b"".join(b"%b%d%b" % (tag, i, rest) for i, (tag, rest) in numbered))

    (folder / "many").mkdir()
    with (folder / "one.xml.gz").open("wb") as one, ThreadPoolExecutor(3) as pool:
        one.write(head)
        for copy, packed in enumerate(pool.map(body, range(copies))):
            (folder / f"many/{copy:03}.xml.gz").write_bytes(head + packed + tail)
            one.write(packed)
        one.write(tail)
    return copies * len(records)


def build(index: Path, *articles: Path, threads: int = 2) -> Cost:
    shutil.rmtree(index, ignore_errors=True)
    return measure(COTERIE, "index", "--genes", GENES, "--threads", threads, "-o", index, *articles)


def fact(index: Path, name: str) -> int:
    printed = subprocess.check_output([COTERIE, "info", "--quiet", "--index", index], text=True)
    return int(dict(line.split("\t") for line in printed.splitlines())[name])


def complete_records(folder: Path, copies: int) -> Iterator[list[object]]:
    records = write_copies(folder, copies)
    index = folder / "index"
    inflate = measure("igzip", "-dc", folder / "one.xml.gz")
    yield ["igzip -dc", 1, inflate.seconds, inflate.cpu_seconds, 1.0, "", inflate.peak_mb]
    for name, source in ((f"{copies} files", "many"), ("one file", "one.xml.gz")):
        costs = [build(index, folder / source, threads=threads) for threads in (1, 2)]
        assert fact(index, "articles") == records
        for threads, cost in enumerate(costs, 1):
            ratios = [cost.cpu_seconds / inflate.cpu_seconds, costs[0].seconds / cost.seconds]
            yield [f"index, {name}", threads, cost.seconds, cost.cpu_seconds, *ratios, cost.peak_mb]


def abstracts_alone(folder: Path) -> Iterator[list[object]]:
    """Without authors and references there is little to inflate, and as much to tag."""
    files = sorted((DATA / "pubmed/abstracts").iterdir())
    inflate, cost = measure("igzip", "-dc", *files), build(folder / "index", *files, threads=1)
    each = cost.cpu_seconds / fact(folder / "index", "articles") * 1e6
    yield [inflate.cpu_seconds, cost.cpu_seconds, cost.cpu_seconds / inflate.cpu_seconds, each]


def growth(index: Path, files: list[Path]) -> Iterator[list[object]]:
    for share in (files[: len(files) // 8], files):
        cost = build(index, *share)
        records, size = fact(index, "articles"), fact(index, "bytes")
        each = cost.cpu_seconds / records * 1e6
        yield [f"{records:,}", cost.seconds, each, cost.peak_mb, size / 1e9, size / records]
    scale = BASELINE_RECORDS / records
    label = f"{BASELINE_RECORDS:,} (extrapolated)"
    yield [label, cost.seconds * scale, each, "", size * scale / 1e9, size / records]


def uses(folder: Path, index: Path, records: int) -> Iterator[list[object]]:
    hits = folder / "hits"
    for query in QUERIES:
        cost = measure(COTERIE, "search", "--index", index, query, repeats=2, output=hits)
        yield [f"search `{query}`", f"{hits.read_bytes().count(10):,}", cost.seconds, cost.peak_mb]
    for command, *question in QUESTIONS:
        cost = measure(COTERIE, command, "--index", index, *question, repeats=2)
        yield [f"`{shlex.join([command, *question])}`", "", cost.seconds, cost.peak_mb]
    job = ["--index", index, "--topic", "colorectal AND cancer", "--runs", 1, "-o", folder / "out"]
    cost = measure(COTERIE, "communities", *job)
    yield ["communities --runs 1, `colorectal AND cancer`", "", cost.seconds, cost.peak_mb]
    cost = measure(COTERIE, "index", "-o", index, folder / "pubmed")
    yield ["index, with nothing new", "0", cost.seconds, cost.peak_mb]
    measure(GENERATOR, "update", folder / "pubmed", "--after", records, "--genes", GENES)
    cost = measure(COTERIE, "index", "--genes", GENES, "-o", index, folder / "pubmed")
    yield ["index, with one daily update", "20,000", cost.seconds, cost.peak_mb]


def generated_corpus(folder: Path, records: int) -> None:
    measure(GENERATOR, "baseline", folder / "pubmed", "--records", records, "--genes", GENES)
    files = sorted((folder / "pubmed").glob("*.xml.gz"))
    index = folder / "generated.index"
    print_table(
        ["Generated records", "Seconds", "CPU µs a record", "Peak MB", "GB", "Bytes a record"],
        growth(index, files),
    )
    print_table(["On that index", "Articles", "Seconds", "Peak MB"], uses(folder, index, records))


def many_segments(folder: Path, count: int) -> Iterator[list[object]]:
    """As many segments as Medline has files, but small: the costs that grow with their number."""
    (folder / "tables").mkdir()
    for number in range(count):
        pmids = range(1 + 1000 * number, 1001 + 1000 * number)
        rows = "".join(f"{pmid}\tword{pmid % 991} and word{pmid % 997}\n" for pmid in pmids)
        (folder / f"tables/{number:04}.tsv").write_text("pmid\ttitle\tabstract\n" + rows)
    index = folder / "index"
    build(index, folder / "tables")
    assert fact(index, "segments") == count
    query = "word1 OR word20* OR APC[gene]"
    yield ["info", measure(COTERIE, "info", "--index", index, repeats=3).seconds]
    yield ["search", measure(COTERIE, "search", "--index", index, query, repeats=3).seconds]
    (folder / "tables/more.tsv").write_text("pmid\ttitle\tabstract\n1\tRevised\tText\n")
    yield [
        "index, one more file",
        measure(COTERIE, "index", "-o", index, folder / "tables").seconds,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="4 copies and 240,000 records")
    parser.add_argument("--only", choices=["complete", "generated", "segments"])
    parser.add_argument("--keep", type=Path, help="move the generated corpus's index to here")
    options = parser.parse_args()
    print(hardware())
    if options.only in (None, "complete"):
        with tempfile.TemporaryDirectory() as folder:
            print_table(
                ["Complete records", "Threads", "Seconds", "CPU", "CPU / igzip", "Speed-up", "MB"],
                complete_records(Path(folder), 4 if options.quick else 25),
            )
            print_table(
                ["Abstracts alone: igzip, CPU", "index, CPU", "CPU / igzip", "CPU µs a record"],
                abstracts_alone(Path(folder)),
            )
    if options.only in (None, "segments"):
        with tempfile.TemporaryDirectory() as folder:
            count = 100 if options.quick else 1334
            print_table([f"With {count} segments", "Seconds"], many_segments(Path(folder), count))
    if options.only in (None, "generated"):
        with tempfile.TemporaryDirectory() as folder:
            generated_corpus(Path(folder), 8 * FILE_RECORDS if options.quick else 4_000_000)
            if options.keep:
                shutil.move(Path(folder) / "generated.index", options.keep)


if __name__ == "__main__":
    main()
