"""Makes the tagger's model and its table of senses, and prints their cross-validated accuracy."""

import os

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for exact repeats

import argparse
import pickle
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import examples
import labelled
import numpy as np
import weak
from accuracy import print_accuracy
from labelled import FOLDS, NOMENCLATURES, Document, genes_of
from lessons import Lesson, gather
from model_file import Net, Tables, pack
from probe import DATA, ROOT, Tagger

import corpus
from network import Recipe, fit

OUTPUT = ROOT / "src/tagger/data"
SENSES = OUTPUT / "senses.tsv"
CORPUS = [*sorted((DATA / "pubmed/abstracts").iterdir()), *sorted((DATA / "pubmed/more").iterdir())]
SPARED = 8  # one abstract in this many is left out of the tables, to teach how far they hold
RECIPES = [
    Recipe(epochs=5, dropout=0.1, decay=2, term_decay=2),
    Recipe(epochs=14, dropout=0.15, decay=8, term_decay=0.5, least_uses=1),
    Recipe(epochs=12, dropout=0.35, decay=30, rate=0.005),
    Recipe(epochs=30, dropout=0.1, decay=15, rate=0.005),
]
TEACHER_RECIPES = [Recipe(epochs=3, dropout=0.1, decay=2), Recipe(epochs=6, dropout=0.1, decay=2)]


def report(step: str) -> None:
    print(f"{time.process_time():4.0f} s  {step}", file=sys.stderr, flush=True)


def with_genes_of(nomenclature: str, documents: Sequence[Document]) -> list[Document]:
    return [d for d in documents if any(gene in genes_of(nomenclature) for gene in d.genes)]


def labelled_lessons() -> list[Lesson]:
    """The weights are for the networks in their order: mention, option, species, pair."""
    gold, interactions = labelled.gold(), labelled.interactions()
    excerpts = [part for whole in gold for part in labelled.excerpts(whole, 3)]
    on_yeast = with_genes_of("yeast", gold + interactions)
    return [
        Lesson(gold, "human", (0.7, 1.2, 1, 1)),
        Lesson(gold, "hgnc", (0.3, 0.5, 0, 0)),
        Lesson(with_genes_of("mouse", gold), "mouse", (0.4, 0.7, 0, 0)),
        Lesson(gold, "mouse", (0, 0, 0.7, 0.7)),
        Lesson(on_yeast, "yeast", (0.5, 0.5, 0.7, 0.7)),
        Lesson([d for d in gold if d not in on_yeast], "yeast", (0, 0, 0.7, 0.7)),
        Lesson(interactions, "human", (0, 0, 0.7, 0.7)),
        Lesson(interactions, "mouse", (0, 0, 0.5, 0.5)),
        Lesson(excerpts, "human", (0.2, 0.3, 0.12, 0.3)),
        Lesson(excerpts, "mouse", (0, 0, 0.12, 0.3)),
        Lesson(list(labelled.gene_mention_sentences()), "human", (0.3, 0.3, 0, 0)),
        *(Lesson(texts, name, (0.7, 1, 0.4, 0.4), tested=False) for name, texts in examples.read()),
    ]


def open_taggers(senses: Path | None, tables: Tables) -> dict[str, Tagger]:
    model = pack(tables, [])
    return {name: Tagger(files, senses, model) for name, files in NOMENCLATURES.items()}


def fit_networks(
    lessons: Sequence[Lesson],
    taggers: dict[str, Tagger],
    tables: Tables,
    recipes: Sequence[Recipe],
    folds: list[int],
) -> list[list[Net]]:
    """The networks of each model. No text belongs to fold number FOLDS."""
    nets: list[list[Net]] = [[] for _ in folds]
    for net, recipe in enumerate(recipes):
        found = gather(lessons, taggers, [pack(tables, earlier) for earlier in nets], net)
        report(f"network {net + 1}: {len(found.right):,} rows")
        for earlier, fitted in zip(nets, fit(found, recipe, folds), strict=True):
            earlier.append(fitted)
    return nets


def make_teacher(senses: Path | None) -> tuple[Tagger, list[Net]]:
    """A model without tables or terms, which has too few weights to remember an article."""
    lessons = [lesson for lesson in labelled_lessons() if lesson.nomenclature == "human"]
    tagger = Tagger(NOMENCLATURES["human"], senses, pack(Tables(), []))
    nets = fit_networks(lessons, {"human": tagger}, Tables(), TEACHER_RECIPES, [FOLDS])[0]
    tagger.use(pack(Tables(), nets))
    return tagger, nets


def learn_from_corpus() -> tuple[Tables, dict[str, list[Document]]]:
    """The tables, and the documents of each weak lesson."""
    tagger, _ = make_teacher(None)
    texts = {text.pmid: text for path in CORPUS for text in tagger.read(path)}
    tested = {d.pmid for d in labelled.gold() + labelled.interactions()}
    spared = [t for pmid, t in texts.items() if pmid % SPARED == 0 and pmid not in tested]
    excluded = tested | {t.pmid for t in spared}
    report("senses")
    with tempfile.TemporaryDirectory() as scratch:
        pmids, senses = Path(scratch, "pmids.txt"), Path(scratch, "senses.tsv")
        pmids.write_text("".join(f"{pmid}\n" for pmid in sorted(excluded)))
        tagger.learn_senses(CORPUS, pmids, 1, senses)
        header, *rows = (row.split("\t") for row in labelled.lines_of(senses)[:-1])
    telling = [row for row in rows if row[1] or int(row[4]) + int(row[5]) > 2]
    # The last column quotes the articles.
    SENSES.write_text("".join("\t".join(row[:-1]) + "\n" for row in [header, *telling]))
    tagger, nets = make_teacher(SENSES)
    report("tables")
    rest = [text for pmid, text in texts.items() if pmid not in excluded]
    tables = corpus.learn_tables(tagger, nets, rest, excluded)
    report("weak labels")
    yeast = Tagger(NOMENCLATURES["yeast"], SENSES, pack(tables, nets))
    untested = {pmid: text for pmid, text in texts.items() if pmid not in tested}
    documents = {
        "judged": weak.judged_documents(tagger, tables, untested),
        "undefined": weak.without_definitions(tagger, spared),
        "no gene": weak.known_non_genes(tagger, spared),
        "titles": weak.lone_titles(tagger, spared),
        "words": weak.capitalised_words(tagger, spared),
        "linked": weak.linked_documents(spared),
        "not mouse": weak.foreign_to_mice(tagger, spared),
        "not yeast": weak.foreign_to_yeast(yeast, spared + rest[::2]),
    }
    return tables, {name: list(found) for name, found in documents.items()}


def weak_lessons(documents: dict[str, list[Document]]) -> list[Lesson]:
    return [
        Lesson(documents["judged"], "human", (0.35, 0.55, 0, 0)),
        Lesson(documents["undefined"], "human", (0.08, 0.1, 0, 0), tested=False),
        Lesson(documents["no gene"], "human", (0.15, 0.25, 0, 0), tested=False),
        Lesson(documents["titles"], "human", (0.1, 0.1, 0, 0), tested=False),
        Lesson(documents["words"], "human", (0.15, 0.15, 0, 0), tested=False),
        Lesson(documents["linked"], "human", (0, 0.3, 0, 0), ranks_only=True, tested=False),
        Lesson(documents["not mouse"], "mouse", (0, 0, 0.1, 0.1), tested=False),
        Lesson(documents["not yeast"], "yeast", (0, 0, 0.3, 0.3), tested=False),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--cache", type=Path, help="a file that keeps what the corpus taught between runs"
    )
    parser.add_argument(
        "--folds", type=Path, help="save the folds' models here, to study their errors"
    )
    arguments = parser.parse_args()
    if arguments.cache and arguments.cache.exists():
        learned = pickle.loads(arguments.cache.read_bytes())
    else:
        learned = learn_from_corpus()
        if arguments.cache:
            arguments.cache.write_bytes(pickle.dumps(learned))
    tables, documents = learned
    lessons = [*labelled_lessons(), *weak_lessons(documents)]
    taggers = open_taggers(SENSES, tables)
    nets = fit_networks(lessons, taggers, tables, RECIPES, list(range(FOLDS + 1)))
    *models, final = (pack(tables, each) for each in nets)
    final.tofile(OUTPUT / "model.bin")
    if arguments.folds:
        np.save(arguments.folds, models)
    report("done")
    print_accuracy(taggers, models)


if __name__ == "__main__":
    main()
