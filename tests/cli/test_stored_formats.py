"""Files that earlier releases stored must open, whole.

Each archive in tests/fixtures holds an index of 200 demo articles with its `related` scores, a
result of `communities` and one of `cocluster`, and tables of what that release read from them.
Never regenerate one: when a format's version rises, add another.
"""

import random
import shutil
import tarfile

import pytest
from conftest import ROOT, parse_table, read_table
from sample_inputs import write_rows


@pytest.fixture(
    params=sorted(ROOT.glob("tests/fixtures/format-*.tar.xz")), ids=lambda path: path.name
)
def stored(request, tmp_path):
    with tarfile.open(request.param) as archive:
        archive.extractall(tmp_path)
    return tmp_path


def columns(rows, *names):
    return [[row[name] for name in names] for row in rows]


def test_the_index_gives_its_text_tags_and_scores(coterie, stored):
    def ask(command, *arguments):
        return parse_table(coterie(command, "--index", stored / "index", *arguments).stdout)

    assert ask("search", "--titles", "colorectal AND cancer") == read_table(stored / "search.tsv")
    assert ask("info", "--spellings") == read_table(stored / "spellings.tsv")
    expected = columns(read_table(stored / "related.tsv"), "symbol", "score")
    assert expected and columns(ask("related", "MLH1"), "symbol", "score") == expected
    rebuilt = ask("related", "--build", "MLH1")
    assert rebuilt[0]["symbol"] in [symbol for symbol, _ in expected[:5]]


def test_the_index_takes_an_update(coterie, stored):
    update = write_rows(stored / "new.tsv", [("pmid", "title"), (7, "Zebras lack the MLH1 gene.")])
    coterie("index", "-o", stored / "index", update)
    assert coterie("search", "--index", stored / "index", "zebras AND MLH1[gene]").stdout == "7\n"
    assert coterie("search", "--index", stored / "index", "--count", "colorectal").stdout != "0\n"


def test_the_communities_result_gives_its_whole_network(coterie, stored):
    graph = write_rows(stored / "other.tsv", [("x", "y")])
    coterie("communities", "--graph", graph, "-o", stored / "other")
    changes = parse_table(coterie("diff", stored / "communities", stored / "other").stdout)
    edges = read_table(stored / "communities/network.tsv")
    assert [(row["genes"], row["pmids"]) for row in changes if row["change"] == "edge_removed"] == [
        (f"{row['source']},{row['target']}", row["pmids"]) for row in edges
    ]


def test_the_cocluster_result_can_be_descended_into(coterie, stored):
    within = ["--within", stored / "cocluster", "--cluster", "C1"]
    coterie("cocluster", "--index", stored / "index", *within, "-k", 2, "-o", stored / "inner")
    outer = {r["id"] for r in read_table(stored / "cocluster/items.tsv") if r["cluster"] == "C1"}
    assert {r["id"] for r in read_table(stored / "inner/items.tsv") if r["cluster"]} == outer


@pytest.mark.parametrize("kind", ["communities", "shard", "cocluster", "related"])
def test_one_flipped_bit_is_refused_or_harmless(coterie, demo, tmp_path, kind):
    """Half of the bits are among the strings, which HDF5 itself leaves unchecked."""
    index = shutil.copytree(demo / "index", tmp_path / "index")
    made, out = tmp_path / "made", tmp_path / "out"
    communities = ["communities", "--index", index, "--runs", 2, "-o", made]
    cocluster = ["cocluster", "--index", index, "--topic", "colorectal", "-k", 2, "-o"]
    make, read, name = {
        "communities": (communities, ["diff", made, made], "made/result.h5"),
        "shard": ([*communities, "--shard", "0/1"], ["reduce", "-o", out, made], "made/*.h5"),
        "cocluster": (
            [*cocluster, made],
            [*cocluster, out, "--within", made, "--cluster", "C1"],
            "made/result.h5",
        ),
        "related": (
            ["related", "--index", index, "--build"],
            ["related", "--index", index, "MLH1"],
            "index/related/related.h5",
        ),
    }[kind]
    coterie(*make)
    (file,) = tmp_path.glob(name)
    sound, expected = file.read_bytes(), coterie(*read).stdout
    chance = random.Random(1)
    for _ in range(6):
        in_strings = sound.index(b"GCOL") + chance.randrange(100)
        for place in (in_strings, chance.randrange(len(sound) - 8)):
            damaged = bytearray(sound)
            damaged[place] ^= 1 << chance.randrange(8)
            file.write_bytes(damaged)
            may_go_unread = kind == "related" and place != in_strings
            done = coterie(*read, status=(0, 1) if may_go_unread else 1)
            if done.returncode == 0:
                assert done.stdout == expected
            else:
                assert str(file) in done.stderr and "damaged" in done.stderr


def test_format_1_says_which_fields_it_lacks(coterie, demo, tmp_path):
    with tarfile.open(ROOT / "tests/fixtures/format-1.tar.xz") as archive:
        archive.extractall(tmp_path)
    index = tmp_path / "index"
    coterie("index", "-o", index, write_rows(tmp_path / "new.tsv", [("pmid", "title"), (7, "A")]))
    coterie("index", "-o", index, "--compact")
    for query in ("genetics[sh]", "colon[tw]", "english[la]", "2010/06:2020[dp]"):
        refusal = coterie("search", "--index", index, query, status=2).stderr
        assert "format 1; run 'coterie index' with the article files again" in refusal
    assert "lack the authors' keywords" in coterie("search", "--index", index, "colon").stderr
    coterie("index", "-o", index, "--exact", demo / "articles.xml.gz")
    assert coterie("search", "--index", index, "colon[tw]").stdout
