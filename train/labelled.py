"""Texts whose genes are known, wholly or in part."""

import gzip
import random
import re
import xml.etree.ElementTree as ET
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from probe import DATA, ROOT, Text

FOLDS = 6
HUMAN_INFO = DATA / "genes/Homo_sapiens.gene_info.gz"
HGNC = DATA / "genes/hgnc_complete_set.txt.gz"
NOMENCLATURES = {
    "human": [HGNC, HUMAN_INFO],
    "hgnc": [HGNC],
    "mouse": [DATA / "species/Mus_musculus.gene_info.gz"],
    "yeast": [DATA / "species/Saccharomyces_cerevisiae.gene_info.gz"],
}
GOLD_SETS = {"bc2gn": "gnormplus", "nlm-gene": "nlm-gene", "biored": "biored"}
STRANGER = 1 << 31  # a Gene ID of a species without a nomenclature
SOME_GENE = -1  # stands for the Gene ID where only the span is labelled


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    genes: frozenset[int]  # of any species; none if it is known to be no gene


@dataclass(frozen=True)
class Document(Text):
    source: str = ""
    spans: list[Span] = field(default_factory=list)
    complete: bool = True  # whatever no span covers is no gene
    exact: bool = False  # a span speaks only for the mention that ends with it: SMAD3 in SMAD2/3

    @property
    def genes(self) -> set[int]:
        return {gene for span in self.spans for gene in span.genes}


def fold_of(pmid: int) -> int:
    """By PMID, since the corpora share articles."""
    return zlib.crc32(str(pmid).encode()) % FOLDS


def lines_of(path: Path) -> list[str]:
    content = path.read_bytes()
    return (gzip.decompress(content) if path.suffix == ".gz" else content).decode().split("\n")


def document(
    pmid: int, title: str, abstract: str, source: str, spans: list[Span], complete: bool = True
) -> Document:
    """Turns offsets from characters into bytes."""
    text = f"{title} {abstract}"
    spans = [
        Span(len(text[: s.start].encode()), len(text[: s.end].encode()), s.genes) for s in spans
    ]
    return Document(pmid, text.encode(), len(title.encode()), source, spans, complete)


def read_pubtator(path: Path, source: str) -> Iterator[Document]:
    for block in "\n".join(lines_of(path)).strip().split("\n\n"):
        title, abstract, *notes = block.strip("\n").split("\n")
        spans = [
            Span(
                int(c[1]),
                int(c[2]),
                frozenset(map(int, re.findall(r"(?<![\d:])\d+", c[5]) or [SOME_GENE])),
            )
            for c in (f"{note}\t".split("\t") for note in notes)
            if len(c) > 5 and c[4] in ("Gene", "GeneOrGeneProduct")
        ]
        pmid, _, title = title.split("|", 2)
        yield document(int(pmid), title, abstract.split("|", 2)[2], source, spans)


@cache
def gold() -> list[Document]:
    """Every gene of every species is labelled in these."""
    found = {
        (name, d.pmid): d
        for name, whole in GOLD_SETS.items()
        for path in (DATA / f"gold/{name}.pubtator", DATA / f"labelled/{whole}.pubtator.gz")
        for d in read_pubtator(path, name)
    }
    return list(found.values())


@cache
def interactions() -> list[Document]:
    """BioCreative VI labels only the genes that interact."""
    found = []
    with gzip.open(DATA / "labelled/bc6pm-relations.bioc.xml.gz") as stream:
        for element in ET.parse(stream).iter("document"):
            title, abstract = ([p.findtext("text", "") for p in element.iter("passage")] + [""])[:2]
            spans = []
            for note in element.iter("annotation"):
                gene, place = note.findtext("infon[@key='NCBI GENE']", ""), note.find("location")
                if gene.isdigit() and place is not None:
                    start = int(place.attrib["offset"])
                    spans.append(
                        Span(start, start + int(place.attrib["length"]), frozenset([int(gene)]))
                    )
            found.append(
                document(int(element.findtext("id", "")), title, abstract, "bc6pm", spans, False)
            )
    return found


def gene_mention_sentences() -> Iterator[Document]:
    """BioCreative II's sentences from all of Medline. Their offsets skip spaces."""
    marked = defaultdict(list)
    for line in filter(None, lines_of(DATA / "labelled/bc2gm.mentions.gz")):
        name, offsets, _ = line.split("|", 2)
        marked[name].append(tuple(map(int, offsets.split())))
    for line in filter(None, lines_of(DATA / "labelled/bc2gm.sentences.gz")):
        name, text = line.split(" ", 1)
        places = [i for i, character in enumerate(text) if character != " "]
        spans = [Span(places[a], places[b] + 1, frozenset([SOME_GENE])) for a, b in marked[name]]
        yield document(int(name[1:9]), text, "", "bc2gm", spans)


def excerpts(whole: Document, count: int) -> Iterator[Document]:
    """Single sentences, so that the model also serves records that are only a title."""
    cuts = [0, *(m.end() for m in re.finditer(rb"\. (?=[A-Z])", whole.text)), len(whole.text)]
    for i in random.Random(whole.pmid).sample(range(len(cuts) - 1), min(count, len(cuts) - 1)):
        start, end = cuts[i], cuts[i + 1]
        spans = [
            Span(s.start - start, s.end - start, s.genes)
            for s in whole.spans
            if start <= s.start < end
        ]
        yield Document(
            whole.pmid, whole.text[start:end], (end - start) * (i % 2 == 0), "excerpt", spans
        )


@dataclass(frozen=True)
class Gene:
    symbol: str
    name: str
    aliases: list[str]
    coding: bool
    location: str


@cache
def genes_of(nomenclature: str) -> dict[int, Gene]:
    rows = [line.split("\t") for line in lines_of(NOMENCLATURES[nomenclature][-1])]
    if nomenclature == "hgnc":
        return genes_of("human")
    return {
        int(r[1]): Gene(r[2], r[8], r[4].upper().split("|"), r[9] == "protein-coding", r[7])
        for r in rows
        if len(r) > 9 and r[1].isdigit()
    }


@cache
def counterparts(nomenclature: str) -> dict[int, int]:
    """From the Gene IDs of all three organisms to this one's, by symbol, name or alias."""
    own = genes_of(nomenclature)
    coding = {i: gene for i, gene in own.items() if gene.coding}
    by_word = {alias: i for i, gene in coding.items() for alias in gene.aliases if len(alias) > 3}
    by_word |= {gene.name.lower(): i for i, gene in coding.items()}
    by_word |= {gene.symbol.upper(): i for i, gene in own.items()}
    found = {
        i: by_word.get(gene.symbol.upper()) or by_word.get(gene.name.lower(), 0)
        for other in ("human", "mouse", "yeast")
        for i, gene in genes_of(other).items()
    }
    return {i: gene for i, gene in found.items() if gene} | {i: i for i in own}


@cache
def links() -> dict[int, set[int]]:
    """From PMIDs to the human genes that gene2pubmed gives them."""
    found = defaultdict(set)
    for line in lines_of(DATA / "genes/gene2pubmed.gz")[1:-1]:
        _, gene, pmid = line.split("\t")
        found[int(pmid)].add(int(gene))
    return dict(found)


def judgements() -> Iterator[tuple[int, Span]]:
    """The PMIDs and spans of judged.tsv, whose offsets count bytes."""
    ids = {gene.symbol: number for number, gene in genes_of("human").items()}
    ids |= {r[1]: int(r[18]) for line in lines_of(HGNC)[1:-1] if (r := line.split("\t"))[18]}
    for line in lines_of(ROOT / "train/judged.tsv"):
        if line[:1].isdigit():
            pmid, start, end, symbol = line.split("\t")
            yield (
                int(pmid),
                Span(int(start), int(end), frozenset([] if symbol == "-" else [ids[symbol]])),
            )
