"""The tables that abstracts and gene2pubmed teach, with a first model as the teacher."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from labelled import genes_of, links
from model_file import (
    GROUPS,
    PROFILE,
    SIGNATURE_WORDS,
    TOPICS,
    WEIGHT_SCALE,
    WORDS,
    Net,
    Tables,
    Terms,
    pack,
    places_in_buckets,
    to_bytes,
    word_buckets,
)
from probe import MENTION, OPTION, Run, Tagger, Text, bits
from scipy import sparse
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

SURE = 0.85
MAX_LINKS = 10  # an article with more is a screen, and says little of each gene
PROFILES = 20000
FIRST_GENOME = 15_000_000  # a PMID; since then, few genes were new when first studied
CONTEXT_TERMS, HEAD_TERM = 8, 10  # in the order of cot_describe_mention
FIRST_GERM = 7  # of the organism groups
HUMAN, MOUSE, RAT = range(3)
MOLECULAR, USUAL_CASE, DISCOVERY = range(GROUPS, GROUPS + 3)  # the other columns of a scene
NAME = 0  # of the signs of an organism


def incidence(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_matrix:
    matrix = sparse.csr_matrix((np.ones(len(rows), "f4"), (rows, columns)), shape)
    matrix.data[:] = 1
    return matrix


def choose_words(run: Run, molecular: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The model's words, the commonest first, and each occurrence's number among them or 0."""
    stems, numbers = np.unique(run.words["stem"], return_inverse=True)
    counts = np.bincount(numbers, np.where(molecular[run.words["article"]], 1, 0.3))
    order = np.argsort(-counts, kind="stable")
    order = order[places_in_buckets(word_buckets(stems[order])) < 2][: WORDS - 1]
    renumbered = np.zeros(len(stems), "i4")
    renumbered[order] = np.arange(1, WORDS)
    return stems[order], renumbered[numbers]


def organisms_named(run: Run, count: int) -> np.ndarray:
    """The group of each article that names just one, or -1. Germs count only without a host."""
    seen = run.words[run.words["is_organism"]]
    seen = seen[(seen["sign"] == NAME) | (seen["group"] == HUMAN)]
    named = incidence(seen["article"], seen["group"], (count, GROUPS)).toarray()
    named[named[:, :FIRST_GERM].any(axis=1), FIRST_GERM:] = 0
    return np.where(named.sum(axis=1) == 1, named.argmax(axis=1), -1)


def first_articles() -> set[int]:
    """The earliest few on each gene, leaving out screens."""
    by_gene = defaultdict(list)
    for pmid, genes in sorted(links().items()):
        for gene in genes if len(genes) <= 3 else ():
            by_gene[gene].append(pmid)
    return {pmid for pmids in by_gene.values() for pmid in pmids[:5] if pmid < FIRST_GENOME}


def sample_evenly(classes: np.ndarray, most: int) -> np.ndarray:
    order = np.random.default_rng(1).permutation(len(classes))
    return np.concatenate([order[classes[order] == c][:most] for c in range(classes.max() + 1)])


def fit_scene(
    tables: Tables, first: int, uses: sparse.csr_matrix, classes: np.ndarray, masked: np.ndarray
) -> None:
    """Guesses an article's class, unless that is -1, from its words. Two take one column."""
    rows = sample_evenly(classes, 10000)
    scaled = (
        sparse.diags(1 / np.sqrt(uses[rows].getnnz(axis=1) + 16))
        @ uses[rows]
        @ sparse.diags(1.0 * ~masked)
    )
    fitted = LogisticRegression(C=5, max_iter=2000, tol=0.03).fit(scaled, classes[rows])
    columns = slice(first, first + len(fitted.coef_))
    tables.words["scene"][:, columns] = to_bytes(fitted.coef_.T, 8)
    tables.scene_bias[columns] = fitted.intercept_


def fit_topics(tables: Tables, uses: sparse.csr_matrix, molecular: np.ndarray) -> np.ndarray:
    """Latent semantic analysis. Returns each article's direction, as the tagger computes it."""
    articles = uses.getnnz(axis=0)
    rarity = np.log(uses.shape[0] / (articles + 50)) * (articles < uses.shape[0] / 8)
    sample = normalize(uses[sample_evenly(molecular.astype(int), 30000)] @ sparse.diags(rarity))
    directions = randomized_svd(sample.astype("f4"), TOPICS + 1, n_iter=4, random_state=1)[2][1:]
    vectors = directions.T * rarity[:, None]
    vectors /= (
        np.linalg.norm(vectors, axis=1, keepdims=True) ** 0.3 + 1e-9
    )  # rare words need a few bits too
    tables.words["topic"] = to_bytes(vectors, 127 / np.quantile(np.abs(vectors), 0.9995))
    return normalize(uses @ tables.words["topic"].astype("f4"))


def fit_profiles(
    tables: Tables,
    about: sparse.csr_matrix,
    ids: np.ndarray,
    uses: sparse.csr_matrix,
    directions: np.ndarray,
    together: sparse.csr_matrix,
) -> None:
    """`about` is genes by articles. A gene with few takes after the genes linked with it."""
    profiles = tables.profiles[1:]
    support = np.asarray(about.sum(axis=1)).ravel()
    profiles["support"] = np.rint(16 * np.log1p(support))
    summed = about @ directions
    own = summed / (support[:, None] + 2)
    borrowed = normalize(together @ own)
    profiles["topic"] = to_bytes(
        normalize(summed + borrowed) * ((support + 1) / (support + 2))[:, None], 127
    )
    background = np.asarray(uses[about.getnnz(axis=0) > 0].mean(axis=0)).ravel() + 1e-4
    counts = (about @ uses).tocsr()
    for gene in np.flatnonzero(support):
        row = slice(*counts.indptr[gene : gene + 2])
        words, count = counts.indices[row], counts.data[row]
        share = np.maximum(count - 0.4, 0.01) / (support[gene] + 1)
        gain = share * (np.log(share / background[words]) - 1)
        best = np.argsort(-gain, kind="stable")[:SIGNATURE_WORDS]
        best = best[gain[best] > 0]
        profiles["signature"][gene, : len(best)] = words[best]


def log_odds_by_key(keys: np.ndarray, outcomes: np.ndarray, least: int) -> Terms:
    """Relative to all, and shrunk towards them."""
    unique, numbers, counts = np.unique(keys, return_inverse=True, return_counts=True)
    mean = outcomes.mean()
    rate = (np.bincount(numbers, outcomes) + 2 * mean) / (counts + 2)
    values = logit(rate) - logit(mean)
    kept = (counts >= least) & (unique > 0)
    return Terms(unique[kept], values[kept] / 2)


def fit_context(run: Run) -> Terms:
    """Which neighbours go with the forms that the teacher takes for genes, and which long forms."""
    mentions = run.mentions[run.subjects]
    is_gene = (mentions["identity"] > 0.5) & ~is_no_gene(mentions)
    order = np.random.default_rng(1).permutation(len(mentions))
    once = order[np.unique(mentions["form"][order], return_index=True)[1]]
    # Ordinary words are no hard case, and would swamp those that are.
    hard = mentions["traits"][once] & bits("FAMILY", "LOWER_SYMBOL") == 0
    once = once[hard & (np.abs(mentions["identity"][once] - 0.5) > 0.2)]
    keys, columns, counts = np.unique(
        run.terms[once, :CONTEXT_TERMS], return_inverse=True, return_counts=True
    )
    common = np.argsort(-counts, kind="stable")[: (counts >= 6).sum()]
    matrix = incidence(np.arange(len(columns)) // CONTEXT_TERMS, columns, (len(once), len(keys)))
    fitted = LogisticRegression(
        C=0.3, max_iter=500, tol=1, solver="liblinear", dual=True, random_state=1
    ).fit(matrix[:, common], is_gene[once])
    defined = once[run.terms[once, HEAD_TERM] > 0]
    return log_odds_by_key(run.terms[defined, HEAD_TERM], is_gene[defined], 2) + Terms(
        keys[common], fitted.coef_[0]
    )


def fit_spellings(run: Run, texts: Sequence[Text]) -> Terms:
    """Half the log odds that a gene so written is human, not a mouse's: by its shape, and then
    what its very letters add. Curators link no human gene to an article on mice alone."""
    seen = run.words[run.words["is_organism"]]
    hinted = incidence(seen["article"], seen["group"], (len(texts), GROUPS)).toarray() > 0
    linked = np.array([text.pmid in links() for text in texts])
    on_mice = hinted[:, MOUSE] & ~hinted[:, RAT] & ~linked
    on_humans = (organisms_named(run, len(texts)) == HUMAN) | linked
    on_humans &= ~hinted[:, MOUSE] & ~hinted[:, RAT]
    uses = run.mentions[
        (run.mentions["letters"] > 0) & (on_mice | on_humans)[run.mentions["article"]]
    ]
    uses = uses[
        np.unique(uses["article"].astype("u8") << 32 | uses["letters"], return_index=True)[1]
    ]
    human = on_humans[uses["article"]]
    _, first, spelling, counts = np.unique(
        uses["letters"], return_index=True, return_inverse=True, return_counts=True
    )
    shapes, shape = np.unique(uses["shape"], return_inverse=True)
    rare = 1 / counts[spelling]  # a shape speaks for the spellings that are too rare to
    by_shape = (np.bincount(shape, human * rare) + 8 * human.mean()) / (
        np.bincount(shape, rare) + 8
    )
    expected = by_shape[shape[first]]
    by_letters = (np.bincount(spelling, human) + 6 * expected) / (counts + 6)
    added = logit(by_letters) - logit(expected)
    kept = np.abs(added) > 0.2
    return Terms(shapes, (logit(by_shape) - logit(human.mean())) / 2) + Terms(
        uses["letters"][first][kept], added[kept] / 2
    )


def fit_link_rates(tagger: Tagger, texts: Sequence[Text]) -> Terms:
    """How often curators link a gene to the articles that use one of its spellings."""
    linked = [t for t in texts if t.pmid in links()]
    run = tagger.run(linked, OPTION, features=False)
    pairs = run.options[run.subjects][["article", "gene"]].tolist()
    outcomes = np.array([gene in links()[linked[article].pmid] for article, gene in pairs])
    return log_odds_by_key(run.terms[:, 0], outcomes, 1)


def locus_of(location: str) -> tuple[int, int]:
    """As a cot_locus."""
    if not (found := re.match(r"(\d+|[XY])(?:([pq])(\d))?", location)):
        return 0, 0
    chromosome, arm, band = found.groups("0")
    return {"X": 23, "Y": 24}.get(chromosome) or int(chromosome), int(band) * (
        -1 if arm == "p" else 1
    )


def list_profiles(tables: Tables, excluded: set[int]) -> tuple[np.ndarray, sparse.csr_matrix]:
    """The most studied genes, and how often curators link two of them to one article."""
    human = genes_of("human")
    focused = [g for pmid, g in links().items() if len(g) <= MAX_LINKS and pmid not in excluded]
    fame = Counter(gene for genes in focused for gene in genes if gene in human)
    ids = np.array(sorted(fame, key=lambda gene: (-fame[gene], gene))[:PROFILES])
    symbols = [b"\0", *(human[gene].symbol.encode() + b"\0" for gene in ids)]
    tables.profiles, tables.symbols = np.zeros(len(ids) + 1, PROFILE), b"".join(symbols)
    tables.profiles["id"][1:] = ids
    tables.profiles["symbol"][1:] = np.cumsum([len(symbol) for symbol in symbols[:-1]])
    tables.profiles["fame"][1:] = np.rint(16 * np.log1p([fame[gene] for gene in ids]))
    loci = np.transpose([locus_of(human[gene].location) for gene in ids])
    tables.profiles["chromosome"][1:], tables.profiles["band"][1:] = loci
    number = {gene: i for i, gene in enumerate(ids.tolist())}
    pairs = np.array(
        [(i, number[g]) for i, genes in enumerate(focused) for g in genes if g in number]
    )
    linked = incidence(pairs[:, 0], pairs[:, 1], (len(focused), len(ids)))
    return ids, (linked.T @ linked).sqrt()


def learn_tables(
    tagger: Tagger, teacher: Sequence[Net], texts: Sequence[Text], excluded: set[int]
) -> Tables:
    tables = Tables()
    run = tagger.run(texts, MENTION, features=False, words=True)
    sure = run.mentions[(run.mentions["identity"] > SURE) & ~is_no_gene(run.mentions)]
    molecular = np.bincount(sure["article"], minlength=len(texts)) > 0
    tables.stems, numbers = choose_words(run, molecular)
    known = numbers > 0
    uses = incidence(run.words["article"][known], numbers[known], (len(texts), WORDS))
    lower = np.bincount(numbers, run.words["shape"] == 0, WORDS) / (np.bincount(numbers) + 3)
    tables.words["scene"][1:, USUAL_CASE] = to_bytes(lower[1:], WEIGHT_SCALE)
    masked = np.bincount(numbers, run.words["is_organism"], WORDS) > 0
    has_candidate = (
        np.bincount(run.mentions["article"], run.mentions["identity"] > 0.2, len(texts)) > 0
    )
    organism = organisms_named(run, len(texts))
    on_vertebrates = organism <= 3
    organism[(organism <= 2) & ~has_candidate] = -1  # mammals are plentiful enough to be choosy
    # Most articles that name humans are clinical, but the hard cases are on cells and molecules.
    pmids = np.array([text.pmid for text in texts])
    linked = np.isin(pmids, list(links()))
    organism[(organism == HUMAN) & ~linked & (pmids % 4 > 0)] = -1
    seen = run.words[run.words["is_organism"]]
    organism[linked & (np.bincount(seen["article"], minlength=len(texts)) == 0)] = HUMAN
    fit_scene(tables, 0, uses, organism, masked)
    fit_scene(tables, MOLECULAR, uses, molecular.astype(int), masked)
    first = np.isin(pmids, list(first_articles()))
    fit_scene(
        tables,
        DISCOVERY,
        uses,
        np.where(first, 1, np.where(molecular & (pmids > FIRST_GENOME), 0, -1)),
        masked,
    )
    directions = fit_topics(tables, uses, molecular)

    ids, together = list_profiles(tables, excluded)
    number = {gene: i for i, gene in enumerate(ids.tolist())}
    pairs = set(sure[on_vertebrates[sure["article"]]][["article", "gene"]].tolist())
    pairs |= {
        (i, gene)
        for i, t in enumerate(texts)
        if len(genes := links().get(t.pmid, ())) <= MAX_LINKS
        for gene in genes
    }
    articles, rows = np.array([(i, number[gene]) for i, gene in pairs if gene in number]).T
    about = incidence(rows, articles, (len(ids), len(texts)))
    about = about @ sparse.diags(np.maximum(about.getnnz(axis=0) / 2, 1) ** -0.5)
    fit_profiles(tables, about.tocsr(), ids, uses, directions, together)

    tagger.use(pack(tables, teacher))
    tables.priors = fit_spellings(run, texts) + fit_link_rates(tagger, texts) + fit_context(run)
    return tables


def is_no_gene(mentions: np.ndarray) -> np.ndarray:
    """The labelled corpora hold too few diseases, families and viruses to teach them."""

    def has(traits: str) -> np.ndarray:
        return mentions["traits"] & bits("FAMILY", traits) > 0

    def is_listed_as(marks: str) -> np.ndarray:
        return mentions["marks"] & bits("SYMBOL", marks) > 0

    approved = is_listed_as("EXACT_SYMBOL COMMON_NAME") | (
        is_listed_as("FULL_NAME") & ~is_listed_as("DISEASE_NAME")
    )
    disease = (
        has("DEFINED_AS_DISEASE")
        | is_listed_as("DISEASE_NAME")
        | (has("DISEASE") & ~has("DEFINED"))
    )
    other = has("FAMILY COMPOUND DEFINED_AS_FAMILY") | (has("VIRAL") & has("ANY_NEAR_GERM"))
    return (disease & ~has("ANY_CALLED_GENE") & ~(approved & has("ANY_CUE"))) | (
        other & ~approved & ~has("DEFINED_AS_GENE DEFINED_AS_NAME")
    )
