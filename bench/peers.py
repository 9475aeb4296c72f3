"""Other ways to find communities. Each gets its best setting in hindsight, by the score itself."""

import random
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set

import igraph
from scoring import Link

Groups = list[list[str]]

# Leiden's resolution is the vertex count over each of these.
SCALES = (45, 80, 120, 200, 350)
INFLATIONS = (1.7, 2.0, 2.5)
LINKS_OF_A_GENE = 40


def string_scores(counts: Sequence[Link]) -> list[Link]:
    """STRING's formula for text mining (Franceschini 2013), on counts of shared articles."""
    totals: dict[str, float] = defaultdict(float)
    for a, b, count in counts:
        totals[a] += count
        totals[b] += count
    return [(a, b, count / (totals[a] * totals[b]) ** 0.4) for a, b, count in counts]


def graph_of(links: Sequence[Link], genes: Set[str], thin: bool) -> igraph.Graph:
    """Weighted by w / sqrt(s s). Thinned, it has each gene's strongest links, as coterie's does."""
    kept = [link for link in links if link[0] in genes and link[1] in genes]
    graph = igraph.Graph.TupleList(kept, weights=True)
    if thin:
        weights = graph.es["weight"]
        ranked = (sorted(edges, key=lambda e: -weights[e]) for edges in graph.get_inclist())
        best = {edge for edges in ranked for edge in edges[:LINKS_OF_A_GENE]}
        graph = graph.subgraph_edges(sorted(best))
    totals = graph.strength(weights="weight")
    graph.es["weight"] = [
        weight / (totals[a] * totals[b]) ** 0.5
        for (a, b), weight in zip(graph.get_edgelist(), graph.es["weight"], strict=True)
    ]
    return graph


def named(graph: igraph.Graph, clustering: igraph.VertexClustering) -> Groups:
    names = graph.vs["name"]
    return [[names[v] for v in group] for group in clustering]


def leiden(graph: igraph.Graph) -> Iterator[Groups]:
    for scale in SCALES:
        random.seed(scale)
        yield named(graph, graph.community_leiden("modularity", "weight", graph.vcount() / scale))


def two_leidens(graph: igraph.Graph, memberships: float) -> Iterator[Groups]:
    """One partition, and the densest new groups of another until the memberships are spent."""
    partitions = list(leiden(graph))
    for first, second in ((a, b) for a in partitions[1:-1] for b in partitions if a is not b):
        known = {frozenset(group) for group in first}
        new = [group for group in second if len(group) >= 3 and frozenset(group) not in known]
        new.sort(key=lambda group: -sum(graph.subgraph(group).es["weight"]) / len(group))
        groups, room = list(first), (memberships - 1) * graph.vcount()
        for group in new:
            room -= len(group)
            if room >= 0:
                groups.append(group)
        yield groups


def infomap(graph: igraph.Graph) -> Iterator[Groups]:
    random.seed(1)
    yield named(graph, graph.community_infomap("weight", trials=2))


def mcl(graph: igraph.Graph) -> Iterator[Groups]:
    names = graph.vs["name"]
    text = "".join(f"{names[e.source]}\t{names[e.target]}\t{e['weight']}\n" for e in graph.es)
    for inflation in INFLATIONS:
        command = ["mcl", "-", "--abc", "-I", str(inflation), "-o", "-"]
        done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
        yield [line.split("\t") for line in done.stdout.splitlines()]
