"""Communities are named by noun phrases that their articles bear out."""

import pytest
from conftest import read_table, run_coterie
from indexes import Workspace, article

# By three genes that share all their articles: the label, then each title and abstract.
# "{}" stands for the genes, and a label of None for their symbols.
THEMES = {
    "MLH1 MSH2 MSH6": (
        "DNA mismatch repair",
        [("{} Regulate DNA Mismatch Repair", "We show that DNA mismatch repair requires {}.")] * 8,
    ),
    "CTNNB1 AXIN1 TCF7L2": (
        "Wnt signaling",
        [("Wnt signaling in patients", "Novel mutations of {} activate Wnt signaling.")] * 8,
    ),
    "SOD1 TARDBP OPTN": (
        "amyotrophic lateral sclerosis, frontotemporal dementia",
        [
            (
                "Amyotrophic lateral sclerosis with frontotemporal dementia",
                "{} are linked to amyotrophic lateral sclerosis, and to frontotemporal dementia.",
            )
        ]
        * 8,
    ),
    "PMP22 GJB1 MFN2": (
        "Charcot-Marie-Tooth disease",
        [("Charcot Marie Tooth disease", "{} are lost in Charcot-Marie-Tooth disease.")] * 8,
    ),
    "BRCA1 BRCA2 PALB2": (
        "breast and ovarian cancer",
        [("On breast and ovarian cancer", "{} are lost in breast and ovarian cancer.")] * 8,
    ),
    "LRRK2 PINK1 PARK7": (
        "Parkinson\u2019s disease",
        [("Parkinson disease", "{} are lost in Parkinson\u2019s disease.")] * 8,
    ),
    # Singular and plural are one phrase, and a disease that one title names is no second subject.
    "MUC16 MUC1 ENO2": (
        "tumor markers",
        [("Tumor markers", "{} are tumor markers, as in breast cancer.")] * 15
        + [("Tumor markers", "{} are tumor markers.")] * 14
        + [("Breast cancer", "{} are a tumor marker.")],
    ),
    # Words of no subject; a method that no title names; a subject of one article in eight.
    "KANK1 KANK2 KANK3": (None, [("Normal regulation", "{} show normal regulation.")] * 8),
    "NIPA1 NIPA2 CYFIP1": (None, [("A study", "{} were seen by electron microscopy.")] * 8),
    "TNKS2 RNF146 PSMB7": (
        None,
        [("Retinitis pigmentosa", "{} are lost in retinitis pigmentosa.")]
        + [("A study", "{} were seen.")] * 7,
    ),
    # Longer than any phrase may be.
    "UPF1 SMG6 SMG7": (None, [("x" * 70 + "-" + "é" * 90, "{} bind " + "ab-" * 500)] * 8),
}


@pytest.fixture(scope="module")
def labels(tmp_path_factory):
    work = Workspace(tmp_path_factory.mktemp("labels"))
    symbols = " ".join(THEMES).split()
    work.save(
        "genes.tsv", "gene_id\tsymbol\n" + "".join(f"{i}\t{s}\n" for i, s in enumerate(symbols, 1))
    )
    texts = [
        [part.format("{}, {} and {}".format(*genes.split())) for part in text]
        for genes, (_, theme) in THEMES.items()
        for text in theme
    ]
    work.index(work.xml("a.xml", *(article(i, *text) for i, text in enumerate(texts, 1))))

    def find(threads):
        out = work.folder / f"result{threads}"
        run_coterie("communities", "--index", work.path, "--threads", threads, "-o", out)
        label_of = {row["community"]: row["label"] for row in read_table(out / "overview.tsv")}
        return {r["gene"]: label_of[r["community"]] for r in read_table(out / "communities.tsv")}

    return find(1), find(3)


@pytest.mark.parametrize("genes", THEMES)
def test_a_label_is_a_supported_noun_phrase_or_else_genes(labels, genes):
    wanted, found = THEMES[genes][0], labels[0][genes.split()[0]]
    if wanted:
        assert found == wanted
    else:
        assert sorted(found.split(", ")) == sorted(genes.split())


def test_threads_leave_no_trace(labels):
    assert labels[0] == labels[1]
