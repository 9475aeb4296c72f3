"""Fills in the patterns of examples.txt."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from labelled import STRANGER, Document, Gene, Span, document, genes_of, lines_of, links
from probe import ROOT

STUDIED_GENES = 4000


@cache
def studied_genes() -> dict[int, Gene]:
    genes = genes_of("human")
    fame = Counter(gene for linked in links().values() for gene in linked if gene in genes)
    return {gene: genes[gene] for gene in sorted(fame, key=lambda g: (-fame[g], g))[:STUDIED_GENES]}


def drawable_symbols(nomenclature: str) -> list[str]:
    """Those that no reader would take for anything but a gene."""
    genes = studied_genes() if nomenclature == "human" else genes_of(nomenclature)
    pattern = r"[A-Z][A-Za-z]{2,}\d{1,2}[A-Za-z]?\d?|[A-Z]{5,}"
    return sorted(g.symbol for g in genes.values() if g.coding and re.fullmatch(pattern, g.symbol))


def rival_pairs() -> str:
    """Choices of two genes, where the first's approved symbol is an alias of the second."""
    studied = {gene.symbol: gene for gene in studied_genes().values()}
    return "|".join(
        f"<{alias}> and <{symbol}>"
        for symbol, gene in studied.items()
        for alias in gene.aliases
        if alias in studied and alias != symbol
    )


def listed_names() -> dict[str, str]:
    """The choices of other_names.txt, but for those that are approved symbols too."""
    symbols = {gene.symbol for gene in genes_of("human").values()}
    _, *parts = re.split(r"\[(\w+)\]", (ROOT / "src/tagger/data/other_names.txt").read_text())
    return {
        f"listed_{label}": "|".join(
            name for name in re.split(r"\s*[|\n]\s*", names.strip()) if name not in symbols
        )
        for label, names in zip(parts[::2], parts[1::2], strict=True)
    }


def coinages(words: list[str]) -> str:
    """Choices such as "slow ethanol transfer (SET)", whose short forms are approved symbols."""
    chooser = random.Random(1)
    starting = {w[0].upper(): [other for other in words if other[0] == w[0]] for w in words}
    symbols = [
        g.symbol
        for g in studied_genes().values()
        if set(g.symbol) <= set(starting) and len(g.symbol) < 5
    ]
    return "|".join(
        f"{' '.join(chooser.choice(starting[letter]) for letter in s)} ({s})" for s in symbols
    )


def choose(pattern: str, choices: dict[str, str], chooser: random.Random) -> str:
    while re.search(r"\$\w", pattern):
        pattern = re.sub(r"\$(\w+)", lambda m: "{" + choices[m[1]] + "}", pattern)
    while "{" in pattern:
        pattern = re.sub(r"\{([^{}]*)\}", lambda m: chooser.choice(m[1].split("|")), pattern)
    return pattern


def mark_up(
    text: str, ids: dict[str, int], symbols: list[str], chooser: random.Random
) -> tuple[str, list[Span]]:
    plain, spans = "", []
    for number, piece in enumerate(re.split("[<>]", text)):
        if number % 2:
            sign = piece[0]
            piece, _, symbol = piece.lstrip("~!").partition("=")
            if piece in ("G", "Gg", "g"):
                symbol = chooser.choice(symbols)
                piece = {"G": symbol, "Gg": symbol.capitalize(), "g": symbol.lower()}[piece]
            genes = [STRANGER] if sign == "~" else [] if sign == "!" else [ids[symbol or piece]]
            spans.append(Span(len(plain), len(plain) + len(piece), frozenset(genes)))
        plain += piece
    return plain, spans


def read() -> Iterator[tuple[str, list[Document]]]:
    """Each nomenclature's examples."""
    _, *sections = re.split(
        r"^\[(\w+)\]$", "\n".join(lines_of(Path(__file__).with_suffix(".txt"))), flags=re.M
    )
    choices = {"rivals": rival_pairs()} | listed_names()
    for nomenclature, body in zip(sections[::2], sections[1::2], strict=True):
        ids = {gene.symbol: number for number, gene in genes_of(nomenclature).items()}
        symbols = drawable_symbols(nomenclature)
        found: list[Document] = []
        for line in re.sub(r"\n +", "", body).split("\n"):
            if definition := re.fullmatch(r"\$(\w+) = (.*)", line):
                choices[definition[1]] = definition[2]
                if definition[1] == "coined":
                    choices["coined"] = coinages(choices["coined"].split("|"))
            elif counted := re.fullmatch(r"(\d+) (.*)", line):
                chooser = random.Random(line)
                for _ in range(int(counted[1])):
                    alone = chooser.random() < 0.25  # as a title without an abstract
                    title = "" if alone else choose("$title ", choices, chooser)
                    pattern = counted[2].removesuffix(".") if alone else f"{counted[2]}$coda"
                    text = title + choose(pattern, choices, chooser)
                    text, spans = mark_up(text, ids, symbols, chooser)
                    parts = (text, "") if alone else (title[:-1], text[len(title) :])
                    found.append(document(len(found), *parts, "example", spans))
        yield nomenclature, found
