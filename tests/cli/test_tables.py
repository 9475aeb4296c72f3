"""What the one reader of tables gives to every command."""

import pytest
from conftest import parse_table, read_table
from indexes import GENES
from sample_inputs import write_rows


def as_r_writes(path, header, rows, separator, quote, numbers):
    def line(cells):
        return separator.join(f'"{c}"' if quote and isinstance(c, str) else str(c) for c in cells)

    numbered = [(str(number), *row) for number, row in zip(numbers, rows, strict=False)]
    path.write_text("".join(line(cells) + "\n" for cells in [header, *numbered]))
    return path


WAYS = pytest.mark.parametrize(
    "way",
    [(" ", True, range(1, 99)), (",", True, range(99, 0, -3)), ("\t", False, range(1, 99))],
    ids=["default", "subset", "unquoted"],
)


@WAYS
def test_row_numbers_are_not_taken_for_pmids(coterie, tmp_path, way):
    rows = [(500 + i, "Mutations, again", "The KRAS gene is mutated.") for i in range(12)]
    articles = as_r_writes(tmp_path / "articles.txt", ("pmid", "title", "abstract"), rows, *way)
    (tmp_path / "genes.tsv").write_text(GENES)
    tags = parse_table(coterie("tag", "--genes", tmp_path / "genes.tsv", articles).stdout)
    assert [(int(tag["pmid"]), tag["symbol"]) for tag in tags] == [(r[0], "KRAS") for r in rows]


@WAYS
def test_row_numbers_are_not_taken_for_vertices(coterie, tmp_path, way):
    rows = [(f"a{i:02}", f"a{i + 1:02}", i + 1) for i in range(12)]
    graph = as_r_writes(tmp_path / "graph.txt", ("from", "to", "weight"), rows, *way)
    coterie("communities", "--graph", graph, "--runs", 1, "-o", tmp_path)
    edges = read_table(tmp_path / "network.tsv")
    assert [(edge["source"], edge["target"], int(edge["articles"])) for edge in edges] == rows


def test_a_few_numbers_or_a_closing_separator_are_no_row_numbers(coterie, tmp_path):
    few = write_rows(tmp_path / "few", [("from", "to"), (1, 2, 5), (2, 3, 4), (3, 1, 2)])
    assert "few:2: this row has more" in coterie("betweenness", few, status=1).stderr
    path = write_rows(tmp_path / "path", [("from", "to"), *[(i, i + 1, "") for i in range(1, 20)]])
    assert coterie("betweenness", path).stdout.splitlines()[1] == "1\t2\t19"


def test_a_row_may_hold_sixteen_mebibytes_and_no_more(coterie, tmp_path):
    def with_row_of(size):
        return write_rows(tmp_path / "graph", [("a", "b"), ("b", "c" + " " * (size - 4))])

    assert len(coterie("betweenness", with_row_of(16 << 20)).stdout.splitlines()) == 3
    refused = coterie("betweenness", with_row_of((16 << 20) + 1), status=1)
    assert "graph:2: a row is longer than 16 MiB" in refused.stderr
