"""The community methods, beside igraph and on graphs whose groups are known."""

import random

import igraph
import pytest
from conftest import read_table
from sample_inputs import clique, groups_of, planted_edges, write_rows
from sklearn.metrics import adjusted_rand_score


def find(coterie, tmp_path, edges, *options):
    graph, output = write_rows(tmp_path / "graph.tsv", edges), tmp_path / "out"
    coterie("communities", "--graph", graph, "-o", output, *options)
    return output


def homes_of(output):
    rows = sorted(read_table(output / "communities.tsv"), key=lambda row: int(row["weight"]))
    return {row["gene"]: row["community"] for row in rows}


def as_set(groups):
    return {frozenset(group) for group in groups}


def test_girvan_newman_agrees_with_igraph(coterie, tmp_path):
    graph = igraph.Graph.Famous("Zachary")
    edges = [(f"v{a}", f"v{b}") for a, b in graph.get_edgelist()]
    expected = graph.community_edge_betweenness(directed=False).as_clustering()
    output = find(coterie, tmp_path, edges, "--method", "girvan-newman")
    assert as_set(groups_of(output)) == as_set([f"v{v}" for v in group] for group in expected)


def test_leiden_reaches_the_best_modularity(coterie, tmp_path):
    graph = igraph.Graph.Famous("Zachary")
    edges = [(f"v{a}", f"v{b}") for a, b in graph.get_edgelist()]
    homes = homes_of(find(coterie, tmp_path, edges, "--method", "leiden"))
    membership = [int(homes[f"v{v}"][1:]) for v in range(graph.vcount())]
    assert graph.modularity(membership) == pytest.approx(0.4198, abs=1e-4)


@pytest.mark.parametrize("weight", ["5e-324", "1e308"])
def test_weights_may_be_of_any_size(coterie, tmp_path, weight):
    edges = [(a, b, weight) for a, b in clique("ABC") + clique("DEF") + [("C", "D")]]
    assert as_set(groups_of(find(coterie, tmp_path, edges))) == as_set(["ABC", "DEF"])


def test_a_ring_of_ties_gives_the_same_tables_in_any_order(coterie, tmp_path):
    ring = [(f"v{i}", f"v{(i + 1) % 12}") for i in range(12)]
    tables = set()
    for threads in (1, 2, 8):
        random.Random(threads).shuffle(ring)
        output = find(coterie, tmp_path, ring, "--threads", threads)
        tables.add((output / "communities.tsv").read_text())
    assert len(tables) == 1
    assert len(groups_of(output)) > 1


def test_a_ring_of_cliques_is_not_merged_in_pairs(coterie, tmp_path):
    """Plain modularity fails here: its resolution limit joins neighbouring cliques."""
    groups = [[f"c{c}x{i}" for i in range(5)] for c in range(40)]
    edges = [pair for group in groups for pair in clique(group)]
    edges += [(groups[c - 1][0], groups[c][1]) for c in range(40)]
    assert as_set(groups_of(find(coterie, tmp_path, edges))) == as_set(groups)


def test_planted_groups_are_found_whatever_their_names(coterie, tmp_path):
    edges = planted_edges(20, 12)
    names = sorted({name for edge in edges for name in edge[:2]})
    alias = dict(zip(names, random.Random(1).sample(names, len(names)), strict=True))
    homes = homes_of(find(coterie, tmp_path, [(alias[a], alias[b], w) for a, b, w in edges]))
    planted = [name.split("x")[0] for name in names]
    assert adjusted_rand_score(planted, [homes[alias[name]] for name in names]) > 0.95


@pytest.mark.parametrize(("name", "least"), [("football", 0.87), ("email-Eu-core", 0.60)])
def test_known_groups_are_recovered(coterie, data, tmp_path, name, least):
    coterie("communities", "--graph", data / f"graphs/{name}.tsv", "-o", tmp_path, "--runs", 20)
    homes = homes_of(tmp_path)
    known = [row for row in read_table(data / f"graphs/{name}.labels.tsv") if row["id"] in homes]
    found = [homes[row["id"]] for row in known]
    assert adjusted_rand_score([row["label"] for row in known], found) >= least
