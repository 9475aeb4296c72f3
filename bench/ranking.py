"""How well `genes` ranks the curated genes of diseases and pathways, beside two peers."""

import argparse
import csv
import functools
import gzip
import math
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from harness import COTERIE, DATA, ROOT, measure, print_table
from numpy.typing import NDArray
from scoring import score_ranking
from sklearn.linear_model import LogisticRegression

Row = dict[str, str]
GENES = ("genes/hgnc_complete_set.txt.gz", "genes/Homo_sapiens.gene_info.gz")
# Of a gene's articles in the topic, and in the corpus.
PEERS: dict[str, Callable[[int, int], float]] = {
    "Articles": lambda n, _: n,
    "Geneshot": lambda n, total: n * n / total,
    "DISEASES": lambda n, total: n / total**0.4,
}


@dataclass
class Topic:
    known: frozenset[str]
    rows: list[Row]
    cues: NDArray[np.float64]

    def precision(self, order: Iterable[Row]) -> float:
        return score_ranking([row["symbol"] for row in order], self.known)["average_precision"]


def trust_in_names(row: Row) -> float:
    return 1 / math.sqrt(1 + float(row["weight"]) / 5)


@functools.cache
def protein_coding() -> set[str]:
    with gzip.open(DATA / GENES[1], "rt") as info:
        return {line.split("\t")[1] for line in info if "\tprotein-coding\t" in line}


# As in src/network/standing.c.
FEATURES: dict[str, Callable[[Row], float]] = {
    "weight": lambda row: math.log(float(row["weight"]) + 0.25),
    "variant_articles": lambda row: math.log1p(int(row["variant_articles"])),
    "closeness": lambda row: float(row["closeness"]),
    "family_score": lambda row: float(row["family_score"]) * trust_in_names(row),
    "topic_name": lambda row: (row["topic_name"] != "") * trust_in_names(row),
    "protein_coding": lambda row: row["gene_id"] in protein_coding(),
}


def read_rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text().splitlines()]


def rank(index: Path, source: str, query: str, known: list[str]) -> Topic:
    command = ["genes", "-q", "--index", str(index), "--topic", query, "--gene-source", source]
    table = subprocess.run([COTERIE, *command], capture_output=True, text=True, check=True)
    rows = list(csv.DictReader(table.stdout.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))
    cues = np.array([[feature(row) for feature in FEATURES.values()] for row in rows])
    return Topic(frozenset(known), rows, cues)


def fit(topics: list[Topic]) -> NDArray[np.float64]:
    """Each topic counts alike, with its own intercept."""
    hits = [np.array([row["symbol"] in topic.known for row in topic.rows]) for topic in topics]
    sizes = [len(own) for own in hits]
    cues = np.vstack([topic.cues for topic in topics])
    model = LogisticRegression(C=1e5, fit_intercept=False, solver="newton-cholesky").fit(
        np.hstack([cues, np.repeat(np.eye(len(topics)), sizes, axis=0)]),
        np.concatenate(hits),
        np.repeat([1 / own.sum() for own in hits], sizes),
    )
    return np.array(model.coef_[0][: len(FEATURES)])


def precisions(topic: Topic, weights: NDArray[np.float64]) -> list[float]:
    """By each peer; by `weights` without names, without suggestions, and whole; and as printed."""
    own = sorted((r for r in topic.rows if r["articles"] != "0"), key=lambda r: int(r["gene_id"]))
    is_name = np.isin(list(FEATURES), ("family_score", "topic_name"))
    nameless, refitted = (
        [topic.rows[i] for i in np.argsort(-topic.cues @ used, kind="stable")]
        for used in (weights * ~is_name, weights)
    )
    orders = [
        *(
            sorted(own, key=lambda r: -peer(int(r["articles"]), int(r["corpus_articles"])))
            for peer in PEERS.values()
        ),
        [row for row in nameless if row["basis"] != "namesake"],
        [row for row in refitted if row["articles"] != "0"],
        refitted,
        topic.rows,
    ]
    return [topic.precision(order) for order in orders]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--index", type=Path, help="of the whole corpus with gene2pubmed, if made")
    parser.add_argument("--write", action="store_true", help="refit the weights that ship")
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        index = chosen.index or Path(folder) / "index"
        if not chosen.index:
            measure(
                *(COTERIE, "index", "-o", index, "--links", DATA / "genes/gene2pubmed.gz"),
                *(word for name in GENES for word in ("--genes", DATA / name)),
                *(DATA / "pubmed/abstracts", DATA / "pubmed/more"),
            )
        sets = read_rows(DATA / "gene-sets/diseases.gmt")
        diseases = {
            source: [rank(index, source, query, known) for _, query, *known in sets]
            for source in ("tagger", "both")
        }
        members = {name: known for name, _, *known in read_rows(DATA / "gene-sets/reactome.gmt")}
        queries = read_rows(ROOT / "bench/pathway_topics.tsv")[1:]
        pathways = {
            source: [rank(index, source, query, members[name]) for name, query in queries]
            for source in diseases
        }

    def fit_without(left_out: int | None) -> NDArray[np.float64]:
        return fit([d for own in diseases.values() for i, d in enumerate(own) if i != left_out])

    weights, folds = fit_without(None).round(2), [fit_without(i) for i in range(len(sets))]
    figures = {
        (kind, source): np.mean([*map(precisions, topics[source], fits)], axis=0)
        for kind, topics, fits in (
            (f"{len(sets)} diseases", diseases, folds),
            (f"{len(queries)} pathways", pathways, [weights] * len(queries)),
        )
        for source in topics
    }
    print_table(
        ["Topics", "Genes from", *PEERS, "No names", "No suggestions", "coterie", "As shipped"],
        ([*label, *(f"{x:.3f}" for x in means)] for label, means in figures.items()),
    )
    if chosen.write:
        rows = "".join(f"{name}\t{w}\n" for name, w in zip(FEATURES, weights, strict=True))
        header = "# Written by bench/ranking.py.\nfeature\tcoefficient\n"
        (ROOT / "src/network/standing.tsv").write_text(header + rows)


if __name__ == "__main__":
    main()
