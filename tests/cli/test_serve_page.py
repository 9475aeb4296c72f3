"""The page of `serve`, in a browser."""

import re

import pytest
from browser import PHONE, in_one_browser
from conftest import parse_table
from selenium.webdriver.common.keys import Keys
from serving import serving
from themed_corpus import (
    AWKWARD,
    AWKWARD_TITLE,
    METHODS,
    make_articles,
    make_curated_index,
    make_index,
    make_tangled_index,
)

pytest_plugins = ["browser"]
pytestmark = pytest.mark.slow

TOPIC = "a0w OR b0w"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(make_index(tmp_path_factory.mktemp("serve"), make_articles())) as started:
        yield started


@pytest.fixture(scope="module")
def tangled(tmp_path_factory):
    return make_tangled_index(tmp_path_factory.mktemp("tangled"), 30_000)


@pytest.fixture(scope="module")
def curated(tmp_path_factory):
    with serving(make_curated_index(tmp_path_factory.mktemp("curated"))) as started:
        yield started


def ask(page, view, text):
    page.find(f"#tab-{view}").click()
    page.type(f"#{view}-view:not([hidden]) input", text, Keys.ENTER)


def hits(page):
    page.find("#hits h2")
    return page.texts("#hits a.symbol")


def wanted_hits(server, **query):
    links = server.request("/api/related", {"gene": "THA1", **query})["links"]
    return [link["target"]["symbol"] for link in links]


def test_hits_and_saved_tables_follow_the_ticks(page, server):
    page.open(server.url)
    ask(page, "related", "alpha7x")
    assert page.find("#kernels label", "=cmd()").text == AWKWARD_TITLE
    assert [box.get_attribute("id") for box in page.all("#kernels input:not(:checked)")] == [
        f"kernel-{METHODS}"
    ]
    assert hits(page) == wanted_hits(server)[:10]
    page.find("#tick-none").click()
    assert page.texts("#hits") == [""]
    page.find(f"#kernel-{AWKWARD}").send_keys(Keys.SPACE)
    hits(page)
    links = server.request("/api/related", {"gene": "THA1", "kernels": [AWKWARD]})["links"]
    scores = [float(score) for score in page.texts("#hits td[data-label=Score]")]
    assert scores == pytest.approx([link["score"] for link in links[:10]], abs=0.001)
    assert AWKWARD_TITLE in page.find("#hits tbody tr").text
    assert page.texts("#hits .badge").count("1 shared kernel") == 1

    page.type("#cutoff", "0.9", Keys.ENTER)
    page.run("arguments[0].remove()", page.find("#hits h2"))  # so that only a new answer counts
    page.type("#related-view input", "alpha7x", Keys.ENTER)
    page.find("#kernel-heading", "THA1: 1 of")
    wanted = wanted_hits(server, kernels=[AWKWARD], cutoff=0.9)
    assert hits(page) == wanted
    saved = page.download(page.find("#hits button", "Save table"), "THA1-related.tsv")
    assert [row["symbol"].lstrip("'") for row in parse_table(saved)] == wanted


def test_reload_back_and_forward_keep_the_question(page, server):
    def state():
        page.find("#network figure")
        script = "return [...document.querySelectorAll('input:checked')].map((e) => e.id || e.name)"
        return page.run(script), hits(page)

    page.open(f"{server.url}#view=related&gene=THA1")
    page.find("#tick-none").click()
    page.find(f"#kernel-{AWKWARD}").click()
    page.find("[name=without_shared]").click()
    hits(page)
    page.find("#expand").click()
    before = state()
    assert before[0] == [f"kernel-{AWKWARD}", "without_shared"]
    page.driver.refresh()
    assert state() == before

    link = page.find("#network tbody tr:last-child a.symbol:last-child")
    symbol = link.text
    page.run("arguments[0].scrollIntoView()", link)
    offset = page.run("return scrollY")
    link.click()
    page.find("#hits h2", f"related to {symbol}")
    page.driver.back()
    assert state() == before
    page.wait(lambda: abs(page.run("return scrollY") - offset) < 2)
    page.driver.forward()
    page.find("#hits h2", f"related to {symbol}")
    assert not page.find("[name=never_mentioned]").is_selected()


def test_failures_speak_of_the_page_and_offer_links(page, server):
    page.open(server.url, PHONE)
    ask(page, "communities", "é AND b0w[xx] OR c0w")
    before, marked = page.run(
        "return [arguments[0].previousSibling.textContent, arguments[0].textContent]",
        page.find("#communities pre mark"),
    )
    assert (before + marked).startswith("é AND b0w[") and len(before) < len("é AND b0w[xx]")
    ask(page, "communities", "Colon[mh]")
    assert "--" not in page.find("#communities .notice", "narrower").text
    assert all("status of 400" in problem for problem in page.problems())

    ask(page, "related", "twin9")
    page.find("#gene-answer", "names 2 genes")
    assert page.texts(".choices li") == ["THA1 factor 100", "THB1 factor 105"]
    ask(page, "related", "HUB2")
    page.find(".choices a", "HUB1").click()
    page.find("#hits h2", "related to HUB1")
    page.find("#expand").click()
    page.find("#network figure")
    assert not page.scrolls_sideways()


def test_a_topic_accounts_for_its_articles_and_leads_to_the_report(page, server):
    topic = f'{TOPIC} OR "</script> =cmd()" OR absent9w'
    page.open(server.url)
    ask(page, "communities", topic)
    assert page.find("#communities h2").text == topic
    assert "THB2" in page.find("#communities tbody").text
    assert page.find("#communities .notice", "absent9w")
    matches, *_, linking = re.findall(r"\d[\d,]*", page.find("#account").text)
    words = [{*f"{a.title} {a.abstract}".split()} for a in make_articles()]
    assert matches == str(sum(bool(held & {"a0w", "b0w", "</script><b>'x'"}) for held in words))
    assert topic in page.download(
        page.find("button", "Save the"), "a0w-OR-b0w-*-report.html"
    ).replace("&#60;", "<")
    page.open(page.find("a.report").get_attribute("href"))
    assert page.find(".facts div", "Articles behind the links").text.split()[-1] == linking


def test_a_pasted_table_is_accounted_for(page, server):
    page.open(f"{server.url}#view=communities")
    page.type("#communities-view textarea", "gene,logFC\nTHA1,2\nTHA2,1\nTHA3,1\nHUB11,1\n<b>x,1")
    page.find("#communities-view button", "Find").click()
    assert "Unknown: HUB11 (perhaps HUB1, factor 140), <b>x" in page.find("#list-account").text
    assert "THA2" in page.find("#communities tbody").text
    assert "\tlogFC\n" in page.download(page.find("button", "Save the rows"), "gene_list.tsv")


def test_a_long_topic_shows_progress_lets_others_pass_and_can_be_cancelled(page, tangled):
    with serving(tangled, "--topics-only", "--threads", "1") as busy:
        page.open(f"{busy.url}#view=communities&topic=z0w&select=all")
        page.find("#communities .working", "Partitioning")
        ask(page, "related", "G7Y")
        page.find(".choices a", "G7X")
        page.find("#tab-communities").click()
        page.find("#communities-view:not([hidden]) .working button", "Cancel").click()
        page.find("#communities .notice", "Cancelled")
        assert page.close() == []


def test_a_topics_genes_lead_to_their_evidence(page, curated):
    page.open(curated.url, PHONE)
    page.press("ribosome", Keys.ENTER)
    assert "Linked to RPL5 by gene2pubmed" in page.find("#genes tr", "RPL5").text
    saved = page.download(page.find("#genes button", "Save table"), "ribosome-genes.tsv")
    assert page.texts("#genes .symbol") == [row["symbol"] for row in parse_table(saved)]
    assert not page.scrolls_sideways()
    page.find("#genes .symbol", "MDM2").click()
    page.find("#evidence h2", "MDM2 in ribosome")
    assert page.texts("#evidence blockquote mark") == ["MDM2"] * 3
    page.find("#evidence a", "6 articles outside the topic").click()
    page.find("#evidence .facts", "name MDM29")

    page.type("#evidence-view [name=gene]", "tp53", Keys.TAB, "rpl5", Keys.ENTER)
    assert page.find("#none").text == "No article in the index names both."
    page.find("[aria-label=Go-betweens] td:last-child a").click()
    page.find("#evidence h2", "RPL5 and MDM2")
    assert page.texts("#evidence .facts div") == [
        "Articles that name both0",
        "Only linked by gene2pubmed3",
    ]


def test_without_text_nothing_is_said_of_names(chromium, tmp_path):
    with serving(make_index(tmp_path, make_articles(), with_text=False)) as bare:
        chromium.open(f"{bare.url}#view=evidence&gene=THA1&other=TECH1")
        chromium.find("#evidence .linked", "Linked to THA1 and TECH1 by links.tsv.")
        assert "name" not in "".join(chromium.texts("#evidence :is(.facts, .linked)"))
        chromium.run("location.hash = 'view=evidence&gene=THA1&other=THB1'")
        assert chromium.find("#none").text == "No article in the index is linked to both."
        assert chromium.close() == []


def test_a_save_outlasts_the_next_question(page, server):
    page.open(f"{server.url}#view=communities&topic=c0w")
    button = page.find("button", "Save the report")
    page.run("arguments[0].addEventListener('click', () => (location.hash += '+OR+d0w'))", button)
    assert "<title>Gene communities: c0w<" in page.download(button, "c0w-report.html")
    page.find("#communities h2", "c0w OR d0w")


@in_one_browser
def test_two_topics_are_compared(page, server):
    page.open(f"{server.url}#view=genes&topic=a0w&against=b0w")
    for topic, theme in [("a0w", "THA"), ("b0w", "THB")]:
        page.find("#genes h3", f"Typical of {topic}")
        typical = page.texts(f"[aria-label='Typical of {topic}'] .symbol")
        assert typical and all(symbol.startswith(theme) for symbol in typical)
