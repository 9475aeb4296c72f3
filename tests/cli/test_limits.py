"""Each stated limit of `index`, `tag` and `search`, just under it and well past it, and inputs that
could take more than their share. The caps on memory and CPU time are the assertion of growth."""

import gzip
import random
import re
import resource

import pytest
from caps import MIB, capped
from indexes import Workspace, article

pytestmark = pytest.mark.slow  # sanitized builds cannot run under a cap on their address space


@pytest.fixture
def work(tmp_path):
    return Workspace(tmp_path)


def packed(head, unit, mebibytes, tail=""):
    """A small gzip file of `unit` repeated to that size, less a little, between head and tail."""
    member = gzip.compress((unit * ((MIB - 64) // len(unit))).encode())
    return gzip.compress(head.encode()) + member * mebibytes + gzip.compress(tail.encode())


def save(work, content):
    path = work.folder / "input"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def document(markup, declarations="", before=""):
    """One article, whose abstract is this markup."""
    prologue = f"<!DOCTYPE PubmedArticleSet [{declarations}]>" if declarations else ""
    record = article(1, "Found", "@").replace("@", markup)
    return f"{prologue}<PubmedArticleSet>{before}{record}</PubmedArticleSet>"


def record_of(opening, unit, closing, mebibytes):
    head, tail = document("").split("</MedlineCitation>")
    return packed(head + opening, unit, mebibytes, closing + "</MedlineCitation>" + tail)


def nested(depth):
    inline = depth - 6  # AbstractText is the sixth element from the root
    return document("<i>" * inline + "</i>" * inline)


def expanding(padding, expansion):
    """Both in MiB. Expat measures expansion against all that it has read."""
    entity = f'<!ENTITY e "{"a" * MIB}">'
    return document("&e;" * expansion, entity, before=" " * padding * MIB)


def declaring(count):
    attributes = "".join(f' a{i} CDATA "x"' for i in range(count))
    return document("<i/>" * 100_000, f"<!ATTLIST i{attributes}>")


def repeated(unit):
    return document(unit * (4 * MIB // len(unit.encode())))


def with_headings(count):
    record = article(1, "Found", headings=[(f"D{i}", f"Heading {i}") for i in range(count)])
    return f"<PubmedArticleSet>{record}</PubmedArticleSet>"


LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(12))
MEDLINE, TABLE = "PMID- 1\nTI  - Found\n", "pmid,title,note\n1,Found,"
LONG_RECORD = "longer than 64 MiB"

# What the file holds, and the refusal that it draws, if any.
ARTICLES = {
    "XML record under": (lambda: record_of("<a>", "x", "</a>", 64), None),
    "XML record under, by expat": (lambda: record_of("<!--", "x", "-->", 64), None),
    "XML record just past": (lambda: record_of("<a>", "x", "</a>", 65), LONG_RECORD),
    "endless element": (lambda: record_of("<a>", "<b/>", "</a>", 8000), LONG_RECORD),
    "endless attribute": (lambda: record_of('<a b="', "x", '"/>', 8000), LONG_RECORD),
    "endless comment": (lambda: record_of("<!--", "x", "-->", 8000), LONG_RECORD),
    "endless blanks": (lambda: packed("<PubmedArticleSet>", " \n", 8000), LONG_RECORD),
    "endless deletion": (
        lambda: packed("<PubmedArticleSet><DeleteCitation>", f"<PMID>{7:09}</PMID>", 8000),
        LONG_RECORD,
    ),
    "MEDLINE record under": (lambda: packed(MEDLINE, f"AD  - {'x' * 80}\n", 64), None),
    "endless MEDLINE record": (lambda: packed(MEDLINE, f"AD  - {'x' * 80}\n", 8000), LONG_RECORD),
    "endless MEDLINE field": (lambda: packed(MEDLINE, f"      {'x' * 80}\n", 8000), LONG_RECORD),
    "line under": (lambda: packed(MEDLINE + "AD  - ", "x", 16), None),
    "endless line": (lambda: packed("1|t|", "x", 8000), "longer than 16 MiB"),
    "row under": (lambda: packed(TABLE, "x", 16), None),
    "endless row": (lambda: packed(TABLE + '"', "x\n", 8000), "16 MiB"),
    "nesting under": (lambda: nested(256), None),
    "nesting just past": (lambda: nested(257), "deeper than 256"),
    "endless nesting": (lambda: record_of("", "<a>", "", 8000), "deeper than 256"),
    "expansion under": (lambda: expanding(4, 12), None),
    "expansion past": (lambda: expanding(20, 2000), "amplification"),
    "nested entities": (lambda: document("&e12;", LAUGHS), "amplification"),
    "declared attributes under": (lambda: declaring(1000), None),
    "declared attributes past": (lambda: declaring(50_000), "more than 1000 attributes"),
    "PMID past": (lambda: "pmid,title\n4294967295,Found\n", "not a PMID"),
    "one word": (lambda: repeated("a"), None),
    "brackets": (lambda: repeated("((a))"), None),
    "one gene": (lambda: repeated("TP53 "), None),
    "one definition": (lambda: repeated("adenomatous polyposis coli (APC) "), None),
    "hyphens in a name": (lambda: document("COX" + "-" * 4 * MIB + "2/3"), None),
    "abstract parts": (lambda: document("APC</AbstractText><AbstractText>" * 100_000), None),
    "headings": (lambda: with_headings(100_000), None),
}


@pytest.mark.parametrize("name", ARTICLES)
def test_articles(work, name):
    make, refusal = ARTICLES[name]
    done = capped(work.index, save(work, make()), status=1 if refusal else 0)
    if refusal:
        assert refusal in done.stderr
    else:
        assert work.pmids("found") == [1]


DESCRIPTOR = "<DescriptorRecord><DescriptorName><String>Colon</String></DescriptorName>"
MESH, MESH_END = "<DescriptorRecordSet>" + DESCRIPTOR, "</DescriptorRecord></DescriptorRecordSet>"

MESH_FILES = {
    "record under": (lambda: packed(MESH, " ", 7, MESH_END), None),
    "many records": (lambda: packed(MESH, "</DescriptorRecord>" + DESCRIPTOR, 10, MESH_END), None),
    "endless comment": (lambda: packed(MESH + "<!--", "x", 8000), "longer than 8 MiB"),
    "endless nesting": (lambda: packed(MESH, "<a>", 8000), "nested too deeply"),
    "entities": (lambda: f"<!DOCTYPE a [{LAUGHS}]>{MESH}&e12;{MESH_END}", "a DTD of its own"),
}


@pytest.mark.parametrize("name", MESH_FILES)
def test_mesh_files(work, name):
    make, refusal = MESH_FILES[name]
    articles = work.xml("a.xml", article(1, "Found", headings=[("", "Colon")]))
    done = capped(work.index, "--mesh", save(work, make()), articles, status=1 if refusal else 0)
    if refusal:
        assert refusal in done.stderr
    else:
        assert work.pmids("colon[mh]") == [1]


QUERIES = {
    "terms under": (lambda: " OR ".join(["a*"] * 10_000), None),
    "terms past": (lambda: "a " * 1_000_000, "at most 10000 terms"),
    "long words": (lambda: ("a" * 1500 + " ") * 9_999 + "OR a", None),
    "depth under": (lambda: "a OR a (" * 100 + "a OR a a" + ")" * 100, None),
    "depth past": (lambda: "(" * 1_000_000, "at most 100 deep"),
    "phrases under": (lambda: " OR ".join([f'"{"a* " * 64}"'] * 10_000), None),
    "phrase just past": (lambda: "a " * 65 + "[ti]", "at most 64 words"),
    "phrase past": (lambda: f'b "{"a " * 1_000_000}"', "at most 64 words"),
}


@pytest.mark.parametrize("name", QUERIES)
def test_queries(work, name):
    make, refusal = QUERIES[name]
    work.index(work.xml("a.xml", article(1, "a " * 64), article(2, "Other")))
    # The system passes no argument of this size.
    config = work.save("query.ini", f"topic = {make()}\n")
    done = capped(work.search, "--config", config, status=2 if refusal else 0)
    assert refusal in done.stderr if refusal else done.stdout == "1\n"


def test_an_alias_of_100000_genes(coterie, work):
    rows = "".join(f"{i}\tGX{i}\tSHARED1\n" for i in range(1, 100_001))
    genes = work.save("many.tsv", f"gene_id\tsymbol\taliases\n{rows}100001\tSHARED1\n")
    text = "".join(f"{pmid}\tSHARED1 expression\n" for pmid in range(1, 50_001))
    done = capped(coterie, "tag", "--genes", genes, work.save("a.tsv", f"pmid\ttitle\n{text}"))
    assert [line.split("\t")[1] for line in done.stdout.splitlines()[1:]] == ["100001"] * 50_000


def test_endless_gene_rows(work):
    work.genes = save(work, packed("gene_id\tsymbol\n", "1\tAPC\n", 8000))
    done = capped(work.index, work.xml("a.xml", article(1, "Found")), status=1)
    assert "more than 2000000 genes" in done.stderr


def test_more_files_than_may_be_open(work):
    def few_descriptors():
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))

    for pmid in range(1, 1001):
        path = work.xml(f"single/{pmid}.xml", article(pmid, "Found"))
    work.index("--threads", 2, path.parent, preexec_fn=few_descriptors)
    assert "Read" not in capped(work.update, path.parent.rename(work.folder / "moved")).stderr
    assert work.pmids("found") == list(range(1, 1001))


def test_a_reader_does_not_keep_the_whole_index_in_memory(work):
    draw = random.Random(1)
    words = [f"word{i}" for i in range(20_000)]
    texts = [" ".join(draw.choices(words, k=300)) for _ in range(1000)]
    for part in range(60):
        rows = "".join(f"{1000 * part + i + 1}\t{text}\n" for i, text in enumerate(texts))
        path = work.save(f"parts/{part}.tsv", f"pmid\tabstract\n{rows}")

    def peak_megabytes(*arguments):
        return int(re.search(r"peak memory (\d+) MB", capped(work.search, *arguments).stderr)[1])

    work.index(path)
    of_one_part = peak_megabytes("--titles", "word*")
    work.index(path.parent)
    stored_megabytes = sum(file.stat().st_size for file in work.files("segments/*")) / MIB
    assert peak_megabytes("--titles", "word*") - of_one_part < stored_megabytes / 4


@pytest.mark.parametrize(
    ("head", "unit"),
    [
        ("pmid\ttitle\n", " " * 63 + "\n"),
        ("<PubmedArticleSet>", "<DeleteCitation></DeleteCitation>\n"),
        ("PMID- 1\nTI  - A title\nSO  - Gut\n", " " * 63 + "\n"),
    ],
    ids=["table", "xml", "medline"],
)
def test_ten_gigabytes_of_packed_padding_are_refused(coterie, work, head, unit):
    path = save(work, packed(head, unit, 10_000))
    done = capped(coterie, "tag", "--genes", work.genes, path, status=1)
    assert f"{path}: its first" in done.stderr and "inflate more than 300 times" in done.stderr


def test_padding_below_the_limit_on_inflation_is_read(coterie, work):
    path = save(work, packed("A\tB\n", " " * 1023 + "\n", 120, "B\tC\n"))
    assert capped(coterie, "betweenness", path).stdout.splitlines()[1:] == ["A\tB\t2", "B\tC\t2"]
