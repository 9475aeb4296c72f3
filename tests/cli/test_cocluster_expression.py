"""Co-clustering of expression matrices, and the way back to the literature."""

from collections import Counter

import numpy as np
import pytest
from cocluster_inputs import cocluster, grouped, matrix_rows, planted_expression, write_labels
from conftest import read_table
from indexes import Workspace, article
from sample_inputs import write_rows
from scipy.stats import ttest_ind

VALUES, SAMPLES = planted_expression()
GENES = [f"g{i}" for i in range(len(VALUES))]
GROUPS = grouped(SAMPLES, lambda name: name[0])


STATISTICS = {
    "DESeq2": ["baseMean", "log2FoldChange", "lfcSE", "stat", "pvalue", "padj"],
    "limma": ["logFC", "AveExpr", "t", "P.Value", "adj.P.Val", "B"],
    "edgeR": ["logFC", "logCPM", "F", "PValue", "FDR"],
    "Seurat": ["p_val", "avg_log2FC", "pct.1", "pct.2", "p_val_adj", "cluster"],
    "contrasts": ["KO_vs_WT.log2FoldChange", "KO_vs_WT.stat", "padj (KO vs WT)"],
    "spreadsheet": ["WT mean", "WT SD", "avg_KO", "Fold change", "mean_ctrl", "ctrlMean"],
    "BioMart": ["entrezgene_id", "chromosome_name", "start_position", "Gene % GC content"],
}


def lines(rows, separator="\t"):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


@pytest.fixture
def run(tmp_path):
    """Clusters values, or the text of a file."""

    def run_on(matrix, *options, genes=None, samples=SAMPLES, **more):
        text = matrix if isinstance(matrix, str) else lines(matrix_rows(matrix, samples, genes))
        (tmp_path / "m.txt").write_text(text)
        return cocluster(tmp_path / "out", "--matrix", tmp_path / "m.txt", *options, **more)

    return run_on


@pytest.mark.parametrize("options", [(), ("--tree",), ("--preset", "paper", "--noise", 0.5)])
def test_two_blocks_with_an_empty_row_and_column(run, options):
    rows = [[5, 4, 1, 0, 0], [4, 5, 0, 1, 0], [1, 0, 5, 4, 0], [0, 1, 4, 5, 0], [0] * 5]
    result = run(rows, *options, genes=list("12345"), samples=list("12345"))
    for table in ("items", "features"):
        assert result.groups(table) == {frozenset("12"), frozenset("34")}
        assert result.table(table)[4] == {
            "id": "5",
            "cluster": "",
            "score": "",
            "set_aside": "empty",
        }
    assert result.column("items", "cluster") == result.column("features", "cluster")


def test_genes_are_ranked_by_their_correlation_with_the_cluster(run):
    result = run(VALUES)
    assert result.groups() == GROUPS
    unit = np.sqrt(VALUES / VALUES.sum(0))
    inside = np.array([sample[0] == "a" for sample in SAMPLES])
    correlations = {g: np.corrcoef(row, inside)[0, 1] for g, row in zip(GENES, unit, strict=True)}
    ranked = sorted(GENES, key=lambda g: (correlations[g] < 0, -abs(correlations[g])))
    assert [row["id"] for row in result.table("features")] == ranked
    for row in result.table("features"):
        signed = float(row["score"]) * (1 if row["cluster"] == "C1" else -1)
        assert signed == pytest.approx(correlations[row["id"]], abs=1e-5)


def test_the_slides_weights(run):
    result = run(VALUES, "--preset", "paper")
    matrix = VALUES * np.log(len(SAMPLES) / (VALUES > 50).sum(1, keepdims=True))
    by_gene, by_sample = matrix.sum(1) ** -0.5, matrix.sum(0) ** -0.5
    u = np.linalg.svd(by_gene[:, None] * matrix * by_sample)[0]
    scores = result.column("features", "score")
    assert [float(scores[g]) for g in GENES] == pytest.approx(abs(by_gene * u[:, 1]), abs=2e-6)


def other_forms():
    header, *rows = matrix_rows(VALUES, SAMPLES)
    noted = [[row[0], "a gene, of sorts", *row[1:]] for row in rows]
    quoted = [f'"{sample}"' for sample in SAMPLES]
    yield "csv", lines([["", *quoted], *rows], ",")
    yield "decimal commas", lines([header, *rows], ";").replace(".", ",")
    yield "R", lines([quoted, *rows], " ")
    yield "comment", "# made by a tool\n#" + lines([header, *rows])
    yield "shuffled", lines([[row[0], *row[:0:-1]] for row in [header, *rows[::-1]]])
    yield "description", lines([["probe", "Description", *SAMPLES], *noted])
    yield "label row", lines([header, ["label", *[0, 900] * 6], *rows])
    yield (
        "summary rows",
        lines([header, *rows, ["Total", *range(12)], ["__no_feature", *range(12)]]),
    )
    yield "words for labels", lines([header, ["class", *(s[0] for s in SAMPLES)], *rows])
    yield "column of words", lines([[*header, "biotype"], *([*row, "lncRNA"] for row in rows)])
    entrez = ([row[0], 7000 + i, *row[1:]] for i, row in enumerate(rows))
    yield "cBioPortal", lines([["Hugo_Symbol", "Entrez_Gene_Id", *SAMPLES], *entrez])
    for program, names in STATISTICS.items():
        added = ([*row, *(0.5 for _ in names)] for row in rows)
        yield program, lines([[*header, *names], *added])
    late = ([*row, "lncRNA" if i else "NA"] for i, row in enumerate(rows))
    yield "words after a blank", lines([[*header, "biotype"], *late])
    yield "ids last", lines(row[::-1] for row in [header, *rows])
    yield "row numbers", lines([["", *header], *([i, *row] for i, row in enumerate(rows))], ",")
    merged = ([i, *row] for i, row in enumerate(rows, 1))
    yield "R's merge", lines([["", "Row.names", *SAMPLES], *merged], ",")
    yield "gct 1.2", "#1.2\n60\t12\n" + lines([["Name", "Description", *SAMPLES], *noted])
    batch = ["batch", "na", *"xy" * 6]
    yield "gct 1.3", "#1.3\n60\t12\t1\t1\n" + lines([["id", "note", *SAMPLES], batch, *noted])
    table = [["!series_matrix_table_begin"], ['"ID_REF"', *quoted], *rows]
    yield "geo", '!Series_title\t"A, b"\n\n' + lines(table) + "!series_matrix_table_end\n"


FORMS = dict(other_forms())


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_matrix_gives_the_same_tables(run, form):
    assert run(VALUES).tables() == run(FORMS[form]).tables()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gene\ta\tb\ng1\t1\t2\ng2\t1\n", "m.txt:3: column 3"),
        ("gene\ta\tb\ng1\t1\t2\t3\ng2\t1\t2\n", "m.txt:2: column 4"),
        ("gene\ta\tb\ng1\t1\t2\ng2\thigh\t2\n", "m.txt:3: column 2: 'high'"),
        ("gene\ta\tb\ng1\thigh\t2\ng2\t1\t2\n", "m.txt:3: column 2 holds a number here"),
        ("gene\ta\tb\ng1\t1\t2\ng2\t1\tInf\n", "m.txt:3: column 3"),
        ("gene\ta\tb\ng1\t1\t2\ng2\t1\t1e300\n", "m.txt:3: column 3"),
        ("gene\ta\ta\ng1\t1\t2\n", "m.txt:1: column 3"),
        ("g1\t1.5\t2\ng2\t1\t2\n", "m.txt:1: the first row holds numbers"),
        ("gene\ta\tb\n", "no genes"),
        (lines([["", *STATISTICS["limma"]], ["g1", *range(6)]]), "no samples, only statistics"),
        ("gene\ta\tb\ng1\t1\t2\t3\ng2\t1\t2\t3\n", "lack the name of a sample"),
        ("", "no matrix"),
        ("gene\ta\tb\ng1\t0\t0\n", "no gene is left"),
        (FORMS["gct 1.2"].rsplit("g59", 1)[0], "60 genes and 12 samples are declared, but 59"),
        (FORMS["geo"].rsplit("g59", 1)[0], "cut short"),
    ],
    ids=lambda value: value[:24],
)
def test_bad_matrices_are_named(run, text, message):
    assert message in run(text, status=1).messages


def test_columns_that_are_no_samples_are_listed(run):
    result = run(VALUES, samples=["start", *SAMPLES[1:-1], "End"])
    assert "not taken as samples: 'start', 'End'" in result.messages


@pytest.mark.parametrize("odd", [(0, 1), (-3, 3), (1e7, 1e8)])
def test_a_statistic_under_any_name_is_refused(run, odd):
    values = np.column_stack([VALUES, np.linspace(*odd, len(VALUES))])
    assert "'extra' is no sample" in run(values, samples=[*SAMPLES, "extra"], status=1).messages


def test_a_summary_or_a_note_on_the_samples_scale_is_refused(run):
    draw = np.random.default_rng(1)
    values = draw.lognormal(5, 2, (300, 1)) * draw.lognormal(0, 0.3, (300, 12))
    assert len(run(values).table("items")) == 12
    for odd in (values.sum(1), values.mean(1), draw.uniform(500, 9000, 300)):
        refused = run(np.column_stack([values, odd]), samples=[*SAMPLES, "extra"], status=1)
        assert "'extra' is no sample" in refused.messages


@pytest.mark.parametrize("names", ["ABCDEFPQTZtb", [f"PVALB_{i}" for i in range(12)]])
def test_samples_named_somewhat_like_statistics_stay(run, names):
    assert len(run(VALUES, samples=list(names)).table("items")) == 12


def test_labels_that_differ_only_in_case_are_pointed_out(run, tmp_path):
    labels = write_rows(tmp_path / "labels", zip(SAMPLES, ["wt", "WT", "ko"] * 4, strict=True))
    assert "differ only in case" in run(VALUES, "--labels", labels).messages


def test_the_limits_on_clusters_and_labels(run, tmp_path):
    values, samples = planted_expression(sizes=(501, 500), genes=4)
    assert "500" in run(values, samples=samples, k=501, status=2).messages

    def with_labels(count, *options, status=0):
        rows = [("id", "label"), *((s, f"l{i % count}") for i, s in enumerate(samples))]
        labels = write_rows(tmp_path / "labels", rows)
        return run(values, "--labels", labels, *options, samples=samples, status=status)

    assert len(with_labels(1000).table("confusion")[0]) == 1 + 1000
    assert "more than 1000 different labels" in with_labels(1001, status=1).messages
    assert "2 to 50 classes" in with_labels(51, "--select-p", 1, status=2).messages


def test_k_may_reach_but_not_pass_the_number_of_samples(run):
    assert len(run(VALUES, k=12).groups()) == 12
    assert "only 12 samples" in run(VALUES, k=13, status=2).messages


def test_repeated_and_mangled_gene_names_are_kept(run):
    result = run(VALUES, genes=["TP53", "TP53", "6-Sep", "=cmd()", *GENES[4:]])
    rows = result.table("features")
    assert sorted(row["cluster"] for row in rows if row["id"] == "TP53") == ["C1", "C2"]
    assert {"6-Sep", "'=cmd()"} <= {row["id"] for row in rows}
    assert "'6-Sep'" in result.messages and "spreadsheet" in result.messages


def test_missing_and_negative_values(run):
    values = VALUES.astype(object)
    values[0, 1], values[1, 2], values[2, 8], values[3, :8], values[4] = "NA", "", -80, "NaN", -5
    result = run(np.column_stack([values, ["NA"] * 60]), samples=[*SAMPLES, "lost"])
    assert result.groups() == GROUPS
    assert result.aside() == {"lost": "empty"}
    assert result.aside("features") == {"g3": "missing", "g4": "empty"}


@pytest.mark.parametrize("options", [(), ("--preset", "paper")])
def test_a_log_scale_is_undone(run, options):
    linear = run(VALUES, *options).column("features", "score")
    result = run(np.log2(VALUES + 1), *options)
    assert "log2" in result.messages
    for gene, score in result.column("features", "score").items():
        assert float(score) == pytest.approx(float(linear[gene]), abs=1e-4)


def test_the_noise_level_never_erases_data_silently(run):
    ratios = np.log2(VALUES / VALUES.mean(1, keepdims=True))
    assert run(ratios).groups() == GROUPS
    assert "noise level of 50" in run(ratios, "--preset", "paper", status=1).messages
    mostly_low = np.vstack([VALUES[:20], VALUES[20:] / 100])
    assert "40 of 60 genes have no weight" in run(mostly_low, "--preset", "paper").messages


def test_one_extreme_value_takes_neither_a_cluster_nor_the_top_rank(run):
    values = VALUES.copy()
    values[0, 9] = 1e7
    assert run(values, "--max-spike", 0).groups() != GROUPS
    result = run(values)
    assert result.groups() == GROUPS
    assert all("g0," not in row["top_features"] for row in result.table("clusters"))


@pytest.mark.parametrize(
    ("option", "level", "passes"),
    [
        ("--min-level", 22, VALUES.min(1) > 22),
        ("--min-fold", 20, VALUES.max(1) >= 20 * VALUES.min(1)),
        ("--min-range", 450, np.ptp(VALUES, axis=1) >= 450),
    ],
)
def test_variation_filters(run, option, level, passes):
    dropped = {gene: "filtered" for gene, kept in zip(GENES, passes, strict=True) if not kept}
    assert dropped and run(VALUES, option, level).aside("features") == dropped


def test_scaled_genes_lose_their_level(run):
    plain = run(VALUES, "--scale-genes").column("features", "score")
    moved = run(VALUES * np.arange(1, 61)[:, None] + 100, "--scale-genes")
    for gene, score in moved.column("features", "score").items():
        assert float(score) == pytest.approx(float(plain[gene]), abs=1e-3)


def test_selection_is_welchs_test_and_is_marked_supervised(run, tmp_path):
    values = np.vstack([VALUES[:30], np.random.default_rng(2).lognormal(4, 1, (30, 12)).round(2)])
    labels = write_labels(tmp_path / "labels.tsv", SAMPLES)
    assert run(values, "--labels", labels).table("clusters")[0]["supervised"] == "no"
    result = run(values, "--labels", labels, "--select-p", 0.01)
    p = ttest_ind(values[:, :7], values[:, 7:], axis=1, equal_var=False).pvalue
    found = result.column("features", "supervised_p")
    assert [float(found[gene]) for gene in GENES] == pytest.approx(p, rel=1e-4)
    assert result.aside("features") == {GENES[g]: "unselected" for g in np.flatnonzero(p >= 0.01)}
    assert "supervised" in result.messages
    within = ("--within", result.folder, "--cluster", "C1")
    below = cocluster(tmp_path / "below", "--matrix", tmp_path / "m.txt", *within)
    assert {row["supervised"] for row in result.table("clusters") + below.table("clusters")} == {
        "yes"
    }


@pytest.mark.parametrize(
    "text",
    [
        "12 2 1\n# b a\n" + "1 " * 7 + "0 " * 5,
        "12 2 1\r\n#b\ta\r\n" + "a\t" * 7 + "b\t" * 5 + "\r\n",
        "12 2 1\n# a b\n" + "x " * 7 + "y " * 5,
        lines((sample, sample[0]) for sample in SAMPLES),
        lines([("Sex", "Group", "Sample"), *(("f", s[0], s) for s in SAMPLES[::-1])], ","),
        lines([("condition", "sex"), *((s, s[0], "f") for s in SAMPLES)], " "),
        lines([("id", "label"), *((i + 1, s, s[0]) for i, s in enumerate(SAMPLES))]),
    ],
    ids=["numbers", "names", "first appearance", "no header", "csv", "row names", "row numbers"],
)
def test_forms_of_labels(run, tmp_path, text):
    (tmp_path / "labels").write_text(text)
    assert run(VALUES, "--labels", tmp_path / "labels").table("confusion") == [
        {"cluster": "C1", "a": "7", "b": "0"},
        {"cluster": "C2", "a": "0", "b": "5"},
    ]


def test_null_is_a_label_and_a_no_break_space_makes_none(run, tmp_path):
    names = ["wild type"] * 6 + ["wild\xa0type"] + ["null"] * 4 + ["NULL"]
    labels = write_rows(tmp_path / "labels", [("id", "label"), *zip(SAMPLES, names, strict=True)])
    assert run(VALUES, "--labels", labels).table("confusion") == [
        {"cluster": "C1", "null": "0", "wild type": "7"},
        {"cluster": "C2", "null": "4", "wild type": "0"},
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,label\na0,x\na1,AML, M3\n", "labels:3: column 3"),
        ("11 2 1\n# a b\n" + "0 " * 11, "11 labels for 12"),
        ("12 2 1\n# a b\n" + "x y z " * 4, "needs a name"),
        ("id\tlabel\nq\tx\n", "none of the ids"),
        ("id\tlabel\na0\tx\na0\ty\n", "labels:3: 'a0' is given both"),
        ("id\tsex\tage\na0\tf\t3\n", "no column 'label'"),
    ],
)
def test_bad_labels_are_named(run, tmp_path, text, message):
    (tmp_path / "labels").write_text(text)
    assert message in run(VALUES, "--labels", tmp_path / "labels", status=1).messages


def test_incidence_is_the_share_of_a_genes_articles(run, tmp_path):
    space = Workspace(tmp_path)
    titles = [
        "The KRAS gene in colon cancer",
        "KRAS mutations: cancer of the colon",
        "KRAS and TP53 mutations in the lung",
        "KRAS protein structure",
        "Colon cancer surgery",
    ]
    space.index(space.xml("a.xml", *(article(i + 1, title) for i, title in enumerate(titles))))
    pairs = [("g0", "KRAS"), ("g1", "TP53"), ("g2", "KRAS"), ("g3", "MLH1"), ("g4", "NA")]
    symbols = write_rows(tmp_path / "symbols.tsv", [("probe", "symbol"), *pairs])
    options = ("--index", space.path, "--symbols", symbols)
    result = run(VALUES[:5], *options, "--term", "colon cancer", "--term", "colon OR lung")
    found = {
        row["id"]: [row[name] and float(row[name]) for name in list(row)[3:]]
        for row in result.table("incidence")
    }
    kras = [4, 0.25, 0.75]
    assert found == {"g0": kras, "g1": [1, 0, 1], "g2": kras, "g3": [0, "", ""], "g4": [""] * 3}
    assert "needs all of" in run(VALUES, *options, status=2).messages


def majorities(result):
    rows = result.table("confusion")
    return sum(max(int(count) for count in list(row.values())[1:]) for row in rows)


@pytest.mark.parametrize(
    ("name", "p", "least"), [("golub", 0, 66), ("golub", 0.001, 70), ("alon", 0.001, 55)]
)
def test_accuracy_on_public_matrices(tmp_path, data, name, p, least):
    matrix, labels = (data / f"expression/{name}{end}" for end in (".tsv.gz", ".labels.tsv"))
    result = cocluster(tmp_path, "--matrix", matrix, "--labels", labels, "--select-p", p)
    assert majorities(result) >= least


@pytest.mark.parametrize("options", [(), ("--preset", "paper")])
def test_descent_parts_b_from_t_cells(tmp_path, data, options):
    matrix, labels = (data / f"expression/golub{end}" for end in (".tsv.gz", ".labels.tsv"))
    common = ("--matrix", matrix, "--labels", labels, *options)
    cocluster(tmp_path / "top", *common, "--select-p", 0.001)
    within = ("--within", tmp_path / "top", "--cluster", "C1", "--label-column", "subtype")
    assert majorities(cocluster(tmp_path / "all", *common, *within)) >= 44


def test_public_file_formats(tmp_path, data):
    formats = data / "expression/formats"
    gct, cls = formats / "test_dataset.gct", formats / "test_dataset.cls"
    confusion = cocluster(tmp_path, "--matrix", gct, "--labels", cls).table("confusion")
    assert [sum(int(row[label]) for row in confusion) for label in ("ALL", "AML")] == [21, 14]
    cocluster(tmp_path, "--matrix", formats / "BRCA_minimal_60x19.gct")
    assert [len(read_table(tmp_path / name)) for name in ("features.tsv", "items.tsv")] == [60, 19]
    result = cocluster(tmp_path, "--matrix", formats / "GSE42872_series_matrix.txt.gz")
    treated = Counter((row["cluster"], "Control" in row["title"]) for row in result.table("items"))
    assert treated == {("C1", True): 3, ("C2", False): 3}
