"""Turning labelled texts into the examples of each network."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, fields

import numpy as np
from labelled import FOLDS, SOME_GENE, Document, counterparts, fold_of, genes_of
from probe import FEATURES, MENTION, OPTION, SPECIES, Run, Tagger, bits
from scipy import sparse

from network import Examples

UNKNOWN, NO, YES = -1, 0, 1
PLAIN = bits("SYMBOL", "SYMBOL FULL_NAME COMMON_NAME SENSE_USUAL BY_LONG_FORM")
NO_SINGLE_GENE = bits("FAMILY", "FAMILY TOOL VIRAL FAMILY_STEM FOREIGN_STEM DEFINED_AS_FAMILY")


@dataclass
class Labels:
    named: np.ndarray  # for each mention
    own: np.ndarray
    right: np.ndarray  # for each option


def label(run: Run, documents: Sequence[Document], nomenclature: str) -> Labels:
    """A gene of a species without a nomenclature here is taken to be the form's plain meaning."""
    counterpart, own_genes = counterparts(nomenclature), genes_of(nomenclature)
    genes, plain = run.options["gene"].tolist(), (run.options["marks"] & PLAIN > 0).tolist()
    options = defaultdict(list)
    for number, form in enumerate(run.options["form"].tolist()):
        options[form].append(number)
    named, own = np.full((2, len(run.mentions)), UNKNOWN)
    in_document = [{counterpart.get(gene) for gene in d.genes} for d in documents]
    guessed: set[int] = set()
    doubtful: set[int] = set()
    covered = set()
    columns = run.mentions[["article", "form", "start", "end", "traits"]].tolist()
    for number, (article, form, start, end, traits) in enumerate(columns):
        d = documents[article]
        spans = [s for s in d.spans if s.start < end and start < s.end]
        spans = [s for s in spans if s.end == end or not d.exact]
        if form not in options or not (spans or d.complete):
            continue
        covered.add(form)
        given = {gene for span in spans for gene in span.genes}
        meant = {counterpart.get(gene) for gene in given}
        fitting = meant & {genes[i] for i in options[form]}
        named[number] = YES if fitting else NO
        if not fitting and None in meant:
            alike = any(abs(s.start - start) + abs(s.end - end) <= 2 for s in spans)
            likely = alike and not traits & NO_SINGLE_GENE and any(plain[i] for i in options[form])
            named[number] = YES if likely else UNKNOWN
            (guessed if likely else doubtful).add(form)
        if given - {SOME_GENE} and (fitting or None in meant):
            own[number] = any(gene in own_genes for gene in given)
    right = np.full(len(genes), UNKNOWN)
    for form in covered:
        numbers = options[form]
        wanted = in_document[run.options["article"][numbers[0]]]
        if any(genes[i] in wanted for i in numbers):
            right[numbers] = [genes[i] in wanted for i in numbers]
        elif form in guessed or form not in doubtful:
            right[numbers] = [form in guessed and plain[i] for i in numbers]
    return Labels(named, own, right)


@dataclass
class Lesson:
    """Documents read with one nomenclature, and their weight for each network."""

    documents: list[Document]
    nomenclature: str
    weights: tuple[float, float, float, float]
    ranks_only: bool = False  # their labels say which gene a form means, not whether it is one
    tested: bool = True  # whether cross-validation holds them out
    labels: dict[int, Labels] = field(default_factory=dict)

    def part(self, fold: int) -> list[Document]:
        return [d for d in self.documents if fold_of(d.pmid) == fold]

    def examples(self, tagger: Tagger, fold: int, net: int) -> Examples:
        documents = self.part(fold)
        run = tagger.run(documents, net)
        if fold not in self.labels:
            self.labels[fold] = label(run, documents, self.nomenclature)
        labels = self.labels[fold]
        subjects = (run.options if net == OPTION else run.mentions)[run.subjects]
        group, ceiling = np.arange(len(subjects)), np.ones(len(subjects), "f4")
        weight = np.full(len(subjects), self.weights[net], float)
        repeats = np.bincount(subjects["form"])[subjects["form"]]
        if net == OPTION:
            right, group = labels.right[run.subjects], subjects["form"].astype(int)
            if self.ranks_only:
                rights = np.bincount(group, right == YES)[group]
                right = np.where((rights > 0) & (rights < repeats), right, UNKNOWN)
        elif net in (MENTION, SPECIES):
            right = (labels.named if net == MENTION else labels.own)[run.subjects]
            weight /= np.sqrt(repeats)
        else:
            right, ceiling = (
                self.pair_labels(documents, subjects, labels.own[run.subjects]),
                subjects["identity"],
            )
        if net >= SPECIES and documents and documents[0].source == "excerpt":
            right = self.excerpt_labels(run, right, labels.right)
        known = right != UNKNOWN
        pmids = np.array([d.pmid for d in documents], int)[subjects["article"]]
        columns = [
            right == YES,
            group,
            weight,
            pmids,
            np.full(len(right), fold if self.tested else -1),
            ceiling,
            np.full(len(right), not self.ranks_only),
        ]
        return Examples(run.features[known], run.terms[known], *(c[known] for c in columns))

    def pair_labels(
        self, documents: list[Document], pairs: np.ndarray, own: np.ndarray
    ) -> np.ndarray:
        given = [d.genes for d in documents]
        return np.array(
            [
                gene in given[article]
                if documents[article].complete or stated != UNKNOWN
                else UNKNOWN
                for (article, gene), stated in zip(
                    pairs[["article", "gene"]].tolist(), own, strict=True
                )
            ],
            int,
        )

    def excerpt_labels(self, run: Run, right: np.ndarray, options: np.ndarray) -> np.ndarray:
        """A lone sentence that names no organism is taken to be about the user's."""

        def has(name: str) -> np.ndarray:
            return run.features[:, FEATURES.index(name)].toarray().ravel() > 0

        is_gene = np.isin(run.mentions["form"][run.subjects], run.options["form"][options == YES])
        natural = has("FOR_HUMAN") | has("SAME_CASE")
        silent = has("NO_SPECIES")
        return np.where(~is_gene, UNKNOWN, np.where(silent & natural, YES, right))


def gather(
    lessons: Sequence[Lesson], taggers: dict[str, Tagger], models: Sequence[np.ndarray], net: int
) -> Examples:
    """Each text is read by the earlier networks of its own fold, which have not seen it."""
    parts: list[Examples] = []
    groups = 0
    for fold in range(FOLDS):
        for lesson in lessons:
            if lesson.weights[net]:
                taggers[lesson.nomenclature].use(models[fold % len(models)])
                parts.append(lesson.examples(taggers[lesson.nomenclature], fold, net))
                parts[-1].group += groups
                groups = parts[-1].group.max(initial=groups) + 1
    columns = [np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(Examples)[1:]]
    return Examples(sparse.vstack([p.features for p in parts], "csr"), *columns)
