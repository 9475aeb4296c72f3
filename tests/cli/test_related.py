"""`related`, against the method worked out afresh with scipy."""

import random
import re
import shutil
import signal
import subprocess
import time
from collections import Counter
from xml.etree import ElementTree

import h5py
import igraph
import numpy as np
import pytest
from conftest import BUILD, parse_table, read_table, run_coterie
from scipy import sparse
from themed_corpus import (
    AWKWARD,
    AWKWARD_TITLE,
    CROWDED,
    IDS,
    METHODS,
    Article,
    make_articles,
    make_index,
    write_table,
)

ARTICLES = make_articles()
KERNELS = [a for a in ARTICLES if 1 <= len(a.genes) <= 5]
STORE_ALL = ["--max-partners", 1000]
KEPT = np.array([a.pmid != METHODS for a in KERNELS])


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    made = make_index(tmp_path_factory.mktemp("related"), ARTICLES)
    run_coterie("related", "--index", made, "--build", *STORE_ALL)
    return made


@pytest.fixture(scope="module")
def related(index):
    return lambda *arguments, **options: run_coterie(
        "related", "--index", index, *arguments, **options
    )


def stored(folder):
    """Every dataset of the build below `folder`, but its time."""
    found = {}

    def keep(name, item):
        if isinstance(item, h5py.Dataset) and name != "built":
            found[name] = np.asarray(item[()])

    with h5py.File(next(folder.rglob("related.h5"))) as file:
        file.visititems(keep)
    return found


def lists(build, name):
    return np.split(build[f"{name}/values"], build[f"{name}/offsets"][1:-1].astype(int))


def score_matrix(build):
    arrays = [build[f"pairs/{name}"] for name in ("scores", "values", "offsets")]
    return sparse.csr_matrix(tuple(arrays), shape=[len(build["kernels/pmids"])] * 2).toarray()


def profile_score(cosines, own, other, usable=True):
    def evidence(rows, columns):
        return np.sqrt(cosines[rows][:, columns]).sum()

    def with_itself(kernels):
        count, left = kernels.sum(), (kernels & usable).sum()
        between = (evidence(kernels, kernels) - count) / max(1, count * (count - 1))
        return left + between * left * (left - 1)

    lengths = np.sqrt((with_itself(own) + 10) * (with_itself(other) + 10))
    return evidence(own & usable, other & usable) / lengths


@pytest.fixture(scope="module")
def cosines(index):
    neighbours = lists(stored(index), "kernels/neighbours")
    linked = Counter(pmid for row in neighbours for pmid in row)
    bases = sorted({pmid for row in neighbours for pmid in row[:50] if linked[pmid] >= 2})
    weights = np.log2([len(KERNELS) / linked[pmid] for pmid in bases])
    vectors = sparse.csr_matrix([np.isin(bases, row) * weights for row in neighbours])
    products = (vectors @ vectors.T).toarray()
    norms = np.sqrt(products.diagonal())
    build = stored(index)
    assert build["bases/pmids"].tolist() == bases
    np.testing.assert_allclose(build["bases/weights"], weights)
    np.testing.assert_allclose(build["kernels/norms"], norms, rtol=1e-6)
    return products / np.outer(norms, norms)


def write_deletions(path, pmids):
    items = "".join(f"<PMID>{pmid}</PMID>" for pmid in pmids)
    path.write_text(
        f"<PubmedArticleSet><DeleteCitation>{items}</DeleteCitation></PubmedArticleSet>"
    )
    return path


def kernels_of(symbol):
    return np.array([symbol in a.genes for a in KERNELS]) & KEPT


def test_neighbours_are_those_of_brute_force(index):
    texts = [f"{a.title} {a.title} {a.abstract}".lower() for a in ARTICLES]
    words = [Counter(w for w in re.findall(r"\w\w+", text)) for text in texts]
    numbers = {word: i for i, word in enumerate(set().union(*words))}
    counts = np.zeros((len(ARTICLES), len(numbers)))
    for row, counted in zip(counts, words, strict=True):
        row[[numbers[word] for word in counted]] = list(counted.values())
    lengths, used = counts.sum(axis=1, keepdims=True), (counts > 0).sum(axis=0)
    local = sparse.csr_matrix(
        (counts > 0) / (1 + (0.013 / 0.022) ** (counts - 1) * np.exp(0.009 * lengths))
    )
    idf = np.log((len(ARTICLES) - used + 0.5) / (used + 0.5)).clip(0)
    similarity = (local.multiply(idf) @ local.T).toarray()
    np.fill_diagonal(similarity, np.inf)

    build = stored(index)
    rows = {a.pmid: i for i, a in enumerate(ARTICLES)}
    assert build["kernels/pmids"].tolist() == [a.pmid for a in KERNELS]
    for kernel, found in zip(KERNELS, lists(build, "kernels/neighbours"), strict=True):
        scores = similarity[rows[kernel.pmid]]
        best = np.sort(scores)[:-101:-1]
        np.testing.assert_allclose(scores[[rows[pmid] for pmid in found]], best, rtol=1e-6)


def test_scores_equal_scipys(index, cosines):
    np.testing.assert_allclose(
        score_matrix(stored(index)) + np.eye(len(KERNELS)), cosines, atol=1e-6
    )


@pytest.mark.parametrize("without_shared", [False, True])
def test_genes_are_ranked_by_their_profiles(related, cosines, without_shared):
    flag = ["--without-shared"] * without_shared
    hits = {
        row["symbol"]: row for row in parse_table(related("THA1", "--cutoff", 0.1, *flag).stdout)
    }
    own, pmids, expected = kernels_of("THA1"), [str(a.pmid) for a in KERNELS], set()
    for symbol in IDS.keys() - {"THA1"}:
        other = kernels_of(symbol)
        usable = ~(own & other & without_shared)
        pairs = cosines[own & usable][:, other & usable]
        if not pairs.size or pairs.max() < 0.1:
            continue
        hit = hits[symbol.replace("=", "'=")]
        expected.add(hit["symbol"])
        score = profile_score(cosines, own, other, usable)
        behind = cosines[pmids.index(hit["query_pmid"]), pmids.index(hit["hit_pmid"])]
        assert float(hit["score"]) == pytest.approx(score, rel=2e-5)
        assert [float(hit["pair_score"]), behind] == pytest.approx([pairs.max()] * 2, rel=2e-5)
        assert int(hit["shared_kernels"]) == (own & other).sum()
    assert hits.keys() == expected >= {"THA2", "THA5", "HUB1"}
    scores = [float(row["score"]) for row in hits.values()]
    assert scores == sorted(scores, reverse=True)


def test_many_papers_do_not_lift_a_gene(related):
    def ranks(*options):
        tables = [parse_table(related(f"TH{theme}5", *options).stdout) for theme in "ABCD"]
        return [[row["symbol"] for row in table].index("HUB1") for table in tables]

    assert min(ranks()) >= 4
    assert min(ranks("--preset", "paper")) < 4


def test_the_paper_preset_scores_a_shared_kernel_as_one(related):
    hits = parse_table(related("THA1", "--preset", "paper").stdout)
    assert all(hit["score"] == hit["pair_score"] and float(hit["score"]) >= 0.2 for hit in hits)
    assert all((hit["score"] == "1") == (hit["shared_kernels"] != "0") for hit in hits)
    awkward = next(hit for hit in hits if hit["symbol"] == "'=cmd()")
    assert (awkward["hit_pmid"], awkward["hit_title"]) == (str(AWKWARD), "'" + AWKWARD_TITLE)


def test_co_mentions_come_from_every_article(related):
    assert str(CROWDED) not in related("THA5", "--list-kernels").stdout.split()
    together = Counter((one, other) for a in ARTICLES for one in a.genes for other in a.genes)
    for gene in ("THA1", "THA5"):
        hits = parse_table(related(gene, "--cutoff", 0).stdout)
        counts = {hit["symbol"]: int(hit["co_mentions"]) for hit in hits}
        assert counts == {symbol: together[gene, symbol.lstrip("'")] for symbol in counts}
        strangers = parse_table(related(gene, "--cutoff", 0, "--never-mentioned").stdout)
        assert hits != strangers == [hit for hit in hits if hit["co_mentions"] == "0"] != []
    network = related("THA5", "--cutoff", 0, "--never-mentioned", "--depth", 3).stdout
    rows = parse_table(network.replace("'=cmd()\t", "=cmd()\t"))
    assert {row["level"] for row in rows} == {"1", "2", "3"}
    assert not any(together[row["source"], row["target"]] for row in rows)


def test_co_mentions_follow_the_index_and_not_the_build(coterie, index, tmp_path):
    def strangers():
        table = coterie("related", "--index", copy, "THA1", "--never-mentioned").stdout
        return [row["symbol"] for row in parse_table(table)]

    copy = shutil.copytree(index, tmp_path / "index")
    assert "THA5" in strangers()
    text = [(9100, "The THA1 gene is mutated", "So is the THA5 gene.")]
    coterie("index", "-o", copy, write_table(tmp_path / "new.tsv", "pmid title abstract", text))
    assert "THA5" not in strangers()
    coterie("index", "-o", copy, write_deletions(tmp_path / "gone.xml", [9100]))
    assert "THA5" in strangers()


def test_kernels_can_be_listed_and_chosen(related, cosines):
    assert related("--list-kernels").stdout.split() == [str(a.pmid) for a in KERNELS]
    listed = {
        int(row["pmid"]): row["keep"]
        for row in parse_table(related("THA1", "--list-kernels").stdout)
    }
    assert listed == {a.pmid: str(int(a.pmid != METHODS)) for a in KERNELS if "THA1" in a.genes}
    hits = parse_table(related("THA1", "--kernels", METHODS, "--without-shared").stdout)
    assert {hit["query_pmid"] for hit in hits} == {str(METHODS)}
    other = kernels_of(hits[0]["symbol"])
    assert hits[0]["symbol"].startswith("THB")
    score = profile_score(cosines, ~KEPT, other)
    assert float(hits[0]["score"]) == pytest.approx(score, rel=2e-5)
    assert "not a kernel document of THB1" in related("THB1", "--kernels", AWKWARD, status=2).stderr
    assert "'x1' is not a PMID" in related("THB1", "--kernels", "1, x1", status=2).stderr


def test_a_gene_is_found_by_any_name_or_explained(related):
    assert related("tha1").stdout == related("ALPHA7X").stdout == related(IDS["THA1"]).stdout
    assert "HUB1" in related("HUB2", status=2).stderr
    assert re.search("THA1.*THB1", related("TWIN9", status=2).stderr)
    assert "QUIET1 (Gene ID 141) has no kernel documents" in related("QUIET1", status=1).stderr
    assert "methods papers" in related("TECH1", status=1).stderr
    assert "name a GENE" in related(status=2).stderr


def test_secondary_searches_make_a_network(coterie, related, tmp_path):
    def top(gene):
        return [row["symbol"] for row in parse_table(related(gene, "--top", 5).stdout)]

    table = related("THB1", "--depth", 2, "--top", 5, "--graphml", tmp_path / "n.graphml").stdout
    edges = [frozenset((row["source"], row["target"])) for row in parse_table(table)]
    assert len(set(edges)) == len(edges)
    assert set(edges) == {frozenset((a, b)) for a in ["THB1", *top("THB1")] for b in top(a)}

    graph = igraph.Graph.Read_GraphML(str(tmp_path / "n.graphml"))
    assert {frozenset(graph.vs[edge.tuple]["name"]) for edge in graph.es} == set(edges)
    assert graph.vs["gene_id"] == [IDS[name] for name in graph.vs["name"]]
    genes = {a.pmid: a.genes for a in KERNELS}
    assert all(edge.source_vertex["name"] in genes[edge["source_pmid"]] for edge in graph.es)

    (tmp_path / "n.tsv").write_text(table)
    coterie("communities", "--graph", tmp_path / "n.tsv", "--runs", 2, "-o", tmp_path / "out")
    assert len(read_table(tmp_path / "out/network.tsv")) == len(edges)
    strict = related("HUB1", "--depth", 2, "--top", 2, "--secondary-cutoff", 1).stdout
    assert {row["pair_score"] for row in parse_table(strict) if row["level"] == "2"} == {"1"}


def test_calibration_counts_pairs_above_zero(related, cosines, tmp_path):
    related("--calibration", tmp_path)
    same = np.array([[bool(set(a.genes) & set(b.genes)) for a in KERNELS] for b in KERNELS])
    counted = np.triu(cosines > 0, 1) & np.outer(KEPT, KEPT)
    kinds = {"same_gene": cosines[counted & same], "other": cosines[counted & ~same]}
    for row in read_table(tmp_path / "calibration.tsv"):
        accepted = [(scores >= float(row["cutoff"])).mean() for scores in kinds.values()]
        found = [float(row["sensitivity"]), 1 - float(row["specificity"])]
        assert found == pytest.approx(accepted, abs=5e-4)
    for row, scores in zip(
        read_table(tmp_path / "distributions.tsv")[:2], kinds.values(), strict=True
    ):
        assert int(row["pairs"]) == len(scores)
        found = [float(row["mean"]), float(row["median"])]
        assert found == pytest.approx([scores.mean(), np.median(scores)], abs=5e-4)
    assert "Sensitivity" in ElementTree.parse(tmp_path / "calibration.svg").getroot().itertext()


def test_the_stored_scores_are_the_best_and_change_no_search(related, index, tmp_path):
    options = ["--cache", tmp_path, "--max-partners", 20]
    assert related("THA1", *options).stdout == related("THA1").stdout
    assert related("THA1", "--cache", tmp_path / "none").stdout == related("THA1").stdout
    assert "pairs/values" not in stored(tmp_path / "none")
    shutil.rmtree(tmp_path / "none")
    whole, cut = stored(index), stored(tmp_path)
    all_scores, kept = score_matrix(whole), score_matrix(cut)
    assert set((kept > 0).sum(axis=1)) == {20}
    assert (kept == all_scores)[(kept > 0) | (all_scores >= cut["pairs/floors"][:, None])].all()
    for name in ("calibration", "genes/self_evidence"):
        np.testing.assert_array_equal(cut[name], whole[name])


def test_shards_and_threads_leave_no_trace(related, index, tmp_path):
    build = ["--cache", tmp_path, "--build", *STORE_ALL]
    related(*build, "--shard", "0/7")
    related(*build, "--shard", "2/3", "--threads", 3)
    related(*build, "--shard", "0/3", "--threads", 1)
    assert re.search("shard 1/3 .* is missing", related(*build, status=1).stderr)
    related(*build, "--shard", "1/3", "--max-genes", 1)
    assert re.search("shard 1/3 .* other kernels", related(*build, status=1).stderr)
    related(*build, "--shard", "1/3")
    assert "Joined 3 shards" in related(*build, "--threads", 5).stderr
    np.testing.assert_equal(stored(tmp_path), stored(index))
    assert "nothing to do" in related(*build, "--shard", "1/3").stderr
    assert [path.name for path in tmp_path.glob("*/*")] == ["related.h5"]


@pytest.mark.slow
def test_a_signal_saves_the_search_and_a_rerun_finishes_it(tmp_path):
    draw = random.Random(1)
    words = [f"w{i}" for i in range(60)]
    texts = [" ".join(draw.sample(words, 9)) for _ in range(36000)]
    index = make_index(tmp_path, [Article(i, t, "", ["HUB1"]) for i, t in enumerate(texts, 1)])
    command = ["related", "--index", index, "--build", "--shard", "0/3", "--threads", "1"]
    run_coterie(*command, "--cache", tmp_path / "whole")

    delay = 0.01
    while not list(index.glob("related/*.h5")):
        with subprocess.Popen([BUILD / "coterie", *command], stderr=subprocess.PIPE) as job:
            job.stderr.readline()
            time.sleep(delay := delay * 1.5)
            job.send_signal(signal.SIGUSR1)
            assert job.wait() == 75
    assert "0/3" in run_coterie(*command[:4], status=1).stderr
    run_coterie(*command)
    whole, resumed = (next(f.rglob("neighbours-*")) for f in (tmp_path / "whole", index))
    with h5py.File(whole) as one, h5py.File(resumed) as other:
        for name in ("pmids", "similarities"):
            np.testing.assert_array_equal(one[name], other[name])


def test_a_first_query_builds_and_an_update_is_reported(coterie, related, tmp_path):
    index = make_index(tmp_path, ARTICLES[::-1])
    (index / "related").write_text("in the way, as on a read-only disk")
    assert "--cache" in coterie("related", "--index", index, "THA1", status=1).stderr
    (index / "related").unlink()
    first = coterie("related", "--index", index, "THA1")
    assert "builds" in first.stderr and first.stdout == related("THA1").stdout

    update = write_table(tmp_path / "new.tsv", "pmid title abstract", [(9100, "a1w", "a2w a3w")])
    coterie("index", "-o", index, update)
    later = coterie("related", "--index", index, "THA1")
    assert "0.0 hours old" in later.stderr and later.stdout == first.stdout
    assert "hours old" not in coterie("related", "--index", index, "--build", "THA1").stderr


def test_an_article_merged_from_two_exports_is_searched(coterie, tmp_path):
    index = make_index(tmp_path, ARTICLES[:300])
    titles = write_table(tmp_path / "titles.tsv", "pmid title year", [(9100, "a1w", 2001)])
    texts = write_table(tmp_path / "texts.tsv", "pmid title abstract", [(9100, "a1w", "a2w a3w")])
    dates = write_table(tmp_path / "dates.tsv", "pmid title year", [(9100, "a1w", 2002)])
    build = ["related", "--index", index, "--build"]
    coterie("index", "-o", index, titles, texts)
    coterie(*build)
    coterie("index", "-o", index, dates)
    assert " 1 new " in coterie(*build).stderr


def test_thirty_updates_stay_close_to_a_fresh_build(coterie, tmp_path):
    """Each adds 20 articles, gives 4 another's text and deletes 4: 60% of the corpus in all."""
    draw, texts = random.Random(2), {a.pmid: (a.title, a.abstract) for a in ARTICLES[:1500]}
    index = make_index(tmp_path, ARTICLES[:1500], unindexed=600)
    build = ["related", "--index", index, "--build"]
    coterie(*build)
    live, searched_all = set(range(1, 901)), []
    for day in range(30):
        old, new = draw.sample(sorted(live), 8), range(901 + 20 * day, 921 + 20 * day)
        rows = [(p, *texts[p]) for p in new] + [(p, texts[p][0], texts[p + 1][1]) for p in old[:4]]
        live = live - set(old[4:]) | set(new)
        articles = write_table(tmp_path / f"{day}.tsv", "pmid title abstract", rows)
        coterie("index", "-o", index, articles, write_deletions(tmp_path / f"{day}.xml", old[4:]))
        if day == 29:
            twin = shutil.copytree(index, tmp_path / "twin")
        kept, afresh = re.search(
            r"(\d+) kernels keep .* 24 new .* (\d+)", coterie(*build).stderr
        ).groups()
        searched_all.append(int(afresh) / (int(kept) + int(afresh)))
    assert np.mean(searched_all) < 0.12

    updated = stored(index)
    for options in (["--shard", "0/2"], ["--shard", "1/2", "--threads", 3], []):
        coterie("related", "--index", twin, "--build", *options)
    np.testing.assert_equal(stored(twin), updated)
    assert "keep" not in coterie(*build, "--fresh").stderr
    ours, fresh = (lists(made, "kernels/neighbours") for made in (updated, stored(index)))
    assert set(np.concatenate(ours)) <= live
    recalls = [np.isin(best, found).mean() for found, best in zip(ours, fresh, strict=True)]
    assert np.mean(recalls) > 0.96 and min(recalls) > 0.85


def test_small_updates_keep_the_evidence_of_genes_that_hardly_change(coterie, tmp_path):
    def summed(build):
        vectors = np.zeros((len(build["kernels/pmids"]), len(build["bases/pmids"])))
        for row, bases in zip(vectors, lists(build, "kernels/bases"), strict=True):
            row[bases] = build["bases/weights"][bases]
        vectors /= build["kernels/norms"][:, None]
        kept = [own[build["kernels/flags"][own] & 1 > 0] for own in lists(build, "genes/kernels")]
        return np.array([np.sqrt(vectors[own] @ vectors[own].T).sum() for own in kept])

    index, errors = make_index(tmp_path, ARTICLES[:1500], unindexed=60), []
    for day in range(31):
        if day:
            rows = [(a.pmid, a.title, a.abstract) for a in ARTICLES[1438 + 2 * day :][:2]]
            new = write_table(tmp_path / f"{day}.tsv", "pmid title abstract", rows)
            coterie("index", "-o", index, new)
        coterie("related", "--index", index, "--build")
        build = stored(index)
        errors.append(abs((build["genes/self_evidence"] + 10) / (summed(build) + 10) - 1))
    assert errors[0].max() < 1e-6 < errors[1].max() and max(map(max, errors)) < 0.04


def test_a_few_kernels_have_the_neighbours_that_they_have_among_many(related, index, tmp_path):
    """Only their own terms get numbers then."""
    table = write_table(
        tmp_path / "r.tsv", "pmid symbol", [(a.pmid, "THA1") for a in KERNELS[::50]]
    )
    related("--build", "--cache", tmp_path, "--references", table)
    few, many = (lists(stored(folder), "kernels/neighbours") for folder in (tmp_path, index))
    np.testing.assert_equal(few, many[::50])


@pytest.mark.parametrize("name", ["kernels/neighbours", "kernels/bases", "kernels/titles"])
def test_a_mapped_array_is_checked_before_it_is_used(coterie, index, tmp_path, name):
    copy = shutil.copytree(index, tmp_path / "index")
    with h5py.File(copy / "related/related.h5") as file:
        start, size = file[name]["values"].id.get_offset(), file[name]["values"].nbytes
    damaged = np.fromfile(copy / "related/related.h5", np.uint8)
    damaged[start + 4 : start + size : 4096] ^= 1
    damaged.tofile(copy / "related/related.h5")
    if name != "kernels/neighbours":
        assert "damaged" in coterie("related", "--index", copy, "THA1", status=1).stderr
    coterie("related", "--index", copy, "--build", *STORE_ALL)
    np.testing.assert_equal(stored(copy), stored(index))


def test_links_only_add_kernels_and_tags_stop_at_enough(coterie, index, tmp_path):
    def kernels(gene, *options):
        table = coterie("related", "--index", made, "--build", gene, "--list-kernels", *options)
        return {int(row["pmid"]) for row in parse_table(table.stdout)}

    often = range(1, 41)
    texts = [
        (p, "The THA1 gene is mutated", "THA1 protein. " * 3 * (p in often)) for p in range(1, 401)
    ]
    texts += [(p, "The THA2 gene is mutated", "") for p in (401, 402)] + [(403, "a1w", "")]
    made, links = tmp_path / "i", [(9606, IDS[g], p) for g, p in [("THA1", 400), ("THA2", 403)]]
    links += [(9606, IDS[f"TH{theme}5"], 401) for theme in "ABCDEF"]
    coterie(
        *("index", "--genes", index.parent / "genes.tsv", "-o", made),
        *("--links", write_table(tmp_path / "l.tsv", "#tax_id GeneID PubMed_ID", links)),
        write_table(tmp_path / "a.tsv", "pmid title abstract", texts),
    )
    assert kernels("THA2") == {401, 402, 403}
    assert kernels("THA2", "--kernel-source", "links") == {403}
    assert len(kernels("THA1", "--kernel-source", "tagger")) == 400
    chosen = kernels("THA1")
    assert {*often, 400} < chosen and 80 < len(chosen) < 120


def test_a_query_never_ignores_build_options(related):
    assert "not with --max-genes 2" in related("THA1", "--max-genes", 2, status=2).stderr


@pytest.mark.parametrize("merit", ["score", "rank"])
def test_a_neighbour_table_stands_in_for_text(coterie, index, tmp_path, merit):
    links_only = make_index(tmp_path, ARTICLES, with_text=False)
    assert "--neighbours" in coterie("related", "--index", links_only, "THA1", status=1).stderr
    rows = [
        (found[0], pmid, rank if merit == "rank" else 1000 - rank)
        for found in lists(stored(index), "kernels/neighbours")
        for rank, pmid in enumerate([*found[1:5], *found, 777777])
    ]
    random.Random(1).shuffle(rows)
    table = write_table(tmp_path / "neighbours.tsv", f"pmid neighbour {merit}", rows)
    coterie("related", "--index", links_only, "--neighbours", table, "THA1", *STORE_ALL)
    np.testing.assert_array_equal(score_matrix(stored(links_only)), score_matrix(stored(index)))

    write_table(table, f"pmid neighbour {merit}", [(AWKWARD, 5, 1), (AWKWARD, "x", 2)])
    failed = coterie("related", "--index", links_only, "--neighbours", table, "--build", status=1)
    assert "neighbours.tsv:3" in failed.stderr
    coterie("related", "--index", links_only, "THA1")


def test_kernels_can_come_from_a_reference_table(related, tmp_path):
    rows = [("*600001", 1, ""), (600001, 2, 0), (600001, "", ""), (600002, 3, ""), (600003, 4, "")]
    rows += [(600001, METHODS, 1), (600001, 555555, "")]
    references = write_table(tmp_path / "omim.tsv", "mimNumber pubmedID KEEP", rows)
    (tmp_path / "mim2gene.txt").write_text(
        "# A comment\n# MIM Number\tMIM Entry Type (see FAQ)\tEntrez Gene ID (NCBI)\tSymbol\n"
        f"600001\tgene\t{IDS['QUIET1']}\tQUIET1\n600002\tgene\t{IDS['HUB1']}\n600003\tphenotype\n"
    )
    command = [
        "QUIET1",
        "--list-kernels",
        "--build",
        "--cache",
        tmp_path,
        "--references",
        references,
    ]
    assert "--mim2gene" in related(*command, status=2).stderr
    done = related(*command, "--mim2gene", tmp_path / "mim2gene.txt")
    keep = {int(row["pmid"]): row["keep"] for row in parse_table(done.stdout)}
    assert keep == {1: "1", 2: "0", METHODS: "1"}
    assert "omim.tsv:6" in done.stderr and "lacks them: 1" in done.stderr
    assert "no PMID: 1" in done.stderr

    references.write_text("Symbol;PMID\nquiet1;7\n")
    assert [row["pmid"] for row in parse_table(related(*command).stdout)] == ["7"]


def test_missing_and_unknown_genes_of_a_reference_table_are_counted(coterie, tmp_path):
    genes = [(1, "XK", "x", "NA"), (2, "TP53", "p", "")]
    coterie(
        *("index", "-o", tmp_path / "index"),
        *("--genes", write_table(tmp_path / "genes.tsv", "gene_id symbol name aliases", genes)),
        *(
            "--links",
            write_table(tmp_path / "links.tsv", "#tax_id GeneID PubMed_ID", [(9606, 2, 7)]),
        ),
    )
    rows = [(5, "TP54", "NA"), (6, "NA", 1), (7, "TP53", "NA")]
    table = write_table(tmp_path / "r.tsv", "pmid symbol keep", rows)
    done = coterie(
        "related", "--index", tmp_path / "index", "--references", table, "--list-kernels"
    )
    assert done.stdout.split() == ["7"]
    assert "known gene: 2" in done.stderr and "r.tsv:2: no gene is called 'TP54'" in done.stderr


def test_references_that_the_index_lacks_are_listed_for_fetching(related, tmp_path):
    table = write_table(tmp_path / "r.tsv", "pmid symbol", [(7, "THA1"), (555555, "THA1")])
    assert related("--references", table, "--list-kernels").stdout.split() == ["7", "555555"]


@pytest.mark.parametrize(
    ("option", "header", "row"),
    [
        ("--references", "pmid gene_id", (1, IDS["THA1"], IDS["THA2"])),
        ("--neighbours", "pmid neighbour rank", (AWKWARD, 5, 6, 1)),
    ],
)
def test_row_numbers_are_not_taken_for_pmids(related, tmp_path, option, header, row):
    table = write_table(tmp_path / "t.tsv", header, [row])
    failed = related("--build", "--cache", tmp_path, option, table, status=1)
    assert "t.tsv:2: the row has more cells" in failed.stderr


def test_a_network_has_at_most_200000_links(coterie, tmp_path):
    numbers = range(1, 701)
    genes = [(n, f"GENE{n}") for n in numbers]
    links = [(9606, n, n) for n in numbers]
    neighbours = [(n, 9000, 1) for n in numbers[:-1]]
    coterie(
        *("index", "-o", tmp_path / "index"),
        *("--genes", write_table(tmp_path / "genes.tsv", "gene_id symbol", genes)),
        *("--links", write_table(tmp_path / "links.tsv", "#tax_id GeneID PubMed_ID", links)),
    )
    table = write_table(tmp_path / "n.tsv", "pmid neighbour rank", neighbours)
    search = ("related", "--index", tmp_path / "index", "--neighbours", table, "GENE1")
    failed = coterie(*search, "--depth", 2, "--top", 700, status=1)
    assert "over 200000 links" in failed.stderr and not failed.stdout


def test_the_method_phrases_can_be_edited(related, tmp_path):
    phrases = related("--list-method-terms").stdout.replace("molecular cloning", "# none\nCMD")
    (tmp_path / "phrases").write_text(phrases)
    options = ["--cache", tmp_path, "--method-terms", tmp_path / "phrases"]
    listed = parse_table(related("THA1", "--list-kernels", *options).stdout)
    assert [int(row["pmid"]) for row in listed if row["keep"] == "0"] == [AWKWARD]
    assert "made with --method-terms phrases" in related("THA1", "--cache", tmp_path).stderr
    (tmp_path / "phrases").write_text("edited")
    assert "add --build" in related("THA1", *options, status=2).stderr


def test_without_links_the_tagger_gives_the_kernels(coterie, related, index, tmp_path):
    texts = [(1, "The THA1 gene is mutated", "a1w a2w"), (2, "The THA2 gene is mutated", "a1w a2w")]
    texts += [(pmid, f"b{pmid}w", "") for pmid in range(3, 9)] + [
        (9, "HUB1 protein expression", "")
    ]
    articles = write_table(tmp_path / "a.tsv", "pmid title abstract", texts)
    coterie("index", "--genes", index.parent / "genes.tsv", "-o", tmp_path / "i", articles)
    best = parse_table(coterie("related", "--index", tmp_path / "i", "THA1").stdout)[0]
    assert (best["symbol"], best["co_mentions"]) == ("THA2", "0")
    assert (
        "no kernel"
        in related("--build", "--cache", tmp_path, "--kernel-source", "tagger", status=1).stderr
    )


@pytest.mark.parametrize(
    "name",
    [
        *(
            f"{group}/{part}"
            for group in ("kernels/bases", "bases/kernels")
            for part in ("values", "offsets")
        ),
        "kernels/genes/values",
    ],
)
def test_a_damaged_or_later_build_is_refused(coterie, index, tmp_path, name):
    copy = shutil.copytree(index, tmp_path / "index")
    with h5py.File(copy / "related/related.h5", "r+") as file:
        file[name][...] = 4_000_000_000
    assert "damaged" in coterie("related", "--index", copy, "THA1", status=1).stderr
    with h5py.File(copy / "related/related.h5", "r+") as file:
        file.attrs["format_version"] += 1
    assert "version" in coterie("related", "--index", copy, "THA1", status=1).stderr


def test_real_articles_relate_apoptosis_and_mismatch_repair_genes(coterie, data, tmp_path):
    genes, links = data / "genes/Homo_sapiens.gene_info.gz", data / "genes/gene2pubmed.gz"
    coterie("index", "--genes", genes, "--links", links, "-o", tmp_path, data / "pubmed/abstracts")
    expected = {"APAF1": {"CASP3", "CASP7", "CASP8", "XIAP"}, "MLH1": {"MSH2", "MSH6", "PMS2"}}
    for gene, known in expected.items():
        for options in ([], ["--without-shared"]):
            table = coterie("related", "--index", tmp_path, gene, "--top", 15, *options).stdout
            assert known <= {row["symbol"] for row in parse_table(table)}


def test_keywords_are_never_taken_for_words_of_like_spelling(coterie, tmp_path):
    draw = random.Random(1)
    words = [f"{letter}{number}" for letter in "qxz" for number in range(10, 100)]
    rows = [(p, *(" ".join(draw.sample(words, 9)) for _ in range(3))) for p in range(1, 301)]
    table = write_table(tmp_path / "r.tsv", "pmid symbol", [(row[0], "THA1") for row in rows])
    genes = write_table(tmp_path / "genes.tsv", "gene_id symbol", [(1, "THA1")])
    found = []
    for last in ("keywords", "unused"):
        articles = write_table(tmp_path / f"{last}.tsv", f"pmid title abstract {last}", rows)
        coterie("index", "--genes", genes, "-o", tmp_path / last, articles)
        coterie("related", "--index", tmp_path / last, "--build", "--references", table)
        found.append(stored(tmp_path / last)["search/similarities"])
    np.testing.assert_equal(*found)
