"""report.html of a communities job, as a reader meets it in a browser."""

import csv
import itertools
import json
import re
import xml.etree.ElementTree as ET
from xml.sax.saxutils import escape

import pytest
from browser import PHONE, in_one_browser
from conftest import read_table
from sample_inputs import DEMO_TOPIC, clique, write_rows
from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys
from themed_corpus import make_curated_index

pytest_plugins = ["browser"]

GROUPS = [["MLH1", "MSH2", "MSH6", "PMS2", "EXO1"], ["PTGS2", "PTGES", "PTGER2", "NOS2", "ALOX5"]]
# MET is in another gene's name, ERBB2 is another gene's alias, and C2 is a community's number.
NAMES = {"ALOX5": "metal enzyme"}
ALIASES = {"PTGS2": "COX-2", "ERBB2": "HER2|TWIN7", "NOS2": "ERBB2|C2|TWIN7", "EXO1": "Hex-alpha"}
AWKWARD = """</script><!-- <img src=x> "quoted" 'too' &amp; \\"""
FORMULA = "=cmd()"
FINDING = "In 🧬 tests with IFN-γ, COX-2 raised PTGES vs. Controls."


def write_corpus(folder):
    """Two groups with one link between them, in which only MLH1 and EXO1 share no article."""
    texts = [
        (f"Colon study of {a} {AWKWARD}", f"We took biopsies. {a} bound {b}. More work is due.")
        for group in GROUPS
        for a, b in itertools.combinations(group, 2)
        if (a, b) != ("MLH1", "EXO1")
        for _ in range(3)
    ]
    texts += [("Colon survey", "NOS2 was high. Nothing else was. MSH6 was low.")]
    texts += [("Colon enzymes", f"PTGS2 is a cyclooxygenase. {FINDING} PTGES is a synthase.")]
    texts += [("Colon panel", "PTGS2 was measured. So was PTGES.")] * 4
    texts += [("Colon repair", "MLH1 was lost. Growth went on. PMS2 was kept.")]
    texts += [("Colon junctions", "The protein CGN bound MSH2.")]
    texts += [("Colon junctions", "The protein CGN was low.")]
    texts += [("Colon matrix", "The protein COL1A1 was high.")]
    texts += [("Colon crypts", "The protein LGR5 was high.")] * 4
    texts += [("Knee matrix", "The protein COL1A1 was high.")] * 20
    texts += [("Knee pain", "Walking helped.")] * 280
    records = "".join(
        f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><Journal><JournalIssue>"
        f"<PubDate><Year>2020</Year></PubDate></JournalIssue><Title>Gut Notes</Title></Journal>"
        f"<ArticleTitle>{escape(title)}</ArticleTitle><Abstract><AbstractText>{escape(abstract)}"
        f"</AbstractText></Abstract></Article></MedlineCitation></PubmedArticle>\n"
        for pmid, (title, abstract) in enumerate(texts, 1)
    )
    (folder / "articles.xml").write_text(f"<PubmedArticleSet>\n{records}</PubmedArticleSet>\n")
    genes = "".join(
        f"{number}\t{symbol}\t{NAMES.get(symbol, f'product number {number}')}\t"
        f"{ALIASES.get(symbol, '')}\n"
        for number, symbol in enumerate(
            [*sum(GROUPS, []), "MET", "ERBB2", "COL1A1", "CGN", "LGR5"], 1
        )
    )
    (folder / "genes.tsv").write_text(f"gene_id\tsymbol\tname\taliases\n{genes}")
    (folder / "sets.gmt").write_text("\t".join(["Mismatch repair", "", *GROUPS[0]]) + "\n")


def embedded(report):
    return json.loads(re.search('id="page-data">(.*?)</script>', report.read_text())[1])


@pytest.fixture(scope="module")
def colon(coterie, tmp_path_factory):
    folder = tmp_path_factory.mktemp("colon")
    write_corpus(folder)
    coterie("index", "--genes", "genes.tsv", "-o", "index", "articles.xml", cwd=folder)
    options = ["--topic", 'colon OR "</script>=cmd()"', "--gene-sets", "sets.gmt"]
    coterie("communities", "--index", "index", *options, "-o", "out", cwd=folder)
    return folder / "out/report.html"


@pytest.fixture(scope="module")
def demo_report(coterie, demo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    coterie("communities", "--index", demo / "index", "--topic", DEMO_TOPIC, "-o", folder)
    return folder / "report.html"


def open_community(page, report, gene, **options):
    page.open(report, **options)
    page.find("#results li a", gene).click()
    page.find("#members")


def neighbour(page, gene, other):
    """The link to `other` in the table's row for `gene`."""
    row = page.texts("#members .symbol").index(gene) + 1
    return page.find(f"#members tbody tr:nth-child({row}) .chip", other)


def test_two_clicks_lead_from_the_list_to_a_marked_sentence(page, colon):
    open_community(page, colon, "MLH1")
    neighbour(page, "MSH2", "PMS2").click()
    page.find("#evidence.open h2", "MSH2 and PMS2")
    assert page.texts("#evidence blockquote") == ["MSH2 bound PMS2."] * 3
    assert page.texts("#evidence li:first-child blockquote mark") == ["MSH2", "PMS2"]
    edges = read_table(colon.parent / "network.tsv")
    (edge,) = (row for row in edges if (row["source"], row["target"]) == ("MSH2", "PMS2"))
    wanted = {f"https://pubmed.ncbi.nlm.nih.gov/{n}/" for n in re.findall(r"\d+", edge["pmids"])}
    assert {link.get_attribute("href") for link in page.all("#evidence .source a")} == wanted
    assert "Gut Notes, 2020" in page.find("#evidence .source").text


@in_one_browser
def test_one_sentence_with_both_genes_beats_newer_articles(page, colon):
    open_community(page, colon, "PTGS2")
    neighbour(page, "PTGS2", "PTGES").click()
    page.find("#evidence.open", "5 of 8 articles; network.tsv")
    quotes = page.texts("#evidence blockquote")
    assert sorted(quotes[:4]) == [FINDING] + ["PTGS2 bound PTGES."] * 3
    assert quotes[4:] == ["PTGS2 was measured.", "So was PTGES."]
    marks = page.find("#evidence blockquote", "IFN").find_elements("tag name", "mark")
    assert [mark.text for mark in marks] == ["COX-2", "PTGES"]


@in_one_browser
def test_the_table_agrees_with_the_result_files(page, colon):
    def column(label):
        return page.texts(f"#members td[data-label={label}]")

    open_community(page, colon, "MLH1")
    everyone = read_table(colon.parent / "communities.tsv")
    home = next(row["community"] for row in everyone if row["gene"] == "MLH1")
    rows = [row for row in everyone if row["community"] == home]
    assert page.texts("#members .symbol") == [row["gene"] for row in rows]
    assert column("Articles") == [row["articles"] for row in rows]
    confidences = [float(row["confidence"]) for row in rows]
    assert list(map(float, column("Confidence"))) == pytest.approx(confidences, abs=0.006)
    assert column("Weight") == [row["weight"] if row["tentative"] == "no" else "–" for row in rows]
    assert page.find("#view h2").text.startswith(f"{home} ")
    # Three articles for each of nine pairs, and one more for MLH1 and PMS2.
    assert page.texts("#view .facts div")[:3] == ["Articles28", "Genes5", "Tentative1"]
    assert "counts the runs" in page.find("#view .note", "Weight").text
    assert page.find("#evidence .note", "matched automatically")
    assert "5 of 5" in page.find("table[aria-label='Gene sets'] tr", "Mismatch repair").text


@in_one_browser
def test_lines_and_neighbours_follow_the_score(page, colon):
    open_community(page, colon, "MLH1")
    edges = read_table(colon.parent / "network.tsv")
    scores = {frozenset((row["source"], row["target"])): float(row["score"]) for row in edges}
    script = """return [...document.querySelectorAll("figure > svg .link")].map((link) => [
        Number(link.lastChild.getAttribute("stroke-width")), link.textContent.split(" · ")[0]])"""
    drawn = [scores[frozenset(ends.split(" – "))] for _, ends in sorted(page.run(script))]
    assert all(low < high + 0.01 for low, high in itertools.pairwise(drawn))
    assert drawn[0] < drawn[-1] - 0.02
    page.find("#members .symbol", "MSH2").click()
    page.find("#evidence.open")
    listed = [text.split(" · ")[0] for text in page.texts("#evidence .chip")]
    assert [float(text[-4:]) for text in listed] == pytest.approx(
        sorted((score for ends, score in scores.items() if "MSH2" in ends), reverse=True), abs=0.006
    )


def test_a_tentative_member_looks_different_and_can_be_hidden(page, colon):
    def shown():
        return page.texts("#members .tentative"), page.texts("figure > svg .tentative text")

    open_community(page, colon, "MLH1")
    assert shown() == (["CGN"], ["CGN"])
    assert "CGN" not in "".join(page.texts("#unlinked a, #results .genes"))
    page.find("#hide-tentative").click()
    assert shown() == ([], []) and len(page.all("#members .symbol")) == 5
    assert page.find("figcaption", "Tentative members are left out")
    page.find("#hide-tentative:checked").click()
    assert shown() == (["CGN"], ["CGN"])


def test_a_community_without_a_firm_member_says_so(page, coterie, colon, tmp_path):
    (tmp_path / "list").write_text("MSH2 CGN\n")
    options = ["--gene-list", tmp_path / "list", "-o", tmp_path / "out"]
    coterie("communities", "--index", colon.parents[1] / "index", *options)
    page.open(tmp_path / "out/report.html")
    assert page.texts("#results .size") == ["Tentative members only"]


def test_a_lists_own_numbers_colour_the_drawing(page, coterie, colon, tmp_path):
    def fills():
        script = """return [...document.querySelectorAll("figure > svg .gene")].map((gene) =>
            [gene.lastChild.textContent, getComputedStyle(gene.querySelector("rect")).fill])"""
        return {name: [*map(int, re.findall(r"\d+", fill))] for name, fill in page.run(script)}

    rows = [
        ("MLH1", -2, 0.1),
        ("MSH6", 3, 0.1),
        ("PMS2", 0, 0.9),
        ("EXO1", "NA", 0.9),
        ("zz9", 1, 1),
    ]
    own = write_rows(tmp_path / "own.tsv", [("gene", "logFC", "padj"), *rows])
    options = ["--gene-list", own, "--add", 1, "-o", tmp_path / "out"]
    coterie("communities", "--index", colon.parents[1] / "index", *options)
    page.open(tmp_path / "out/report.html")
    assert page.texts("#own-list .facts div") == ["Placed4", "Unknown1", "Added to connect it1"]
    page.find("#results li a").click()
    page.find("#members")
    drawn = fills()
    assert drawn["MLH1"][2] > drawn["MLH1"][0] and drawn["MSH6"][0] > drawn["MSH6"][2]
    assert drawn["EXO1"] == drawn["+MSH2"] != drawn["PMS2"]
    assert sorted(page.texts("#members td[data-label=logFC]")) == ["-2", "0", "3", "–", "–"]
    page.find("#colour option", "padj").click()
    page.find(".key li", "padj")
    assert fills()["MLH1"] == fills()["MSH6"] != fills()["PMS2"]


@in_one_browser
def test_a_topic_without_links_still_lists_its_genes(page, coterie, colon, tmp_path):
    coterie(
        "communities", "--index", colon.parents[1] / "index", "--topic", "crypts", "-o", tmp_path
    )
    page.open(tmp_path / "report.html")
    page.find("#unplaced a", "LGR5").click()
    assert page.find("#evidence.open mark").text == "LGR5"
    for tab, content in [("network", "table"), ("methods", "#paragraph")]:
        page.find(f"#tab-{tab}").click()
        assert not re.search("undefined|NaN|partitioned", page.find(content).text)


@in_one_browser
def test_genes_in_different_sentences_get_one_each(page, colon):
    open_community(page, colon, "MLH1")
    neighbour(page, "MSH6", "NOS2").click()
    page.find("#evidence.open", ", 1 article.")
    assert page.texts("#evidence blockquote") == ["NOS2 was high.", "MSH6 was low."]


@in_one_browser
def test_an_unlinked_pair_shows_its_shared_neighbours(page, colon):
    open_community(page, colon, "MLH1")
    assert page.texts("#unlinked a") == ["EXO1 and MLH13"]
    page.find("#unlinked a").click()
    page.find("#evidence.open", "No article in the index names both")
    assert sorted(page.texts("#evidence td:first-child")) == ["MSH2", "MSH6", "PMS2"]


def search(page, query):
    """Returns the names by their fate, and why each row matched."""
    script = """const box = document.getElementById("search");
        box.value = arguments[0];
        box.dispatchEvent(new Event("input"));
        return [...document.querySelectorAll(".names")].map((group) =>
            [group.classList[1], [...group.children].slice(1).map((name) => name.textContent)])"""
    return dict(page.run(script, query)), page.texts("#results .why")


def test_search_never_takes_one_gene_for_another(page, colon):
    page.open(colon)
    for query, names, reasons in [
        ("cox2", {"found": ["PTGS2 (as cox2)"]}, ["Holds PTGS2"]),
        ("HEXα", {"found": ["EXO1 (as HEXα)"]}, ["Holds EXO1"]),
        ("product number 3", {"found": ["MSH6 (as product number 3)"]}, ["Holds MSH6"]),
        ("MET", {"absent": ["MET"]}, []),
        ("ERBB2", {"absent": ["ERBB2"]}, []),
        ("HER2", {"absent": ["ERBB2 (as HER2)"]}, []),
        ("col1a1", {"unselected": ["COL1A1 (in 1 article, of 21 in all)"]}, []),
        ("LGR5", {"unplaced": ["LGR5"]}, []),
        ("CGN", {"found": ["CGN"]}, ["Holds CGN (tentative)"]),
        ("ptger", {"unknown": ["ptger"], "suggested": ["PTGER2"]}, []),
        ("mismatch rep", {}, ["Gene set: Mismatch repair"]),
        ("?", {}, []),
    ]:
        assert search(page, query) == (names, reasons), query
        assert len(page.all(".map .faded")) == 2 - len(reasons)
    names, _ = search(page, "twin7")
    assert names == {
        "found": ["NOS2 (one of 2 genes called twin7)"],
        "absent": ["ERBB2 (one of 2 genes called twin7)"],
    }
    page.type("#search", "MET", Keys.ENTER)
    assert page.run("return location.hash") == ""
    page.type("#search", "C2", Keys.ENTER)
    page.find("#view h2", "C2 ")
    assert page.texts("#results .why")[0] == "Its number matches"
    assert not page.all("#evidence.open")


def test_a_pasted_list_is_accounted_for_name_by_name(page, colon):
    page.open(colon)
    for query in [
        "NOS2 ALOX5 MLH1 HER2 zzz9",
        "\"NOS2\", “ALOX5”; 'MLH1', HER2 and zzz9.",
        "c('NOS2','ALOX5','MLH1','HER2','zzz9','nos2')",
        "NOS2/ALOX5\tMLH1 AND HER2 or zzz9",
    ]:
        names, reasons = search(page, query)
        assert names == {
            "found": ["NOS2", "ALOX5", "MLH1"],
            "absent": ["ERBB2 (as HER2)"],
            "unknown": ["zzz9"],
        }, query
        assert reasons == ["Holds NOS2 and ALOX5", "Holds MLH1"]


def test_a_saved_address_means_the_same_genes_after_a_rerun(page, coterie, tmp_path):
    def run(name, *groups):
        graph = write_rows(tmp_path / "graph.tsv", [e for group in groups for e in clique(group)])
        coterie("communities", "--graph", graph, "--runs", 2, "-o", tmp_path / name)
        return tmp_path / name / "report.html"

    open_community(page, run("first", "KLMN", "WXYZ"), "W")
    neighbour(page, "X", "Y").click()
    page.find("#evidence.open")
    fragment = page.run("return location.hash")
    page.open(run("second", "ABCDEFG", "KLMNOP", "WXYZ").as_uri() + fragment)
    assert page.find("#evidence.open h2").text == "X and Y"
    assert sorted(page.texts("#members .symbol")) == list("WXYZ")
    assert not page.find("#problem").is_displayed()
    for fragment, problem, shown in [
        ("c=K&c=L&c=Q", "This one holds K and L", "KLMNOP"),
        ("c=1&g=2", "names 2, which this network lacks", ""),
        ("c=A&c=K&c=W", "a community of A, K and W, which this report lacks", ""),
        ("view=nothing", "names no part of this report", ""),
    ]:
        page.run("location.hash = arguments[0]", fragment)
        assert page.find("#problem", problem).is_displayed()
        assert "".join(sorted(page.texts("#members .symbol"))) == shown


def test_a_phone_starts_with_the_search_and_back_keeps_the_place(page, demo_report):
    page.open(demo_report, PHONE)
    assert page.find("#search").rect["y"] < page.find("figure").rect["y"] < 400
    link = page.find("#results li:last-child a")
    page.run("arguments[0].scrollIntoView()", link)
    offset = page.run("return scrollY")
    link.click()
    page.find("#members")
    assert offset > 300 and page.run("return scrollY") == 0
    page.driver.back()
    page.find(".map")
    assert page.run("return scrollY") == pytest.approx(offset, abs=1)
    search(page, "MLH1")
    assert page.find("#results li").rect["y"] < page.find("figure").rect["y"]


CROSSINGS = """const boxes = [...document.querySelectorAll("figure > svg .gene")].map(
        (gene) => [gene.querySelector("text").textContent, gene.getBBox()]);
    return [...document.querySelectorAll("figure > svg .link")].flatMap((link) => {
        const ends = link.textContent.split(" · ")[0].split(" – ");
        const path = link.querySelector("path");
        const points = Array.from({length: path.getTotalLength() / 6},
            (_, i) => path.getPointAtLength(6 * i));
        const holds = (box, {x, y}) =>
            x > box.x && x < box.x + box.width && y > box.y && y < box.y + box.height;
        return boxes
            .filter(([name, box]) => !ends.includes(name) && points.some((p) => holds(box, p)))
            .map(([name]) => `${ends} passes ${name}`);
    });"""


def test_no_line_passes_under_a_third_gene(page, coterie, tmp_path):
    graph = write_rows(tmp_path / "graph.tsv", clique([f"GENE{i}" for i in range(24)]))
    coterie("communities", "--graph", graph, "--method", "leiden", "--runs", 1, "-o", tmp_path)
    open_community(page, tmp_path / "report.html", "GENE", size=PHONE)
    assert len(page.all("figure > svg .link")) >= 120
    assert page.run(CROSSINGS) == []


def test_the_keyboard_alone_reaches_a_sentence_and_comes_back(page, colon):
    def focused():
        return page.run("return document.activeElement")

    page.open(colon)
    page.press("/", "alox5", Keys.ENTER)
    page.find("#evidence.open h2", "ALOX5")
    page.press(Keys.ESCAPE)
    page.find("#evidence:not(.open)")
    for _ in range(40):
        page.press(Keys.TAB)
        if "chip" in (focused().get_attribute("class") or "") and "&h=" in focused().get_attribute(
            "href"
        ):
            break
    chip = focused()
    page.press(Keys.ENTER)
    assert page.find("#evidence.open blockquote mark")
    assert focused() == page.find("#evidence")
    page.press(Keys.ESCAPE)
    page.wait(lambda: focused() == chip)


def test_a_phone_shows_every_view_without_scrolling_sideways(page, colon):
    open_community(page, colon, "PTGS2", size=PHONE)
    assert not page.find("#evidence").is_displayed()
    page.find("svg .gene text", "NOS2").click()
    assert page.find("#evidence.open blockquote", "NOS2").is_displayed()
    assert not page.scrolls_sideways()
    page.find("#evidence .close").click()
    for tab, content in [("network", ".axes"), ("methods", "#command"), ("communities", ".map")]:
        page.find(f"#tab-{tab}").click()
        assert page.find(content).is_displayed()
        assert not page.scrolls_sideways()


def test_a_saved_figure_stands_alone_whatever_was_zoomed_or_chosen(page, colon):
    def saved(name):
        return page.download(page.find("button", "Save SVG"), name)

    def words(text, part):
        found = ET.fromstring(text).find(f".//*[@id='{part}']")
        labels = [element for element in found.iter() if element.tag.endswith(("text", "tspan"))]
        assert all("Helvetica" in label.get("font-family") for label in labels)
        return [label.text for label in labels if label.text]

    def zoom():
        page.run("document.querySelector('figure > svg').focus()")
        page.press("+", Keys.ARROW_LEFT)
        return page.find("svg.zoomed > g").get_attribute("transform")

    page.open(colon)
    plain = saved("communities-colon-*.svg")
    assert set(words(plain, "drawing")) >= {"C1", "C2", "PTGS2"}
    assert words(plain, "title")[0].startswith("Gene communities (topic: colon")
    search(page, "MLH1")
    view = zoom()
    assert saved("communities-colon-*.svg") == plain
    assert page.find("svg.zoomed > g").get_attribute("transform") == view
    assert len(page.all(".map .faded")) == 1

    page.find("#results li a").click()
    page.find("#members")
    plain = saved("C?-*.svg")
    assert set(words(plain, "drawing")) == {*GROUPS[0], "CGN"}
    assert words(plain, "key") == page.texts(".key li") != []
    page.find("svg .gene text", "MSH2").click()
    page.find(".gene.chosen")
    zoom()
    assert saved("C?-*.svg") == plain
    page.find("#tab-network").click()
    page.find(".axes")
    assert {"1", "10"} <= set(words(saved("degrees-*.svg"), "drawing"))


def test_the_methods_give_the_command_and_the_counts(page, colon):
    page.open(colon)
    page.find("#tab-methods").click()
    paragraph = page.find("#paragraph").text
    assert not re.search("undefined|null|NaN|false", paragraph)
    for fact in ["71 of 371 articles", "12 genes", "21 links", "50 ", "1 gene was tentative"]:
        assert fact in paragraph
    assert not re.search("no date|grain|PMIDs|linked to it", paragraph)
    command = page.find("#command").text
    assert """--topic 'colon OR "</script>=cmd()"'""" in command
    assert command in paragraph


@pytest.fixture(scope="module")
def curated(coterie, tmp_path_factory):
    folder = make_curated_index(tmp_path_factory.mktemp("curated")).parent
    write_rows(folder / "pmids.txt", [(pmid,) for pmid in range(1, 13)])
    options = ["--pmids", "pmids.txt", "--grain", 2, "--runs", 1, "--min-year", 1995]
    coterie("communities", "--index", "index", *options, "-o", "out", cwd=folder)
    return folder / "out/report.html"


@in_one_browser
def test_the_methods_tell_of_undated_articles_sources_and_options(page, curated):
    page.open(f"{curated.as_uri()}#view=methods")
    prose = page.find("#paragraph").text.partition("The command was")[0]
    for fact in [
        "dated before 1995",
        "6 had no date and were kept",
        "chosen with a list of PMIDs",
        "found automatically in its title and abstract",
        "that gene2pubmed linked to it",
        "The grain was 2",
    ]:
        assert fact in prose


def test_a_curated_link_is_not_passed_off_as_a_mention(page, curated):
    page.open(f"{curated.as_uri()}#g=RPL5&h=MDM2")
    page.find("#evidence.open")
    note = "Linked to RPL5 by gene2pubmed; no name of it was found in the title or abstract."
    assert page.texts("#evidence .linked") == [note] * 3
    assert page.texts("#evidence blockquote mark") == ["MDM2"] * 3
    page.run("location.hash = 'g=TP53&h=MDM2'")
    page.find("#evidence h2", "TP53")
    assert page.all("#evidence blockquote") and not page.all("#evidence .linked")
    assert page.texts("#evidence .orthologue") == [
        "Here TP53 and MDM2 seem to be another species'."
    ]


@in_one_browser
def test_one_run_has_no_agreement(page, curated):
    open_community(page, curated, "MDM2")
    assert not re.search("agreement|Weight|runs", page.find("#view").text)


@in_one_browser
def test_markup_in_a_topic_or_title_stays_text(page, colon):
    open_community(page, colon, "MLH1")
    assert page.driver.title == 'Gene communities: colon OR "</script>=cmd()"'
    assert page.find("#evidence .title", "study").text.endswith(AWKWARD)
    assert not page.all("img")


def test_markup_and_formulas_in_gene_names_stay_text_in_every_file(page, coterie, tmp_path):
    names = [AWKWARD, FORMULA, "__proto__", "]]>"]
    with (tmp_path / "graph.csv").open("w") as file:
        csv.writer(file).writerows([("source", "target"), *itertools.combinations(names, 2)])
    coterie("communities", "--graph", "graph.csv", "-o", "out", cwd=tmp_path)
    open_community(page, tmp_path / "out/report.html", FORMULA)
    assert set(page.texts("#members .symbol")) == set(names)
    assert not page.all("img")
    ET.fromstring(page.download(page.find("button", "Save SVG"), "C1-*.svg"))

    assert set(ET.parse(tmp_path / "out/network.graphml").getroot().itertext()) >= set(names)
    for path in [*(tmp_path / "out").glob("*.tsv"), tmp_path / "out/communities.gmt"]:
        assert not any(cell.startswith("=") for cell in re.split("[\t\n]", path.read_text())), path
    assert f"'{FORMULA}" in {row["gene"] for row in read_table(tmp_path / "out/communities.tsv")}


def test_graphml_names_genes_where_gephi_and_cytoscape_look(coterie, tmp_path):
    names = ["HLA-A", "n0", "node:0", "two words"]
    coterie("communities", "--graph", write_rows(tmp_path / "g.tsv", clique(names)), "-o", tmp_path)
    root = ET.parse(tmp_path / "network.graphml").getroot()
    key = root.find("{*}key[@attr.name='label'][@for='node']").get("id")
    labels = {n.get("id"): n.find(f"*[@key='{key}']").text for n in root.iterfind(".//{*}node")}
    assert sorted(labels.values()) == names
    assert all(re.fullmatch(r"[\w.:-]+", name) for name in labels)
    assert root.find(".//{*}edge[@source='HLA-A'][@target='n0']") is not None


def test_the_policy_stops_scripts_that_are_not_the_pages_own(page, colon, tmp_path):
    changed = tmp_path / "changed.html"
    changed.write_text(colon.read_text().replace("<body>", "<body><script>ran = 1</script>"))
    page.open(changed)
    assert page.run("return window.ran") is None
    assert any(re.search("Content.Security.Policy", problem) for problem in page.problems())


def test_the_fixture_notices_a_request_for_another_file(chromium, tmp_path):
    (tmp_path / "other.css").write_text("")
    (tmp_path / "page.html").write_text('<link rel="stylesheet" href="other.css">')
    chromium.open(tmp_path / "page.html")
    assert chromium.problems() == [f"outside request: {(tmp_path / 'other.css').as_uri()}"]


def test_the_fixture_notices_a_failing_script(page, tmp_path):
    (tmp_path / "page.html").write_text("<script>missing()</script>")
    page.open(tmp_path / "page.html")
    assert ["missing is not defined" in problem for problem in page.problems()] == [True]


@in_one_browser
def test_synthetic_articles_link_nowhere(page, demo_report):
    open_community(page, demo_report, "MLH1")
    assert page.find("#synthetic").is_displayed()
    for selector, heading in [("#members .symbol", ".facts"), ("#members .chip", "h2 mark")]:
        page.find(selector).click()
        page.find(f"#evidence.open {heading}")
        assert "Synthetic article" in page.find("#evidence .source").text
        assert not page.all("a:not([href^='#'])")


@in_one_browser
def test_a_large_network_of_links_cites_pmids_inside_communities_only(page, coterie, tmp_path):
    groups = [range(first, first + 12) for first in range(1, 1000, 12)]
    pairs = [pair for group in groups for pair in itertools.combinations(group, 2)] * 2 + [(1, 13)]
    links = [(9606, gene, pmid) for pmid, pair in enumerate(pairs, 1) for gene in pair]
    write_rows(tmp_path / "links.tsv", [("#tax_id", "GeneID", "PubMed_ID"), *links])
    genes = [(gene, f"G{gene}X") for group in groups for gene in group]
    write_rows(tmp_path / "genes.tsv", [("gene_id", "symbol"), *genes])
    coterie("index", "--genes", "genes.tsv", "--links", "links.tsv", "-o", "index", cwd=tmp_path)
    coterie("communities", "--index", "index", "--runs", 4, "-o", "out", cwd=tmp_path)
    open_community(page, tmp_path / "out/report.html", "G1X")
    neighbour(page, "G1X", "G10X").click()
    page.find("#evidence.open", "no text")
    assert page.texts("#evidence .source") == [f"PMID {9 + 66 * len(groups)}", "PMID 9"]
    assert page.texts("#evidence .linked") == ["Linked to G1X and G10X by links.tsv."] * 2
    neighbour(page, "G1X", "G13X").click()
    page.find("#evidence.open", "only for links inside a community; network.tsv")
    assert not page.all("#evidence .articles li")


def test_the_report_does_not_depend_on_the_threads(coterie, colon, tmp_path):
    reports = []
    for threads in (1, 3):
        out = tmp_path / str(threads)
        coterie(
            "communities", "--index", colon.parent.parent / "index", "--threads", threads, "-o", out
        )
        reports.append(embedded(out / "report.html"))
        del reports[-1]["result"]["job"]["command"]
    assert reports[0] == reports[1]


@pytest.mark.slow
def test_when_text_runs_out_every_link_keeps_its_best_sentence(chromium, coterie, tmp_path):
    groups = [[f"ZQX{group}A{i}" for i in range(6)] for group in range(60)]
    pairs = [pair for group in groups for pair in clique(group)] * 5
    filler = "the tissue of patients " * 38
    articles = [
        (pmid, f"Study {pmid} of {filler}", f"Gene {a} bound {b} in {pmid} and {filler}.")
        for pmid, (a, b) in enumerate(pairs, 1)
    ]
    write_rows(tmp_path / "articles.tsv", [("pmid", "title", "abstract"), *articles])
    write_rows(tmp_path / "genes.tsv", [("gene_id", "symbol"), *enumerate(sum(groups, []), 1)])
    coterie("run", "--genes", "genes.tsv", "--runs", 2, "-o", "out", "articles.tsv", cwd=tmp_path)
    evidence = embedded(tmp_path / "out/report.html")["evidence"]
    assert evidence["cutShort"]
    assert len(evidence["citations"]) == 60 * (6 + 15)
    assert all(len(cited) == 2 + 5 and len(cited[2]) == 3 for cited in evidence["citations"])
    assert (tmp_path / "out/report.html").stat().st_size < 5.5e6
    chromium.open(f"{(tmp_path / 'out/report.html').as_uri()}#g=ZQX59A5&h=ZQX59A4")
    assert chromium.find("#evidence li:last-child .matched").text == "matched ZQX59A5 ZQX59A4"


@pytest.mark.slow
def test_a_huge_network_points_to_the_table_for_outside_neighbours(chromium, coterie, tmp_path):
    page = chromium
    edges = [pair for g in range(102) for pair in clique([f"G{g}x{i}" for i in range(100)])]
    graph = write_rows(tmp_path / "graph.tsv", [*edges, ("G0x0", "G1x0")])
    coterie("communities", "--graph", graph, "--method", "leiden", "--runs", 1, "-o", tmp_path)
    page.open(tmp_path / "report.html")
    page.find("#search").send_keys("G0x0", Keys.ENTER)
    page.find("#evidence.open", "network.tsv lists 1 more neighbour")
    assert len(page.all("figure > svg .gene")) == 100


def test_a_line_opens_on_a_click_but_not_on_a_drag(page, colon):
    open_community(page, colon, "MLH1")
    ActionChains(page.driver).drag_and_drop_by_offset(page.find("svg .gene"), 15, 0).perform()
    page.find("button", "+").click()
    before = page.find("figure > svg > g").get_attribute("transform")
    ActionChains(page.driver).drag_and_drop_by_offset(page.find("figure > svg"), 20, 10).perform()
    assert page.find("figure > svg > g").get_attribute("transform") != before
    assert not page.all("#evidence.open")
    page.find("button", "Fit").click()
    ActionChains(page.driver).click(page.find("svg .link", "MLH1 – PMS2")).perform()
    page.find("#evidence.open h2", "MLH1 and PMS2")
