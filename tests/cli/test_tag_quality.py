"""The tagger with real nomenclatures: kinds of hard names, other species, and its accuracy."""

import pytest
from conftest import parse_table
from scoring import score_files
from test_tag import symbols_by_article, write_articles

HGNC, INFO = "genes/hgnc_complete_set.txt.gz", "genes/Homo_sapiens.gene_info.gz"

HUMAN = {
    "Visits took place on March 1 and Sept 9. IL6 and TNF were measured.": "IL6 TNF",
    "Part I": "",
    "protein tau": "MAPT",
    "Ru(bpy)2": "",
    "LTB(4)": "",
    "survival motor neuron 1 (SMN1) gene": "SMN1",
    "the GAA expansion in FXN": "FXN",
    "sigma-1 receptor (S1R)": "SIGMAR1",
    "Patients carrying HLA-DR3 or DR4 had more antibodies, and DR4 predicted diabetes.": "",
    "Infants with Tay-Sachs disease lack beta-hexosaminidase.": "",
    "the PHF-1 epitope of tau": "MAPT",
    "CFTR currents were measured in CFBE41o- cells.": "CFTR",
    "Spikes were seen at C3, C4 and T3 on the EEG.": "",
    "Complement C5 and C3 were low in patients.": "C3 C5",
    "A Myc tag was added to the C terminus of PTEN.": "PTEN",
    "FGFR3::TACC3 and ETV6::NTRK3 fusions were found.": "ETV6 FGFR3 NTRK3 TACC3",
    "BCR/ABL1 was detected in patients.": "ABL1 BCR",
    "HLA-B51 was common in patients with Behcet disease.": "HLA-B",
    "KRASG12C, IDH1R132H and KITD816V were found in patients.": "IDH1 KIT KRAS",
    "Human potassium-chloride cotransporter-2 was expressed.": "SLC12A5",
    "Tumours from patients showed MET amplification.": "MET",
    "Patients exercised at 5 MET for an hour.": "",
    "Serum sPD-L1, sCD25 and sIL-6R rose in patients.": "CD274 IL2RA IL6R",
    "TAZ and YAP drive Hippo signalling in human tumours.": "WWTR1 YAP1",
    "TAZ variants cause cardiomyopathy and neutropenia in boys with Barth syndrome.": "TAFAZZIN",
    "In eggplant roots, PIN1 and ARF1 expression rose with auxin.": "",
    "Rotavirus NSP1 degrades IRF3 in human cells.": "IRF3",
    "Dopamine antagonists bind D4/5-HT2A receptors.": "HTR2A",
    "Progesterone receptor (PR) isoforms PR-A and PR-B were expressed.": "PGR",
    "Antibodies bound the C2 domain of factor VIII.": "F8",
    "BRCA1/2 carriers had IDH1/2 mutations.": "BRCA1 BRCA2 IDH1 IDH2",
    "Nodal involvement predicted survival in HER2-positive cancer.": "ERBB2",
    "Human K-RasG12D raised p-4EBP1, renin and let-7b.": "EIF4EBP1 KRAS MIRLET7B REN",
    "Exon 3 of the WASP gene was deleted in patients.": "WAS",
    "In patients, FGF23 and 1,25(OH)2D rose.": "FGF23",
    "Patients with Diamond-Blackfan anemia (DBA) were short.": "",
    "Helicobacter pylori CagA and VacA induce IL-8 in human cells.": "CXCL8",
}
MOUSE = {
    "Trp53 and Mdm2 interact.": "Mdm2 Trp53",
    "Ptenfl/fl and ApcMin/+ mice had tumours.": "Apc Pten",
    "p53 and IL-6 rose in mice.": "Il6 Trp53",
    "TP53 and IL-6 rose in patients.": "",
}
YEAST = {
    "Cdc28p phosphorylates Rad51p": "CDC28 RAD51",
    "YBR160W": "CDC28",
    "The sir2\u0394 and rad52-1 strains grew slowly.": "RAD52 SIR2",
    "BRCA2 loads RAD51 in breast cancer cells from patients.": "",
    "PALB2 connects BRCA1 and BRCA2, which loads RAD51 onto damaged DNA in breast cancer.": "",
    "In C. elegans, rad-51 foci persist.": "",
}


def gene_options(data, *files):
    return [word for file in files for word in ("--genes", data / file)]


@pytest.mark.parametrize(
    ("files", "cases"),
    [
        ([HGNC], HUMAN),
        ([HGNC, INFO], HUMAN),
        (["species/Mus_musculus.gene_info.gz"], MOUSE),
        (["species/Saccharomyces_cerevisiae.gene_info.gz"], YEAST),
    ],
    ids=["hgnc", "both", "mouse", "yeast"],
)
def test_kinds_of_names(coterie, data, tmp_path, files, cases):
    done = coterie("tag", *gene_options(data, *files), write_articles(tmp_path / "a.txt", cases))
    assert dict(zip(cases, symbols_by_article(done, len(cases)), strict=True)) == cases


def test_only_animals_have_orthologues(coterie, data, tmp_path):
    cases = {
        "In septic rats, Il6 expression rose.": "IL6",
        "Pten-null mice and zebrafish lacking sox8 were small.": "PTEN SOX8",
        "In soybean, CRY1 and CRY2 control flowering.": "",
        "In budding yeast, CDC42 controls growth.": "",
        "EBV LMP1 binds TRAF2 in mice.": "TRAF2",
    }
    articles = write_articles(tmp_path / "a.txt", cases)
    done = coterie("tag", "--orthologues", *gene_options(data, HGNC, INFO), articles)
    assert dict(zip(cases, symbols_by_article(done, len(cases)), strict=True)) == cases


def test_accuracy_has_not_fallen(coterie, data, tmp_path):
    """The model has seen these articles, so this shows only that it still fits the code."""
    found = tmp_path / "found.tsv"
    done = coterie("tag", *gene_options(data, HGNC, INFO), data / "gold/bc2gn.pubtator")
    found.write_text(done.stdout)
    assert score_files(["genes", str(data / "gold/bc2gn.tsv"), str(found)])["f1"] > 0.85

    gold = {(r["pmid"], r["gene_id"]) for r in parse_table((data / "gold/bc2gn.tsv").read_text())}
    given = {(r["pmid"], r["gene_id"]): float(r["probability"]) for r in parse_table(done.stdout)}
    sure = [pair for pair, probability in given.items() if probability >= 0.9]
    right = sum(pair in gold for pair in sure) / len(sure)
    assert right == pytest.approx(sum(map(given.get, sure)) / len(sure), abs=0.06)
    assert sum(pair in gold for pair in given) / len(given) < right - 0.03


@pytest.mark.slow
def test_links_and_communities_have_not_worsened(coterie, data, tmp_path):
    """On a third of the corpus and with few runs, so the scores are below bench/evidence.py's."""
    index, result = tmp_path / "index", tmp_path / "result"
    coterie("index", *gene_options(data, HGNC), "-o", index, data / "pubmed/more")
    coterie("communities", "--index", index, "--runs", 3, "-o", result)
    sets = [str(data / f"gene-sets/{name}.gmt") for name in ("reactome", "go_bp")]
    links = score_files(["links", str(result / "network.tsv"), sets[0]])
    universe = str(data / "genes/studied-genes.txt")
    groups = score_files(["communities", universe, str(result / "communities.tsv"), *sets])
    assert links["precision_at_10000"] > 0.65
    assert groups["score"] > 0.2
