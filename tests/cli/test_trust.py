"""Scores, firm and tentative members, ranks and leads: none may claim more than the articles."""

import itertools
import random
import tarfile

import h5py
import pytest
from conftest import ROOT, read_table
from indexes import Workspace, article
from sample_inputs import DEMO_TOPIC, groups_of, tables_of, write_rows

GENES = [f"QZX{i}" for i in range(1, 71)]
SMALL_TOPIC = f"({DEMO_TOPIC}) AND 2015:2020[dp]"


def sentence(*numbers):
    return f"The genes {' and '.join(f'QZX{n}' for n in numbers)} were expressed."


@pytest.fixture
def study(coterie, tmp_path):
    """Indexes articles, each a title and its sentences, and finds their communities."""

    def run(articles, *options, links=()):
        work = Workspace(tmp_path)
        genes = write_rows(tmp_path / "ours.tsv", [("gene_id", "symbol"), *enumerate(GENES, 1)])
        records = [
            article(i, title, " ".join(rest)) for i, (title, *rest) in enumerate(articles, 1)
        ]
        sources = [work.xml("articles.xml", *records)] if records else []
        if links:
            sources += [
                "--links",
                write_rows(tmp_path / "links.tsv", [("pmid", "gene_id"), *links]),
            ]
        coterie("index", "--genes", genes, "-o", work.path, *sources)
        return coterie("communities", "--index", work.path, "-o", tmp_path / "out", *options)

    return run


def scores_of(folder):
    rows = read_table(folder / "network.tsv")
    return {frozenset((r["source"], r["target"])): float(r["score"]) for r in rows}


def pair(a, b):
    return frozenset((f"QZX{a}", f"QZX{b}"))


def test_a_title_beats_a_sentence_which_beats_an_abstract(study, tmp_path):
    study(
        [
            (sentence(1, 2), "A study."),
            ("A study.", sentence(3, 4)),
            ("A study.", sentence(5), sentence(6)),
        ]
    )
    scores = scores_of(tmp_path / "out")
    assert 1 > scores[pair(1, 2)] > scores[pair(3, 4)] > scores[pair(5, 6)] > 0


def test_a_long_list_counts_for_less_and_a_survey_only_for_its_genes(study, tmp_path):
    links = [(1, 1), (1, 2), *((2, g) for g in range(3, 15)), *((3, g) for g in range(15, 71))]
    study([], links=links)
    with h5py.File(tmp_path / "out/result.h5") as stored:
        assert sorted(set(stored["network/strengths"][:])) == pytest.approx([11**-0.5, 1])
    assert len(scores_of(tmp_path / "out")) == 1 + 12 * 11 // 2
    assert [row["topic_articles"] for row in read_table(tmp_path / "out/genes.tsv")] == ["1"] * 70


def test_a_survey_does_not_hide_what_its_text_says(study, tmp_path):
    study([("A study.", sentence(1, 2))], links=[(1, gene) for gene in range(1, 71)])
    assert list(scores_of(tmp_path / "out")) == [pair(1, 2)]


def test_one_article_makes_no_firm_community_and_ranks_last(study, tmp_path):
    articles = [("Repair.", sentence(1, 2, 3))] * 6 + [("Lipids.", sentence(*range(10, 20)))]
    printed = study([*articles, ("Repair.", sentence(1, 4))]).stdout
    rows = read_table(tmp_path / "out/communities.tsv")
    firm = [row for row in rows if row["tentative"] == "no"]
    assert {(r["community"], r["gene"]) for r in firm} == {("C1", f"QZX{n}") for n in (1, 2, 3)}
    (stray,) = (row for row in rows if row["gene"] == "QZX4")
    assert (stray["community"], stray["articles"], stray["weight"]) == ("C1", "1", "1")
    assert float(stray["confidence"]) < min(float(row["confidence"]) for row in firm)
    (line,) = (tmp_path / "out/communities.gmt").read_text().splitlines()
    assert sorted(line.split("\t")[2:]) == ["QZX1", "QZX2", "QZX3"]
    assert "QZX3" in printed and "QZX4" not in printed and "QZX10" not in printed


def test_genes_without_edges_are_listed(study, tmp_path):
    for _ in range(2):  # the empty tables are known as ours the second time
        done = study([("A study.", sentence(n)) for n in (1, 1, 2)])
    genes = read_table(tmp_path / "out/genes.tsv")
    assert [(r["gene"], r["degree"], r["pmids"]) for r in genes] == [
        ("QZX1", "0", "1,2"),
        ("QZX2", "0", "3"),
    ]
    assert "no communities" in done.stderr and not read_table(tmp_path / "out/communities.tsv")


def test_unlinked_pairs_are_together_nowhere_in_the_index(study, tmp_path):
    """A star, whose leaves meet off the topic, in a survey, and in a curated link."""
    star = [("Melanoma.", sentence(1, leaf)) for leaf in (2, 3, 4, 5) for _ in range(6)]
    others = [("Asthma.", sentence(2, 3)), ("Melanoma.", "A survey."), ("Asthma.", sentence(4))]
    links = [(26, 3), (26, 4), *((26, gene) for gene in range(10, 70)), (27, 5)]
    study(star + others, "--topic", "melanoma", links=links)
    rows = read_table(tmp_path / "out/unlinked_pairs.tsv")
    assert {frozenset((r["source"], r["target"])) for r in rows} == {
        pair(2, 4),
        pair(2, 5),
        pair(3, 5),
    }


@pytest.fixture(scope="module")
def result(coterie, demo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trust")
    options = ["--topic", SMALL_TOPIC, "--select", "all", "--gene-sets", demo / "pathways.gmt"]
    coterie("communities", "--index", demo / "index", *options, "-o", folder)
    return folder


def test_members_follow_from_the_network(result):
    pmids = {}
    for row in read_table(result / "network.tsv"):
        pmids[row["source"], row["target"]] = pmids[row["target"], row["source"]] = row["pmids"]

    def tying(gene, others):
        lists = (pmids[gene, r["gene"]].split(",") for r in others if (gene, r["gene"]) in pmids)
        return len(set().union(*lists))

    members = read_table(result / "communities.tsv")
    assert {row["tentative"] for row in members} == {"yes", "no"}
    lines = (result / "communities.gmt").read_text().splitlines()
    listed = {cells[0]: cells[2:] for cells in (line.split("\t") for line in lines)}
    for community, rows in itertools.groupby(members, lambda row: row["community"]):
        rows = list(rows)
        firm = [row for row in rows if row["tentative"] == "no"]
        assert [int(r["articles"]) for r in rows] == [tying(r["gene"], rows) for r in rows]
        assert all(tying(row["gene"], firm) >= 2 for row in firm)
        assert listed.get(community, []) == [row["gene"] for row in rows[: len(firm)]]


def test_ranks_and_gene_sets_rest_on_firm_members(result):
    overview = read_table(result / "overview.tsv")
    ranks = [(r["firm_genes"] == "0", r["crossing"]) for r in overview if r["firm_genes"] != "0"]
    assert ranks == sorted(ranks) and all(r["firm_genes"] == "0" for r in overview[len(ranks) :])
    merits = [
        float(r["stability"]) * float(r["support"]) for r in overview if r["crossing"] == "no"
    ]
    assert all(a >= 0.99 * b for a, b in itertools.pairwise(merits))
    assert 0 < max(float(r["q"] or 0) for r in overview) <= 0.05
    sizes = {row["community"]: row["firm_genes"] for row in overview}
    hits = read_table(result / "enrichment.tsv")
    assert all(row["community_size"] == sizes[row["community"]] for row in hits)


def test_no_crossing_community_repeats_another(study, tmp_path):
    draw = random.Random(8)
    study([("A study.", sentence(*draw.sample(range(1, 41), 3))) for _ in range(120)])
    groups = groups_of(tmp_path / "out")
    overview = read_table(tmp_path / "out/overview.tsv")
    crossing = [at for at, row in enumerate(overview) if row["crossing"] == "yes"]
    assert crossing and all(len(groups[at]) >= 3 for at in crossing)
    for a, b in ((groups[at], other) for at in crossing for other in groups[:at]):
        assert 2 * len(a & b) <= 0.8 * (len(a) + len(b))


def test_hubs_do_not_cross_again_and_again(study, tmp_path):
    draw, ranks = random.Random(9), range(1, 71)
    named = [set(draw.choices(ranks, [1 / rank for rank in ranks], k=3)) for _ in range(600)]
    study([("A study.", sentence(*sorted(genes))) for genes in named])
    overview = read_table(tmp_path / "out/overview.tsv")
    groups = zip(groups_of(tmp_path / "out"), overview, strict=True)
    crossing = [group for group, row in groups if row["crossing"] == "yes"]
    pairs = itertools.combinations(crossing, 2)
    assert crossing and all(2 * len(a & b) < 0.75 * (len(a) + len(b)) for a, b in pairs)


def test_a_score_does_not_depend_on_the_selection(coterie, demo, result, tmp_path):
    coterie("communities", "--index", demo / "index", "--topic", SMALL_TOPIC, "-o", tmp_path)
    assert scores_of(tmp_path).items() < scores_of(result).items()


def test_our_own_network_is_divided_by_its_scores(coterie, tmp_path):
    """The counts of articles would pair the genes the other way."""
    rows = [("source", "target", "articles", "pmids", "community", "score")]
    for a, b in itertools.combinations(range(12), 2):
        rows.append(
            (f"G{a}", f"G{b}", 1 + 9 * (a % 2 == b % 2), "", "", 0.1 + 0.8 * (a // 6 == b // 6))
        )
    coterie("communities", "--graph", write_rows(tmp_path / "n.tsv", rows), "-o", tmp_path / "out")
    members = read_table(tmp_path / "out/communities.tsv")
    assert len({(r["community"], int(r["gene"][1:]) // 6) for r in members}) == 2
    assert {(r["articles"], r["tentative"]) for r in members} == {("", "no")}
    assert set(scores_of(tmp_path / "out").values()) == {0.1, 0.9}


def test_the_paper_keeps_its_columns(coterie, demo, tmp_path):
    options = ["--topic", DEMO_TOPIC, "--preset", "paper", "--runs", 2]
    coterie("communities", "--index", demo / "index", *options, "-o", tmp_path)
    assert list(read_table(tmp_path / "network.tsv")[0])[-1] == "community"
    assert list(read_table(tmp_path / "communities.tsv")[0])[-1] == "neighbours_outside"


def test_threads_change_no_score(study, tmp_path):
    draw = random.Random(3)
    articles = [
        (f"Topic {i % 7}.", sentence(*draw.sample(range(1 + 9 * (i % 7), 15 + 9 * (i % 7)), 3)))
        for i in range(1200)
    ]
    tables = []
    for threads in (1, 3):
        study(articles, "--runs", 5, "--threads", threads)
        tables.append(tables_of(tmp_path / "out"))
    assert tables[0] == tables[1]


def test_an_index_of_format_1_gives_scores_by_its_stored_text(coterie, tmp_path):
    with tarfile.open(ROOT / "tests/fixtures/format-1.tar.xz") as archive:
        archive.extractall(tmp_path)
    coterie("communities", "--index", tmp_path / "index", "-o", tmp_path / "out")
    with h5py.File(tmp_path / "out/result.h5") as stored:
        assert stored["network/scores"][:].min() > 0
    assert any(r["tentative"] == "no" for r in read_table(tmp_path / "out/communities.tsv"))
