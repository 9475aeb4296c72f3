"""`genes`, `evidence` and their API, against a corpus whose every sentence is known."""

import math
import random
from collections import Counter
from dataclasses import dataclass, field
from urllib.parse import urlencode

import numpy as np
import pytest
from conftest import parse_table, run_coterie
from scipy.stats import fisher_exact, multivariate_hypergeom
from serving import serving
from themed_corpus import write_table

IDS = {"APC": 324, "BRAF": 673, "BRCA1": 672, "KRAS": 3845, "MDM2": 4193, "MLH1": 4292}
IDS |= {"MSH2": 4436, "PIK3CA": 5290, "TP53": 7157, "SMAD4": 4089, "TREM2": 54209, "SORL1": 6653}
IDS |= {"BACE1": 23621, "PSEN1": 5663, "CHEK2": 11200, "FOXP2": 93986}
# A gene's chance of being in an article of each topic: up to 2015, and from 2016 on.
RATES = {
    "colon": {"APC": (0.5, 0.1), "KRAS": (0.1, 0.5), "MLH1": (0.3, 0.3), "MSH2": (0.2, 0.2)}
    | {"TP53": (0.3, 0.3), "BRAF": (0.1, 0.1), "PIK3CA": (0.03, 0)},
    "breast": {"BRCA1": (0.5, 0.5), "TP53": (0.3, 0.3), "KRAS": (0.02, 0.02), "CHEK2": (0.2, 0.2)},
}
RELATION = "The MDM2 protein inhibits TP53 by promoting its degradation."
LISTING = "We sequenced the genes APC, BRAF, KRAS, MDM2, TP53, MLH1, MSH2, SMAD4 and BRCA1."


@dataclass
class Article:
    pmid: int
    year: int
    sentences: list  # the title first
    links: set = field(default_factory=set)

    @property
    def named(self):
        return {gene for gene in IDS if any(gene in sentence for sentence in self.sentences)}

    @property
    def genes(self):
        return self.named | self.links

    def basis(self, asked):
        if any(all(gene in sentence for gene in asked) for sentence in self.sentences):
            return "sentence"
        return "abstract" if self.named >= set(asked) else "link"


def make_articles():
    draw = random.Random(3)
    for pmid in range(1, 601):
        topic, year = draw.choice(["colon", "colon", "breast"]), draw.randint(2006, 2020)
        genes = [g for g, rates in RATES[topic].items() if draw.random() < rates[year > 2015]]
        sentences = [f"A study of {topic} tumours."]
        while genes:
            own = [genes.pop() for _ in range(min(len(genes), draw.randint(1, 2)))]
            sentences.append(f"The {' gene activates the '.join(own)} gene in human cells.")
        links = set(draw.sample(["MLH1", "SMAD4"], draw.choice([0] * 8 + [1, 2])))
        yield Article(pmid, year * (pmid % 20 > 0), sentences, links)
    yield Article(701, 2001, ["Turnover in human cells.", "It was studied.", RELATION])
    yield Article(702, 2020, ["A survey of human genes.", LISTING])
    yield Article(703, 2019, ["The human MDM2 gene.", "The TP53 protein was normal."])
    yield Article(704, 2018, ["Human brains.", "The TREM2 protein binds the SORL1 protein."])
    yield Article(705, 2018, ["Human brains.", "The SORL1 protein binds the BACE1 protein."])
    yield Article(706, 2018, ["Human brains.", "The BACE1 protein binds the TP53 protein."])
    yield Article(707, 2018, ["Human brains.", "The TREM2 protein binds the TP53 protein."])
    yield Article(709, 2018, ["Mouse brains.", "In mice, the murine BACE1 protein was lost."])
    yield Article(708, 2018, ["=1+1 \U0001f9ec and the human PSEN1 gene in plaques.", "None."])


ARTICLES = {article.pmid: article for article in make_articles()}


def topic_of(word):
    return [a for a in ARTICLES.values() if word in " ".join(a.sentences).lower()]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("questions")
    genes = [(id, s, f"factor {id}", "p53" * (s == "TP53")) for s, id in IDS.items()]
    links = [(9606, IDS[gene], a.pmid) for a in ARTICLES.values() for gene in a.links]
    texts = [
        (a.pmid, a.year or "", a.sentences[0], " ".join(a.sentences[1:])) for a in ARTICLES.values()
    ]
    run_coterie(
        *("index", "-o", folder / "index"),
        *("--genes", write_table(folder / "genes.tsv", "gene_id symbol name aliases", genes)),
        *("--links", write_table(folder / "curated.tsv", "#tax_id GeneID PubMed_ID", links)),
        write_table(folder / "articles.tsv", "pmid year title abstract", texts),
    )
    return folder / "index"


@pytest.fixture(scope="module")
def ask(index):
    def run(command, *arguments, **options):
        done = run_coterie(command, "--index", index, *arguments, **options)
        done.rows = parse_table(done.stdout)
        return done

    return run


@pytest.mark.parametrize("asked", [("MLH1",), ("SMAD4",), ("MLH1", "MSH2"), ("SMAD4", "MLH1")])
@pytest.mark.parametrize("topic", [None, "colon"])
def test_evidence_lists_each_article_as_what_it_is(ask, asked, topic):
    rows = ask("evidence", "--top", 0, *asked, *["--topic", topic] * bool(topic)).rows
    expected = [a for a in topic_of(topic or "") if a.genes >= set(asked)]
    assert sorted(int(row["pmid"]) for row in rows) == [a.pmid for a in expected] != []
    for row in rows:
        article = ARTICLES[int(row["pmid"])]
        unnamed = [gene for gene in asked if gene not in article.named]
        assert (row["basis"], row["year"]) == (article.basis(asked), str(article.year or ""))
        assert row["matched"] == "|".join(gene for gene in asked if gene in article.named)
        assert int(row["genes"]) == len(article.genes)
        assert row["only_linked"] == "|".join(unnamed)
        assert row["link_source"] == "curated.tsv" * bool(unnamed)
        assert {row["sentence"], row["second_sentence"]} <= {"", *article.sentences}
        assert (float(row["score"]) > 0) == all(gene in row["sentence"] for gene in asked)
    order = [("sal".index(row["basis"][0]), -float(row["score"])) for row in rows]
    assert order == sorted(order)


def test_a_stated_relation_beats_a_newer_list_which_beats_separate_sentences(ask):
    done = ask("evidence", "mdm2", "p53")
    assert [row["sentence"] for row in done.rows] == [RELATION, LISTING, "The human MDM2 gene."]
    assert float(done.rows[0]["score"]) > 2 * float(done.rows[1]["score"])
    assert done.rows[2]["second_sentence"] == "The TP53 protein was normal."
    assert "p53 is TP53" in done.stderr
    assert ask("evidence", "MDM2", "TP53", "--top", 1).rows == done.rows[:1]


def test_a_sentence_with_the_topics_words_scores_higher(ask):
    def score(topic):
        return float(ask("evidence", "MDM2", "TP53", "--topic", topic).rows[0]["score"])

    assert score("degrad*") == score("701[pmid]") == score('"its degradation" OR turnover')
    assert score("degradation") > score("degradation AND turnover") > score("turnover NOT colon")


def test_genes_never_together_get_go_betweens_and_hubs_come_last(ask):
    done = ask("evidence", "TREM2", "BACE1")
    assert done.rows == [] and "no article of the index names both" in done.stderr
    assert 0 < done.stderr.index("SORL1      1 with TREM2, 1 with") < done.stderr.index("TP53")
    elsewhere = ask("evidence", "TREM2", "SORL1", "--topic", "colon").stderr
    assert "of the topic names both" in elsewhere and "with both TREM2 and SORL1: 1" in elsewhere
    assert "no article of the index names FOXP2" in ask("evidence", "FOXP2").stderr


def test_a_phrase_is_sought_among_the_genes_articles(ask):
    done = ask("evidence", "KRAS", "--topic", '"colon tumours"', "--top", 0)
    expected = {str(a.pmid) for a in topic_of("colon tumours") if "KRAS" in a.genes}
    assert {row["pmid"] for row in done.rows} == expected and "among the articles" in done.stderr
    for phrase, is_mistyped in {"human brains": False, "humane brains": True}.items():
        done = ask("evidence", "KRAS", "--topic", f'"colon tumours" OR "{phrase}"')
        assert ("no article matches" in done.stderr) == is_mistyped
    apart = ask("evidence", "TREM2", "BACE1", "--topic", '"human brains"').stderr
    assert "SORL1      1 with TREM2, 1 with" in apart


def test_links_alone_say_nothing_of_the_text(ask):
    done = ask("evidence", "--gene-source", "links", "MLH1", "SMAD4")
    assert len(done.rows) == sum(a.links == {"MLH1", "SMAD4"} for a in ARTICLES.values())
    assert "no text" in done.stderr and "names" not in done.stderr


def test_another_species_gene_is_marked(ask):
    marks = {row["pmid"]: row["orthologue"] for row in ask("evidence", "BACE1").rows}
    assert marks == {"705": "", "706": "", "709": "BACE1"}
    rows = ask("genes", "--topic", "brains").rows
    assert {r["symbol"] for r in rows if r["orthologue_articles"] != "0"} == {"BACE1"}


def test_faulty_questions(ask):
    assert "BRCA1 (factor 672)" in ask("evidence", "BRAC1", status=2).stderr
    assert "one gene" in ask("evidence", "TP53", "p53", status=2).stderr
    assert "no article matches" in ask("genes", "--topic", "zebra", status=1).stderr
    assert (
        "same articles" in ask("genes", "--topic", "colon", "--against", "colon", status=1).stderr
    )
    ask("genes", "--topic", "colon", "--against", "(", status=2)


def test_a_sentence_is_no_formula(ask):
    assert ask("evidence", "PSEN1").rows[0]["sentence"].startswith("'=1+1")
    assert ask("genes", "--topic", "plaques").rows[0]["sentence"].startswith("'=1+1")


def test_a_topics_genes(ask):
    done = ask("genes", "--topic", "colon")
    rows = {row["symbol"]: row for row in done.rows}
    scores = [float(row["score"]) for row in done.rows]
    assert scores[0] == 1 and scores == sorted(scores, reverse=True)
    assert set(rows) >= {gene for article in topic_of("colon") for gene in article.genes}
    for symbol, row in rows.items():
        own = [a for a in topic_of("colon") if symbol in a.genes]
        everywhere = [a for a in ARTICLES.values() if symbol in a.genes]
        naming = [a.pmid for a in own if symbol in a.named]
        assert (int(row["articles"]), int(row["naming_articles"])) == (len(own), len(naming))
        assert int(row["corpus_articles"]) == len(everywhere)
        assert row["first_year"] == str(min((a.year for a in own if a.year), default=""))
        assert int(row["recent_articles"]) == sum(a.year >= 2016 for a in own)
        assert row["basis"] == ("named" if naming else "linked" if own else "neighbours")
        if naming:
            assert symbol in row["sentence"] in ARTICLES[int(row["pmid"])].sentences
        elif own:
            assert (row["via"], row["sentence"]) == ("curated.tsv", "")
        else:
            assert rows[row["via"]]["articles"] != "0" and row["pmid"] == ""
            assert any(row["via"] in article.genes for article in everywhere)
    trends = [rows[gene]["trend"] for gene in ("KRAS", "APC", "MLH1", "MDM2")]
    assert trends == ["rising", "falling", "steady", ""]
    assert (rows["SMAD4"]["basis"], rows["MDM2"]["basis"]) == ("linked", "neighbours")
    # As many articles, but TP53 is as common elsewhere.
    assert float(rows["MLH1"]["score"]) > float(rows["TP53"]["score"])
    assert ask("genes", "--topic", "colon", "--top", 3, "--threads", 3).rows == done.rows[:3]


def test_the_parts_of_the_score(ask):
    """Only the titles with the topic's word count in full."""
    rows = ask("genes", "--topic", "turnover OR sequenced", "--gene-source", "tagger").rows
    row = next(row for row in rows if row["symbol"] == "MDM2")
    assert float(row["weight"]) == pytest.approx(
        math.sqrt(1 / 2) + 0.15 * math.sqrt(1 / 9), rel=0.1
    )
    assert row["articles"] == "2"
    assert float(row["share"]) == pytest.approx(2 / (3 + 2), rel=0.1)


def test_variants_and_names_count(tmp_path):
    genes = [
        (1, "ABLX1", "first factor", "DFNB1"),
        (2, "BCLY2", "second factor", "DFNB2"),
        (3, "CDLZ3", "third factor", "DFNB3"),
        (4, "DELW4", "fourth factor", "BCLY4"),
        (5, "EFLV5", "Déafness associated factor", ""),
        (6, "FGLU6", "factor without an article", "DFNB6"),
    ]
    texts = [
        (1, "On deafness.", "Mutations of the human ABLX1 gene cause deafness."),
        (2, "On deafness.", "The human BCLY2 gene is active in deafness. We found variants."),
        (3, "On deafness.", "Variants of the human ABLX1 gene and the BCLY2 gene were rare."),
        *((10 + id, "Cells.", f"The human {symbol} gene.") for id, symbol, *_ in genes[2:5]),
    ]
    run_coterie(
        *("index", "-o", tmp_path / "index"),
        *("--genes", write_table(tmp_path / "genes.tsv", "gene_id symbol name aliases", genes)),
        write_table(tmp_path / "articles.tsv", "pmid title abstract", texts),
    )
    table = run_coterie("genes", "--index", tmp_path / "index", "--topic", "deaf*").stdout
    rows = {row["symbol"]: row for row in parse_table(table)}
    columns = "variant_articles", "basis", "via", "family", "topic_name"
    assert {symbol: [row[c] for c in columns] for symbol, row in rows.items()} == {
        "ABLX1": ["1", "named", "", "", ""],
        "BCLY2": ["0", "named", "", "", ""],
        "CDLZ3": ["0", "namesake", "ABLX1", "DFNB", ""],
        "EFLV5": ["0", "namesake", "", "", "Déafness associated factor"],
        "FGLU6": ["0", "namesake", "ABLX1", "DFNB", ""],
    }
    seeds = [
        math.sqrt(float(r["share"])) / (1 + 1 / float(r["weight"]))
        for r in rows.values()
        if r["pmid"]
    ]
    expected = (min(seeds) / max(seeds) / (3 + 5)) ** 0.75
    assert float(rows["CDLZ3"]["family_score"]) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("other", ["breast", "tumours"])
def test_two_topics_are_compared_by_fishers_test(ask, other):
    rows = ask("genes", "--topic", "colon", "--against", other).rows
    sides = [topic_of("colon"), [a for a in topic_of(other) if a not in topic_of("colon")]]
    counts = [Counter(gene for article in side for gene in article.genes) for side in sides]
    assert {row["symbol"] for row in rows} == set(counts[0] + counts[1])
    p = {}
    for gene in counts[0] + counts[1]:
        table = [[n[gene], len(side) - n[gene]] for n, side in zip(counts, sides, strict=True)]
        p[gene] = min(1, 2 * min(fisher_exact(table, tail)[1] for tail in ("less", "greater")))
    ascending = sorted(p.values())
    for row in rows:
        own = p[row["symbol"]]
        q = min(x * len(p) / place for place, x in enumerate(ascending, 1) if x >= own)
        assert [float(row["p"]), float(row["q"])] == pytest.approx([own, q], rel=1e-3, abs=0)
        assert (row["typical_of"] in ("topic", "against")) == (q <= 0.05)
        assert int(row["against_articles"]) == sum(
            row["symbol"] in a.genes for a in topic_of(other)
        )
    side = {row["symbol"]: row["typical_of"] for row in rows}
    assert [side[gene] for gene in ("APC", "BRCA1", "TP53")] == ["topic", "against", "shared"]
    scores = [float(row["score"]) for row in rows]
    assert scores == sorted(scores, reverse=True)
    top = ask("genes", "--topic", "colon", "--against", other, "--top", 1).rows
    assert [row["typical_of"] for row in top] == ["topic", "shared", "against"]
    assert (top[0], top[2]) == (rows[0], rows[-1])


def test_overlapping_topics_are_compared_evenly(ask):
    queries = "2006:2016[dp] AND colon", "2010:2020[dp] AND colon"
    rows = ask("genes", "--topic", queries[0], "--against", queries[1]).rows
    turned = ask("genes", "--topic", queries[1], "--against", queries[0]).rows
    assert {r["symbol"]: r["p"] for r in rows} == {r["symbol"]: r["p"] for r in turned}
    dated = [article for article in topic_of("colon") if article.year]
    parts = [[a for a in dated if (a.year >= 2010) + (a.year > 2016) == i] for i in range(3)]
    sizes = [len(part) for part in parts]
    first, second = sizes[0] + sizes[1], sizes[1] + sizes[2]
    for row in rows:
        hits = [sum(row["symbol"] in a.genes for a in part) for part in parts]
        early, late = np.mgrid[: sum(hits) + 1, : sum(hits) + 1].reshape(2, -1)
        ways = np.array([early, sum(hits) - early - late, late])[:, early + late <= sum(hits)]
        chances = multivariate_hypergeom.pmf(ways.T, sizes, sum(hits))
        lead = np.array([second, second - first, -first]) @ (ways - np.array(hits)[:, None])
        p = min(1, 2 * chances[lead >= 0].sum(), 2 * chances[lead <= 0].sum())
        assert float(row["p"]) == pytest.approx(p, rel=1e-3, abs=0)
        if min(hits) > 5:
            shares = int(row["articles"]) / first, int(row["against_articles"]) / second
            assert float(row["fold"]) == pytest.approx(shares[0] / shares[1], rel=0.03)


def test_a_name_means_what_the_articles_use_it_for(tmp_path):
    genes = [
        ("HGNC:1", 1, "ABLX1", "first factor", "ZRK7|QPR9", ""),
        ("HGNC:2", 2, "BCLY2", "second factor", "QPR9", "ZRK7"),
        ("HGNC:3", 3, "MIR21", "microRNA 21", "hsa-mir-21", ""),
    ]
    text = "The human first factor (ABLX1) gene, also called ZRK7 or QPR9, binds the MIR21 gene."
    header = "hgnc_id entrez_id symbol name alias_symbol prev_symbol"
    table = write_table(tmp_path / "genes.tsv", header, genes)
    texts = [(pmid, "A study.", text) for pmid in range(1, 5)]
    articles = write_table(tmp_path / "articles.tsv", "pmid title abstract", texts)
    run_coterie("index", "-o", tmp_path / "index", "--genes", table, articles)

    def run(command, *arguments):
        return run_coterie(command, "--index", tmp_path / "index", *arguments)

    for name in ("ZRK7", "QPR9"):
        done = run("evidence", name, "hsa-miR-21-5p")
        assert f"taking '{name}' for ABLX1" in done.stderr and len(parse_table(done.stdout)) == 4
    with serving(tmp_path / "index") as server:
        meanings = server.request("/api/names?gene=ZRK7")["genes"]
    assert [gene["symbol"] for gene in meanings] == ["ABLX1", "BCLY2"]
    assert (
        "taking 'ZRK7' for ABLX1"
        in run_coterie("related", "--index", tmp_path / "index", "ZRK7", status=(0, 1)).stderr
    )
    assert "as BCLY2, though in most" in run("search", "ZRK7[gene]").stderr
    (tmp_path / "list").write_text("ZRK7\nABLX1\nMIR21\n")
    done = run("communities", "--gene-list", tmp_path / "list", "-o", tmp_path / "out")
    assert "'ZRK7' is taken as the former symbol of BCLY2, but" in done.stderr


def test_a_gene_that_a_small_period_lacks_is_undecided(ask):
    periods = "--topic", "colon AND 2020[dp]", "--against", "colon AND 2006:2015[dp]"
    rows = {row["symbol"]: row for row in ask("genes", *periods).rows}
    assert (rows["PIK3CA"]["articles"], rows["PIK3CA"]["typical_of"]) == ("0", "undecided")
    assert rows["KRAS"]["typical_of"] == "topic"


def test_diff_says_removed_only_if_the_samples_show_it(ask, tmp_path):
    def result(topic):
        ask("communities", "--topic", topic, "--select", "all", "--runs", 2, "-o", tmp_path / topic)
        return tmp_path / topic

    def changes(old, new):
        return {
            row["genes"]: row["change"] for row in parse_table(run_coterie("diff", old, new).stdout)
        }

    early = result("colon AND 2006:2015[dp]")
    later = changes(early, result("colon AND 2020[dp]"))
    assert later["PIK3CA"] == "gene_unconfirmed"
    assert {later[genes] for genes in later if "PIK3CA" in genes and genes.count(",") == 1} == {
        "edge_unconfirmed"
    }
    other = changes(early, result("breast"))
    assert (other["APC"], other["APC,TP53"]) == ("gene_removed", "edge_removed")
    updated = changes(early, result("colon AND 2006:2015[dp] NOT PIK3CA[gene]"))
    assert updated["PIK3CA"] == "gene_removed"


def test_the_api_gives_what_the_commands_print(ask, index):
    with serving(index) as server:

        def get(path, status=200, **parameters):
            return server.request(f"/api/{path}?{urlencode(parameters)}", status=status)

        compared = ask("genes", "--topic", "colon", "--against", "breast")
        assert get("genes", topic="colon", against="breast", top=0, format="tsv") == compared.stdout
        genes = get("genes", topic="colon", against="breast", top=0)["genes"]
        assert [(g["symbol"], g["typical_of"], str(g["citation"]["pmid"])) for g in genes] == [
            (row["symbol"], row["typical_of"], row["pmid"]) for row in compared.rows
        ]
        assert len(get("genes", topic="colon", against="", top=2)["genes"]) == 2

        pair = ask("evidence", "MLH1", "MSH2")
        assert get("evidence", gene="MLH1", other="MSH2", format="tsv") == pair.stdout
        cited = get("evidence", gene="MLH1", other="MSH2")["citations"]
        assert [(str(c["pmid"]), c["linked"]) for c in cited] == [
            (row["pmid"], [IDS["MLH1"]] * (row["basis"] == "link")) for row in pair.rows
        ]
        text, (start, end, gene) = get("evidence", gene="PSEN1")["citations"][0]["sentences"][0]
        assert text.encode("utf-16-le")[2 * start : 2 * end].decode("utf-16-le") == "PSEN1"
        assert gene == IDS["PSEN1"]
        mouse = get("evidence", gene="BACE1", topic="mice")["citations"]
        assert [citation["orthologues"] for citation in mouse] == [[IDS["BACE1"]]]
        between = get("evidence", gene="TREM2", other="BACE1")["go_betweens"]
        assert [(g["symbol"], g["articles"]) for g in between] == [
            ("SORL1", [1, 1]),
            ("TP53", [1, 1]),
        ]

        assert "BRCA1" in get("evidence", 400, gene="BRAC1")["error"]
        get("evidence", 400, gene="TP53", top="-1")
        get("genes", 400)
        get("genes", 422, topic="zebra")
