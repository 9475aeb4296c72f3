"""CPU seconds of `communities` and `betweenness` on graphs of awkward shapes, at two sizes.

The graphs stay in the output folder, for bench/betweenness.py to time beside igraph.
"""

import argparse
import itertools
import math
import random
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from harness import BUILD, COTERIE, hardware, measure, print_table

Edges = Iterable[tuple[int, int]]


def grid(size: int) -> list[tuple[int, int]]:
    side = math.isqrt(size)
    across = [(v, v + 1) for v in range(side * side) if (v + 1) % side]
    return across + [(v, v + side) for v in range(side * side - side)]


def mesh(size: int) -> Edges:
    """A grid with one random diagonal in each square."""
    side = math.isqrt(size)
    corners = [v for v in range(side * side - side) if (v + 1) % side]
    return grid(size) + [random.choice([(v, v + side + 1), (v + 1, v + side)]) for v in corners]


def roads(size: int) -> Edges:
    """A grid that lacks a quarter of its edges, with bends in the others."""
    bends = itertools.count(size)
    for start, end in grid(size * 2 // 5):
        if random.random() < 0.75:
            stops = [start]
            while random.random() < 0.5:
                stops.append(next(bends))
            yield from itertools.pairwise([*stops, end])


def random_pairs(n: int) -> Edges:
    for _ in range(4 * n):
        a, b = random.sample(range(n), 2)
        yield a, b


def near_clique(size: int) -> Edges:
    pairs = itertools.combinations(range(math.isqrt(8 * size)), 2)
    return (pair for pair in pairs if random.random() < 0.95)


def bipartite(size: int) -> Edges:
    side = math.isqrt(4 * size)
    return itertools.product(range(side), range(side, 2 * side))


SHAPES: dict[str, Callable[[int], Edges]] = {
    "star": lambda n: ((0, v) for v in range(1, n)),
    "spider": lambda n: ((0 if v % 2 else v - 1, v) for v in range(1, n)),
    "two-hubs": lambda n: itertools.product((0, 1), range(2, n)),
    "wheel": lambda n: ((v, end) for v in range(1, n) for end in (0, v % (n - 1) + 1)),
    "tree": lambda n: ((random.randrange(v), v) for v in range(1, n)),
    "path": lambda n: itertools.pairwise(range(n)),
    "ring": lambda n: ((v, (v + 1) % n) for v in range(n)),
    "ladder": lambda n: ((v, end) for v in range(n - 2) for end in (v + 2, v | 1) if end != v),
    "grid": grid,
    "mesh": mesh,
    "roads": roads,
    "random": random_pairs,
    "near-clique": near_clique,
    "bipartite": bipartite,
    "triangles": lambda n: ((v, v // 3 * 3 + (v + 1) % 3) for v in range(n // 3 * 3)),
}


def time_shape(shape: str, size: int, options: argparse.Namespace) -> Iterator[float]:
    random.seed(1)
    path = options.output / f"{shape}-{size}.tsv"
    path.write_text("".join(f"{a}\t{b}\n" for a, b in SHAPES[shape](size)))
    with tempfile.TemporaryDirectory() as folder:
        commands = {
            "communities": ["--graph", path, "--runs", options.runs, "-o", folder],
            "betweenness": [path],
        }
        for name in options.commands:
            yield measure(COTERIE, name, "--threads", 1, *commands[name]).cpu_seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--shapes", nargs="+", choices=list(SHAPES), default=list(SHAPES))
    add("--sizes", nargs="+", type=int, default=[3000, 30000], help="vertices; fewer if dense")
    commands = ["communities", "betweenness"]
    add("--commands", nargs="*", choices=commands, default=commands)
    add("--runs", type=int, default=4)
    add("--output", type=Path, default=BUILD / "bench/shapes", help="folder for the graphs")
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)

    print(f"CPU seconds on one thread of {hardware()}")
    print_table(
        ["shape", *(f"{name}, {size:,}" for size in options.sizes for name in options.commands)],
        (
            [shape, *(cost for size in options.sizes for cost in time_shape(shape, size, options))]
            for shape in options.shapes
        ),
    )


if __name__ == "__main__":
    main()
