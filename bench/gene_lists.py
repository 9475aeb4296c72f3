"""Gene lists: how many hidden genes --add brings back, and whether the test's p-values are uniform.

Usage: gene_lists.py INDEX, an index of the whole corpus with both human nomenclatures.
"""

import csv
import random
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from harness import COTERIE, DATA, print_table
from scipy.stats import kstest

SPLITS = 3
RANDOM_LISTS = 200
# The test and the added genes do not depend on link scores or runs, which take most of the time.
QUICK = ["--preset", "paper", "--max-genes", "0"]


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open() as stream:
        return list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))


class Runner:
    def __init__(self, index: Path, folder: Path) -> None:
        self.index, self.folder = index, folder

    def run(self, genes: Iterable[str], *options: object) -> Path:
        listed, out = self.folder / "list.txt", self.folder / "out"
        listed.write_text("gene\n" + "\n".join(genes) + "\n")
        command = [COTERIE, "communities", "--index", self.index, "--gene-list", listed, "-o", out]
        words = [*map(str, command), *map(str, options), "--runs", "1", "--threads", "1"]
        # The preset refuses a network without edges.
        if subprocess.run([*words, *QUICK], check=False, capture_output=True).returncode != 0:
            subprocess.run(words, check=True, capture_output=True)
        return out

    def added(self, genes: list[str], count: int) -> set[str]:
        rows = read_table(self.run(genes, "--add", count) / "genes.tsv")
        return {row["gene"] for row in rows if row["origin"] == "added"}

    def p_value(self, genes: list[str]) -> float:
        rows = read_table(self.run(genes) / "statistics.tsv")
        return next(float(row["value"]) for row in rows if row["statistic"] == "list_p")


def find_neighbours(articles_of: dict[str, set[str]]) -> dict[str, set[str]]:
    """Genes that share an article of at most 50 genes, as --add has it."""
    genes_of: dict[str, set[str]] = {}
    for gene, articles in articles_of.items():
        for article in articles:
            genes_of.setdefault(article, set()).add(gene)
    return {
        gene: set().union(*(genes_of[a] for a in articles if len(genes_of[a]) <= 50)) - {gene}
        for gene, articles in articles_of.items()
    }


def by_neighbours(neighbours: dict[str, set[str]], shown: list[str], count: int) -> set[str]:
    votes = Counter(other for gene in shown for other in neighbours.get(gene, ()))
    others = sorted(votes.keys() - shown, key=lambda g: (-votes[g], len(neighbours[g]), g))
    return set(others[:count])


def recovery(
    runner: Runner, neighbours: dict[str, set[str]], diseases: list[list[str]]
) -> list[float]:
    """As many genes are added as were hidden."""
    draw = random.Random(1)
    ours, theirs, total = [], [], 0
    for genes in diseases * SPLITS:
        mixed = draw.sample(genes, len(genes))
        shown, hidden = mixed[: len(genes) // 2], set(mixed[len(genes) // 2 :])
        total += len(hidden)
        ours.append((len(runner.added(shown, len(hidden)) & hidden), len(hidden)))
        theirs.append((len(by_neighbours(neighbours, shown, len(hidden)) & hidden), len(hidden)))
    counts = [sum(found for found, _ in method) / SPLITS for method in (ours, theirs)]
    shares = [statistics.mean(found / size for found, size in method) for method in (ours, theirs)]
    return [total / SPLITS, *counts, *shares]


def calibration(runner: Runner, articles_of: dict[str, set[str]]) -> Iterator[list[object]]:
    draw = random.Random(2)
    genes = sorted(articles_of)
    weights = [len(articles_of[gene]) for gene in genes]
    ways = {
        "200 genes, all equally likely": lambda: draw.sample(genes, 200),
        "20 genes, all equally likely": lambda: draw.sample(genes, 20),
        "50 draws, in proportion to articles": lambda: draw.choices(genes, weights, k=50),
    }
    for name, make in ways.items():
        values = [runner.p_value(make()) for _ in range(RANDOM_LISTS)]
        below = [sum(p <= level for p in values) / len(values) for level in (0.05, 0.5)]
        yield [name, *below, float(kstest(values, "uniform").pvalue)]


def main() -> None:
    csv.field_size_limit(sys.maxsize)
    lines = (DATA / "gene-sets/diseases.gmt").read_text().splitlines()
    diseases = [line.split("\t")[2:] for line in lines]
    with tempfile.TemporaryDirectory() as folder:
        runner = Runner(Path(sys.argv[1]), Path(folder))
        everything = [
            "--index",
            runner.index,
            "--select",
            "all",
            "--runs",
            1,
            "-o",
            folder + "/all",
        ]
        subprocess.run(
            [COTERIE, "communities", "-q", *map(str, everything)],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        rows = read_table(Path(folder) / "all/genes.tsv")
        articles_of = {row["gene"]: set(row["pmids"].split(",")) for row in rows}
        neighbours = find_neighbours(articles_of)
        print_table(
            ["Diseases", "Hidden", "Back by --add", "By neighbours", "Mean share", "By neighbours"],
            (
                [name, *recovery(runner, neighbours, diseases[first::2])]
                for first, name in enumerate(["used to choose the score", "the other ten"])
            ),
        )
        print_table(
            ["Random lists", "p <= 0.05", "p <= 0.5", "Kolmogorov-Smirnov p"],
            calibration(runner, articles_of),
        )
        found = sum(runner.p_value(genes) <= 0.001 for genes in diseases)
        print(f"\n{found} of the {len(diseases)} diseases' own lists have p <= 0.001")


if __name__ == "__main__":
    main()
