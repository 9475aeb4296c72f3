"""Abstracts that are labelled by rule, by gene2pubmed or by a judgement on one like them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from labelled import STRANGER, Document, Span, genes_of, judgements, links
from model_file import WORDS, Tables
from probe import Tagger, Text, bits
from sklearn.preprocessing import normalize

from corpus import FIRST_GERM, HUMAN, MOUSE, SURE, incidence, is_no_gene, organisms_named

YEAST = re.compile(b"[Yy]east|cerevisiae|accharomyces")
MOST_COMPARED, LIKEST, ALIKE = 60, 5, 0.7  # articles; the cosine of their topics


def known_non_genes(tagger: Tagger, texts: Sequence[Text]) -> Iterator[Document]:
    """Labels those mentions and their long forms."""
    mentions = tagger.run(texts).mentions
    spans: dict[int, list[Span]] = defaultdict(list)
    for m in mentions[is_no_gene(mentions)]:
        spans[int(m["article"])] += [Span(int(m["start"]), int(m["end"]), frozenset())]
        spans[int(m["article"])] += [Span(int(m["long_start"]), int(m["long_end"]), frozenset())]
    for article, found in spans.items():
        t = texts[article]
        yield Document(t.pmid, t.text, t.title_length, "no gene", found, False)


def without_definitions(tagger: Tagger, texts: Sequence[Text]) -> Iterator[Document]:
    """Puts "X" in place of "long form (X)", and labels each X by what its definition said."""
    run = tagger.run(texts)
    chances = np.bincount(
        run.options["form"], run.options["chance"], run.mentions["form"].max() + 1
    )
    mentions = run.mentions[np.isin(run.mentions["form"], run.options["form"])]
    mentions["identity"][is_no_gene(mentions)] = chances[mentions["form"][is_no_gene(mentions)]] = 0
    clear = (mentions["identity"] > SURE) | (chances[mentions["form"]] < 1 - SURE)
    by_article = defaultdict(list)
    for mention in mentions[
        clear & (mentions["long_end"] > 0) & (mentions["long_end"] < mentions["short_start"])
    ]:
        if texts[mention["article"]].text[mention["short_end"] :][:1] == b")":
            by_article[int(mention["article"])].append(mention)
    for article, found in by_article.items():
        text = texts[article]
        kept = np.ones(len(text.text) + 1, bool)
        for m in found:
            kept[m["long_start"] : m["short_start"]] = kept[m["short_end"]] = False
        moved = np.append(0, np.cumsum(kept)).tolist()
        spans = [
            Span(
                moved[m["start"]],
                moved[m["end"]],
                frozenset([int(m["gene"])] if m["identity"] > SURE else []),
            )
            for m in found
        ]
        shorter = np.frombuffer(text.text, "u1")[kept[:-1]].tobytes()
        yield Document(text.pmid, shorter, moved[text.title_length], "undefined", spans, False)


def linked_documents(texts: Sequence[Text]) -> Iterator[Document]:
    for t in texts:
        if t.pmid in links():
            spans = [Span(0, len(t.text), frozenset(links()[t.pmid]))]
            yield Document(t.pmid, t.text, t.title_length, "linked", spans, False)


def foreign_to_mice(tagger: Tagger, texts: Sequence[Text]) -> list[Document]:
    """Articles that have human genes, and no word for mice."""
    documents = list(linked_documents(texts))
    words = tagger.run(documents, words=True).words
    named = set(words["article"][words["is_organism"] & (words["group"] == MOUSE)].tolist())
    return [document for i, document in enumerate(documents) if i not in named]


def foreign_to_yeast(yeast: Tagger, texts: Sequence[Text]) -> Iterator[Document]:
    """Articles that name another organism or have human genes, and never say yeast; and the
    titles of those that do, if the title names a third."""
    mentions = yeast.run(texts).mentions
    using = [texts[i] for i in np.unique(mentions["article"][mentions["identity"] > 0.4])]
    parts = [
        replace(t, text=t.text[: t.title_length]) if YEAST.search(t.text) else t for t in using
    ]
    named = organisms_named(yeast.run(parts, words=True), len(parts))
    for t, part, group in zip(using, parts, named, strict=True):
        if part is t:
            foreign = t.pmid in links() or HUMAN < group < FIRST_GERM
        else:
            foreign = HUMAN < group < FIRST_GERM and not YEAST.search(part.text)
        if foreign:
            spans = [Span(0, len(part.text), frozenset([STRANGER]))]
            yield Document(t.pmid, t.text, t.title_length, "foreign", spans, False)


def judged_documents(tagger: Tagger, tables: Tables, texts: dict[int, Text]) -> Iterator[Document]:
    """Each judgement also serves the few likest articles that use the same spelling."""
    judged = [
        (pmid, span, texts[pmid].text[span.start : span.end])
        for pmid, span in judgements()
        if pmid in texts
    ]
    listed = list(texts.values())
    uses: dict[bytes, dict[int, int]] = {spelling: {} for *_, spelling in judged}
    mentions = tagger.run(listed).mentions
    for article, start, end in mentions[mentions["identity"] > 0.05][
        ["article", "start", "end"]
    ].tolist():
        if (found := uses.get(listed[article].text[start:end])) is not None:
            found.setdefault(listed[article].pmid, start)
    for pmid, span, spelling in judged:
        uses[spelling][pmid] = span.start
    uses = {s: dict(list(found.items())[-MOST_COMPARED:]) for s, found in uses.items()}
    pmids = sorted(
        {pmid for found in uses.values() for pmid in found} | {pmid for pmid, *_ in judged}
    )
    direction = dict(
        zip(pmids, directions_of(tagger, tables, [texts[pmid] for pmid in pmids]), strict=True)
    )
    spans: dict[int, dict[bytes, Span]] = defaultdict(dict)
    for pmid, span, spelling in judged:
        others = list(uses[spelling])
        likeness = np.array([direction[other] for other in others]) @ direction[pmid]
        for i in np.argsort(-likeness, kind="stable")[: min(LIKEST, (likeness > ALIKE).sum())]:
            start = uses[spelling][others[i]]
            spans[others[i]].setdefault(spelling, Span(start, start + len(spelling), span.genes))
        spans[pmid][spelling] = span
    for pmid, found_spans in spans.items():
        t = texts[pmid]
        yield Document(
            pmid, t.text, t.title_length, "judged", list(found_spans.values()), False, exact=True
        )


def directions_of(tagger: Tagger, tables: Tables, texts: Sequence[Text]) -> np.ndarray:
    words = tagger.run(texts, words=True).words
    uses = incidence(words["article"], words["word"], (len(texts), WORDS))
    return normalize(uses @ tables.words["topic"].astype("f4"))


def lone_titles(tagger: Tagger, texts: Sequence[Text]) -> Iterator[Document]:
    """Titles, labelled where the whole article leaves no doubt. Many records have no abstract."""
    mentions = tagger.run(texts).mentions
    mentions = mentions[
        mentions["end"] <= np.array([t.title_length for t in texts])[mentions["article"]]
    ]
    approved = mentions["marks"] & bits("SYMBOL", "EXACT_SYMBOL COMMON_NAME") > 0
    is_gene = approved & (mentions["identity"] > 0.95) & ~is_no_gene(mentions)
    clear = is_gene | (mentions["identity"] < 0.03) & (mentions["gene"] > 0)
    spans = defaultdict(list)
    for article, start, end, gene, identity in mentions[clear][
        ["article", "start", "end", "gene", "identity"]
    ].tolist():
        spans[article].append(Span(start, end, frozenset([gene] if identity > SURE else [])))
    for article, found in spans.items():
        t = texts[article]
        yield Document(
            t.pmid, t.text[: t.title_length], t.title_length, "title", found, False, exact=True
        )


def capitalised_words(tagger: Tagger, texts: Sequence[Text]) -> Iterator[Document]:
    """Makes ordinary words that spell a symbol, such as "nodal", open a sentence."""
    symbols = {
        gene.symbol.lower().encode() for gene in genes_of("human").values() if gene.symbol.isalpha()
    }
    mentions = tagger.run(texts).mentions
    made: Counter[bytes] = Counter()
    for article, start, end in mentions[mentions["identity"] < 0.03][
        ["article", "start", "end"]
    ].tolist():
        t = texts[article]
        word = t.text[start:end]
        if (
            word in symbols
            and start > t.title_length
            and t.text[start - 1 : start] == b" "
            and made[word] < 20
        ):
            made[word] += 1
            text = t.text[: start - 1] + b". " + word.capitalize() + t.text[end:]
            yield Document(
                t.pmid, text, t.title_length, "word", [Span(start + 1, end + 1, frozenset())], False
            )
