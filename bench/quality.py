"""How good the default communities are: beside tuned Leiden, on known groups, and step by step."""

import argparse
import random
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import igraph
from harness import BUILD, COTERIE, DATA, ROOT, measure, print_table, score
from literature import UNIVERSES, index_of

# A graph file or a result, and the file of the genes that it is scored on.
Source = tuple[Path, Path]

GENE_SETS = (DATA / "gene-sets/reactome.gmt", DATA / "gene-sets/go_bp.gmt")
GIVEN = ("alzheimer", "colorectal", "genome", "genome-2002")
# Each topic is the part of the genome graph around a few well-known genes. None of these graphs
# had a part in choosing the method's constants.
HELD_OUT_TOPICS = {
    "lipids": "APOB LDLR PCSK9 APOA1 LPL",
    "leukaemia": "ABL1 FLT3 RUNX1 KMT2A NPM1",
    "arthritis": "TNF HLA-DRB1 PTPN22 IL17A",
    "schizophrenia": "DRD2 COMT DISC1 NRG1 BDNF",
    "prostate": "AR PTEN ERG KLK3",
    "thrombosis": "F2 F5 VWF SERPINE1",
}
# Leiden's resolution is the vertex count over each of these; the best score counts.
LEIDEN_SCALES = (30, 45, 60, 80, 120, 200, 350)
SIDE_FIGURES = ("communities", "largest", "covered", "in_five_or_more", "memberships_per_gene")
ABLATIONS = {
    "the default": (),
    "without crossing communities": ("crossing",),
    "without guests": ("guests",),
    "without shared neighbours": ("detours=0",),
    "without betweenness": ("betweenness",),
    "without the polish": ("polish",),
    "betweenness runs and co-assignment alone": ("polish", "crossing", "guests"),
    "betweenness runs and master list alone": ("polish", "crossing", "guests", "co-assignment"),
}


def read_rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text().splitlines()]


def write_rows(path: Path, rows: Sequence[Sequence[str]]) -> Path:
    path.write_text("".join("\t".join(row) + "\n" for row in rows))
    return path


def gene_graph(name: str, work: Path) -> Path:
    if name not in HELD_OUT_TOPICS:
        return DATA / f"gene-graphs/{name}.tsv"
    seeds = set(HELD_OUT_TOPICS[name].split())
    edges = read_rows(DATA / "gene-graphs/genome.tsv")
    genes = {gene for edge in edges if seeds.intersection(edge[:2]) for gene in edge[:2]}
    return write_rows(work / f"{name}.tsv", [e for e in edges if genes.issuperset(e[:2])])


def find_communities(graph: Path, output: Path, *options: object) -> Path:
    measure(COTERIE, "communities", "--graph", graph, "-o", output, *options)
    return output


def best_leiden_score(path: Path, work: Path, scales: Sequence[int]) -> float:
    """Leiden on w / sqrt(s s), with the resolution chosen by looking at the gene sets."""
    graph = igraph.Graph.TupleList(((a, b, float(w)) for a, b, w in read_rows(path)), weights=True)
    totals, names = graph.strength(weights="weight"), graph.vs["name"]
    strengths = [e["weight"] / (totals[e.source] * totals[e.target]) ** 0.5 for e in graph.es]
    scores = []
    for scale in scales:
        random.seed(scale)
        groups = graph.community_leiden("modularity", strengths, graph.vcount() / scale)
        rows = [[str(i), "", *(names[v] for v in group)] for i, group in enumerate(groups)]
        found = write_rows(work / "leiden.gmt", rows)
        scores.append(score("communities", path, found, *GENE_SETS)["score"])
    return max(scores)


def compare(names: Sequence[str], work: Path, scales: Sequence[int]) -> Iterator[list[object]]:
    for name in names:
        graph = gene_graph(name, work)
        first = find_communities(graph, work / f"{name}-1") / "communities.gmt"
        second = find_communities(graph, work / f"{name}-2", "--seed", 2) / "communities.gmt"
        figures = score("communities", graph, first, *GENE_SETS)
        yield [
            f"{name} (held out)" if name in HELD_OUT_TOPICS else name,
            f"{figures['score']:.3f}",
            f"{best_leiden_score(graph, work, scales):.3f}",
            f"{score('stability', first, second)['stability']:.3f}",
            *(figures[figure] for figure in SIDE_FIGURES),
        ]


def adjusted_rand_index(name: str, output: Path, *options: object) -> str:
    """Of each vertex's strongest community against its known group."""
    find_communities(DATA / f"graphs/{name}.tsv", output, *options)
    header, *rows = read_rows(output / "communities.tsv")
    weights: dict[str, dict[str, int]] = defaultdict(dict)
    for row in (dict(zip(header, row, strict=True)) for row in rows):
        weights[row["gene"]][row["community"]] = int(row["weight"])
    homes = [[gene, max(own, key=own.__getitem__)] for gene, own in weights.items()]
    clusters = write_rows(output / "homes.tsv", [["id", "cluster"], *homes])
    return f"{score('clusters', DATA / f'graphs/{name}.labels.tsv', clusters)['ari']:.3f}"


def known_groups(work: Path) -> Iterator[list[object]]:
    for name in ("football", "email-Eu-core", "karate", "dolphins"):
        yield [
            name,
            adjusted_rand_index(name, work / f"{name}-default"),
            adjusted_rand_index(name, work / f"{name}-coarse", "--grain", 4),
            adjusted_rand_index(name, work / f"{name}-leiden", "--method", "leiden"),
        ]


def ablation_score(source: Path, genes: Path, found: Path, *arguments: object) -> float:
    measure(BUILD / "bench/ablation", source, *arguments, output=found)
    return score("communities", genes, found, *GENE_SETS)["score"]


def ablate(sources: Sequence[Source], work: Path, runs: int) -> Iterator[list[object]]:
    found = [work / "first.gmt", work / "second.gmt"]
    variants = [(label, runs, steps) for label, steps in ABLATIONS.items()] + [("one run", 1, ())]
    for label, run_count, steps in variants:
        row: list[object] = [label]
        for source in sources:
            quality = ablation_score(*source, found[0], run_count, 1, *steps)
            measure(BUILD / "bench/ablation", source[0], run_count, 2, *steps, output=found[1])
            row.append(f"{quality:.3f} / {score('stability', *found)['stability']:.2f}")
        yield row


def vary_constants(sources: Sequence[Source], work: Path) -> Iterator[list[object]]:
    """The change in score, in thousandths, with each constant at two thirds and at three halves."""
    tuning = (ROOT / "src/community/tuning.h").read_text()
    usual = [ablation_score(*source, work / "varied.gmt", 10, 1) for source in sources]
    for name, value in re.findall(r"X\((\w+), ([\d.]+)\)", tuning):
        row: list[object] = [name, value]
        for source, base in zip(sources, usual, strict=True):
            settings = (f"{name}={float(value) * factor}" for factor in (2 / 3, 3 / 2))
            scores = (ablation_score(*source, work / "varied.gmt", 10, 1, s) for s in settings)
            row.append(" / ".join(f"{1000 * (varied - base):+.0f}" for varied in scores))
        yield row


def literature_sources(work: Path) -> dict[str, Source]:
    sources = {}
    for name, universe in UNIVERSES.items():
        index = index_of(name, work)
        measure(COTERIE, "communities", "--index", index, "--runs", 1, "-o", work / name)
        sources[name] = (work / name, universe)
    return sources


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one small graph and fewer settings")
    quick = parser.parse_args().quick
    compared = GIVEN[:1] if quick else (*GIVEN, *HELD_OUT_TOPICS)
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        print_table(
            ["graph", "score", "tuned Leiden", "stability", *SIDE_FIGURES],
            compare(compared, work, LEIDEN_SCALES[2:5] if quick else LEIDEN_SCALES),
        )
        print_table(["ARI", "default", "--grain 4", "--method leiden"], known_groups(work))
        sources = {} if quick else literature_sources(work)
        for name in GIVEN[:1] if quick else ("leukaemia", "schizophrenia"):
            sources[name] = (graph := gene_graph(name, work), graph)
        varied = list(sources.values())
        print_table(["score / stability", *sources], ablate(varied, work, 10 if quick else 50))
        print_table(["constant", "value", *sources], vary_constants(varied, work))


if __name__ == "__main__":
    main()
