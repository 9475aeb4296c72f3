"""A user's own genes, as people and analysis programs save them."""

import random

import igraph
import pytest
from conftest import read_table, run_coterie
from sample_inputs import TABLES, clique, write_rows
from scipy.stats import kstest, pearsonr
from serving import serving

COLUMNS = (
    "hgnc_id symbol name locus_group alias_symbol alias_name prev_symbol prev_name entrez_id "
    "ensembl_gene_id uniprot_ids"
)
HGNC = [
    COLUMNS.split(),
    *(
        (f"HGNC:{number}", symbol, name, "protein-coding gene", alias, "", former, "", number, *ids)
        for number, symbol, name, alias, former, *ids in [
            (1, "A1BG", "glycoprotein one", "NA", "", "", ""),
            (2, "A2M", "macroglobulin two", "B|UP", "", "", ""),
            (3, "TBXT", "brachyury", "", "T", "", ""),
            (9, "NAT1", "transferase one", "SHARED", "", "", ""),
            (10, "NAT2", "transferase two", "SHARED|MARS", "", "", ""),
            (3845, "KRAS", "KRAS proto-oncogene", "", "", "ENSG00000133703", "P01116"),
            (4141, "MARS1", "methionyl-tRNA synthetase 1", "", "MARS", "ENSG00000166986", "P56192"),
            (7157, "TP53", "tumor protein p53", "p53", "", "ENSG00000141510", "P04637"),
        ]
    ),
]
WANTED = ["TP53", "KRAS", "MARS1"]
IDS = [7157, 3845, 4141]
ENSEMBL = ["ENSG00000141510.18", "ENSG00000133703", "ensg00000166986.2"]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    """Every two genes share articles, so any gene that is read shows in the network."""
    folder = tmp_path_factory.mktemp("lists")
    (folder / "genes").mkdir()
    write_rows(folder / "genes/hgnc_complete_set.txt", HGNC)
    ids = [row[8] for row in HGNC[1:]]
    pairs = [(a, b) for a in ids for b in ids if a < b] * 2
    links = [(pmid, gene) for pmid, pair in enumerate(pairs, 1) for gene in pair]
    write_rows(folder / "links.tsv", [("pmid", "gene_id"), *links])
    run_coterie("index", "--genes", folder, "--links", folder / "links.tsv", "-o", folder / "index")
    return folder / "index"


@pytest.fixture
def run(coterie, index, tmp_path):
    def run_on(content, *options, status=0):
        path = tmp_path / "list.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        arguments = ["--index", index, "--gene-list", path, "--runs", 1, "-o", tmp_path / "out"]
        return coterie("communities", *arguments, *options, status=status).stderr

    return run_on


def table(header, template):
    rows = [
        template.format(s=s, id=number, e=ensembl, i=i, n=i + 1, c=10 - i % 2)
        for i, (s, number, ensembl) in enumerate(zip(WANTED, IDS, ENSEMBL, strict=True))
    ]
    return "\n".join([header, *rows] if header else rows) + "\n"


FORMS = {
    "line": "TP53, KRAS, MARS\n",
    "line of ids": "7157 3845 4141\n",
    "lines": "TP53 KRAS\nMARS1\n",
    "wrapped": "TP53, KRAS,\nMARS1, p53\n",
    "R's console": '[1] "TP53" "KRAS"\n[3] "MARS1"\n',
    "full names": "tumor protein p53\nKRAS proto-oncogene\nmethionyl-tRNA synthetase 1\n",
    "R subset of ids": table('"","x"', '"{c}",{id}'),
    "lengths and ids": table("length,my_entrez_ids", "{c},{id}"),
    "Python list": "['TP53', 'KRAS', 'MARS1']\n",
    "mixed": "p53\nHGNC:3845\nP56192-2\nNA\n",
    "joined": "TP53|7157\t1.5\nsp|P01116|RASK_HUMAN\t2\nMARS1 /// MARS\t3\n",
    "DepMap": table(",effect", "{s} ({id}),-1.5"),
    "Ensembl": table("", "{e}"),
    "heading": table("Up", "{s}"),
    "R vector": table('"","x"', '"{n}","{s}"'),
    "R vector of ids": table('"","x"', '"{n}",{id}'),
    "R table": table('"x"', '"{n}" "{s}"'),
    "pandas series": table(",0", "{i},{s}"),
    "pandas ids": table("0", "{id}"),
    "ids and counts": table("", "{id} {c}"),
    "counts and ids": table("", "{c} {id}"),
    "ranks and ids": table("rank,mine", "{n},{id}").replace("mine", "id"),
    "ranks": table("", "{n}\t{s}\t{c}"),
    "limma": table('"","logFC","AveExpr","t","P.Value","adj.P.Val","B"', '"{s}",1,2,3,.1,.2,9'),
    "limma, short header": table("logFC\tt\tB", "{s}\t1.5\t2\t{c}"),
    "DESeq2": table('"","baseMean","log2FoldChange","padj"', '"{e}",{c},-1.5,NA'),
    "edgeR counts": table(",T,B", "{id},{c},{n}"),
    "Seurat": table('"","p_val","cluster","gene"', '"{s}.1",0,"T","{s}"'),
    "same genes twice": table("", "{e},{s},{id}"),
    "title": "Table S1. Our hits\n\n" + table("Locus\tCount", "{s}\t{c}"),
    "feature type": table("", "{s},gene,{c}"),
    "named among two": table("partner,gene", "NAT{n},{s}"),
    "made unique by R, or as yeast's proteins": "TP53.1\nKRAS\nMars1p\n",
    "rescued by the id": table("ensembl,symbol", "{e},{s}").replace("MARS1", "1-Mar"),
    "Windows text": table("gene,dose µM", "{s},5 µM").encode("cp1252"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_listed_genes_and_no_others(run, tmp_path, form):
    run(FORMS[form])
    edges = read_table(tmp_path / "out/network.tsv")
    assert {edge[end] for edge in edges for end in ("source", "target")} == set(WANTED)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("TP53,NAT1\nKRAS,NAT2\n", "columns 1 ('TP53') and 2 ('NAT1') name different genes"),
        ("Up,Down\nTP53,NAT1\nKRAS,NAT2\nA2M,\nA1BG,\nTBXT,\n", "name different genes"),
        ('"","x"\n"1","Nosuch1"\n"2","Nosuch2"\n', "names no gene"),
        ("7.157e3 9\n3.845e3 10\n", "names no gene"),
        ("22059 9\n16653 10\n", "names no gene"),
        ("1007_s_at 9\n1053_at 10\n", "names no gene"),
        ('"","logFC"\n"1",0.5\n"2",1.5\n', "names no gene"),
        ("ENSMUSG00000059552\n", "another organism's ID"),
        ("ENSP00000269305\n", "of the gene, not of its product"),
        ("gene,n\nTumour protein p53,0.5\n", "did you mean TP53 (tumor protein p53)?"),
        ("macroglobulin\n", "did you mean A2M"),
        (b"TP53\nKRAS\xb5\n", "list.txt:2: byte 0xb5"),
    ],
)
def test_what_names_no_one_list_is_refused(run, content, message):
    assert message in run(content, status=1)


def test_an_unfiltered_table_is_pointed_out(run):
    assert "2 of 3 have no padj" in run("gene,padj\nTP53,1e-9\nKRAS,0.7\nMARS1,NA\n")


def test_the_column_is_named_and_unmatched_names_get_full_names(run):
    said = run("n,Gene\n1,TP53\n2,KRAS\n3,TP35\n4,shared\n")
    assert "from column 2, 'Gene'" in said
    assert "list.txt:4: no gene is called 'TP35'; did you mean TP53 (tumor protein p53)?" in said
    assert "NAT1 (9, transferase one) or NAT2 (10, transferase two)" in said


@pytest.fixture(scope="module")
def studied(tmp_path_factory):
    """G1 to G6 are a module, which G7 connects; G8 is a hub; G9 is studied alone, G10 never, and
    G11 in 1980. The rest, some far more studied than others, meet at random."""
    folder = tmp_path_factory.mktemp("studied")
    draw = random.Random(1)
    rest = range(12, 200)
    articles = [*clique(range(1, 7)) * 2, *((7, g) for g in range(1, 6)), (9,)]
    articles += [(8, g) for g in [*range(1, 7), *rest]]
    articles += [set(draw.choices(rest, [g**-1.0 for g in rest], k=2)) for _ in range(1500)]
    links = [(pmid, gene) for pmid, genes in enumerate([(1, 11), *articles], 1) for gene in genes]
    years = [(pmid, "A study", 1980 if pmid == 1 else 2000) for pmid in range(1, len(articles) + 2)]
    genes = [(g, f"G{g}", "TWIN" * (g in (12, 13))) for g in range(1, 200)]
    write_rows(folder / "genes", [("gene_id", "symbol", "aliases"), *genes])
    write_rows(folder / "links", [("pmid", "gene_id"), *links])
    write_rows(folder / "articles", [("pmid", "title", "year"), *years])
    sources = ["--genes", folder / "genes", "--links", folder / "links", folder / "articles"]
    run_coterie("index", *sources, "-o", folder / "index")
    return folder / "index", articles


@pytest.fixture
def analyse(coterie, studied, tmp_path):
    def run_on(content, *options, out="out"):
        (tmp_path / "list.csv").write_text(content)
        arguments = ["--index", studied[0], "--gene-list", tmp_path / "list.csv", "--runs", 2]
        coterie("communities", *arguments, "--gene-source", "links", "-o", tmp_path / out, *options)
        return tmp_path / out

    return run_on


def statistics_of(out):
    return {row["statistic"]: float(row["value"]) for row in read_table(out / "statistics.tsv")}


MINE = (
    'gene;logFC;p;"<a> ""b"""\nG1;-1,5e-3;0,01;=up\nG2;2;NA;x\nG3;Inf;1;\nG1;9;1;\n'
    "G9;1;1;\nG10;1;1;\nG11;1;1;\ntwin;1;1;\nNOSUCH;1;1;\n"
)


@pytest.mark.parametrize("options", [(), ("--preset", "paper")])
def test_every_row_is_accounted_for(analyse, options):
    out = analyse(MINE, *options)
    rows = read_table(out / "gene_list.tsv")
    statuses = ["placed"] * 4 + ["unlinked", "unstudied", "unlinked", "ambiguous", "unknown"]
    assert [(int(row["line"]), row["status"]) for row in rows] == list(enumerate(statuses, 2))
    assert (rows[6]["topic_articles"], rows[6]["corpus_articles"]) == ("0", "1")
    assert (rows[7]["input"], rows[7]["gene"], rows[7]["candidates"]) == ("twin", "", "G12,G13")
    assert (rows[3]["communities"], rows[3]["logFC"]) == ("C1", "9")
    assert [statistics_of(out)[f"list_{name}"] for name in ("rows", "unlinked")] == [9, 2]


def test_the_api_gives_what_the_command_writes(coterie, studied, tmp_path):
    (tmp_path / "list").write_text(MINE + "G1999;1;1;\n")
    text = (tmp_path / "list").read_text()
    options = ["--gene-list", tmp_path / "list", "--add", 1, "-o", tmp_path / "out"]
    coterie("communities", "--index", studied[0], *options)
    with serving(studied[0]) as server:
        reply = server.request("/api/list", {"list": text, "add": 1})
        table = server.request("/api/list", {"list": text, "add": 1, "format": "tsv"})
        assert len(server.request("/api/list", {"list": "G1 G2", "add": 1})["rows"]) == 2
        assert "--gene-list" in server.request("/api/list", {"list": "G1 G2", "format": "html"})
        server.request("/api/list", {"list": "G1,G3\nG2,G4\n"}, status=400)
        server.request("/api/list", {"list": "NOSUCH"}, status=422)
    assert table == (tmp_path / "out/gene_list.tsv").read_text()
    rows = read_table(tmp_path / "out/gene_list.tsv")
    assert [row["status"] for row in reply["rows"]] == [row["status"] for row in rows]
    assert reply["rows"][-1]["suggestions"][0]["symbol"] == "G199"
    added = [r["gene"] for r in read_table(tmp_path / "out/genes.tsv") if r["origin"] == "added"]
    assert reply["added"] == added != [] and reply["p"] == statistics_of(tmp_path / "out")["list_p"]


def test_own_columns_reach_the_tables_and_graphml(analyse):
    out = analyse(MINE, "--add", 1)
    for name in ("genes.tsv", "communities.tsv"):
        rows = {row["gene"]: list(row.items())[-4:] for row in read_table(out / name)}
        own = [("logFC", "-1.5e-3"), ("list_p", "0.01"), ('<a> "b"', "'=up")]
        assert rows["G1"] == [("origin", "listed"), *own]
        assert [value for _, value in rows["G6"]] == ["added", "", "", ""]
    vertex = igraph.Graph.Read_GraphML(str(out / "network.graphml")).vs.find("G1")
    assert (vertex["logFC"], vertex['<a> "b"'], vertex["origin"]) == (-0.0015, "=up", "listed")


def test_a_list_survives_shards_and_leaves_no_table_behind(coterie, analyse, studied):
    whole = analyse(MINE, "--add", 1, "--threads", 2)
    for shard in ("0/2", "1/2"):
        parts = analyse(MINE, "--add", 1, "--threads", 1, "--shard", shard, out="parts")
    coterie("reduce", "-o", parts, parts)
    for name in [*TABLES, "gene_list.tsv"]:
        assert (parts / name).read_text() == (whole / name).read_text()
    coterie("communities", "--index", studied[0], "--gene-source", "links", "-o", whole)
    assert not (whole / "gene_list.tsv").exists()


def test_connectors_come_before_hubs_and_do_not_count_in_the_test(coterie, analyse, studied):
    module = "G1 G2 G3 G4 G5 G6"
    before = statistics_of(analyse(module))
    assert (before["list_pairs"], before["list_p"]) == (15, 0.001)
    for count, expected in [(1, {"G7"}), (50, {"G7", "G8"})]:
        out = analyse(module, "--add", count)
        rows = read_table(out / "genes.tsv")
        assert {row["gene"] for row in rows if row["origin"] == "added"} == expected
        assert statistics_of(out)["list_expected_pairs"] == before["list_expected_pairs"]
    done = coterie("communities", "--index", studied[0], "--add", 1, "-o", out, status=2)
    assert "--gene-list" in done.stderr


def test_a_single_gene_gets_its_partners(analyse, studied):
    rows = read_table(analyse("G1", "--add", 3) / "genes.tsv")
    added = {int(row["gene"][1:]) for row in rows if row["origin"] == "added"}
    assert len(added) == 3 and added <= {gene for a in studied[1] if 1 in a for gene in a}


def test_well_studied_genes_drawn_at_random_give_uniform_p_values(analyse, studied):
    draw = random.Random(2)
    mentions = [gene for article in studied[1] for gene in article if gene > 11]
    values = []
    for _ in range(40):
        genes = set(draw.choices(mentions, k=25))
        found = statistics_of(analyse("\n".join(map(str, genes)), "--threads", 1))
        pairs = {frozenset(genes & set(a)) for a in studied[1] if len(genes & set(a)) == 2}
        assert found["list_pairs"] == len(pairs)
        values.append(found["list_p"])
    assert kstest(values, "uniform").pvalue > 0.01


def test_lists_without_a_pair_are_told_apart_by_shared_neighbours(analyse):
    near, apart = (statistics_of(analyse(genes)) for genes in ("G6 G7", "G6 G9"))
    assert near["list_pairs"] == apart["list_pairs"] == 0
    assert near["list_p"] < 0.5 and apart["list_p"] == 1


def test_a_list_in_a_large_topic_keeps_the_order_of_the_full_scores(coterie, tmp_path):
    """Most of the other genes' articles then go unread."""
    draw = random.Random(2)
    texts, links = [], []
    for pmid in range(1, 20201):
        theme = draw.randrange(30)
        texts.append((pmid, " ".join(f"t{theme}w{draw.randrange(30)}" for _ in range(4))))
        other = theme if draw.random() < 0.8 else draw.randrange(30)
        links += [(pmid, 1 + 10 * own + draw.randrange(10)) for own in (theme, other)]
    write_rows(tmp_path / "genes", [("gene_id", "symbol"), *((g, f"G{g}") for g in range(1, 301))])
    write_rows(tmp_path / "links", [("pmid", "gene_id"), *links])
    write_rows(tmp_path / "articles", [("pmid", "title"), *texts])
    write_rows(tmp_path / "list", [(f"G{g}",) for g in range(1, 41)])
    sources = ["--genes", tmp_path / "genes", "--links", tmp_path / "links", tmp_path / "articles"]
    coterie("index", *sources, "-o", tmp_path / "index")

    def scores(out, *options):
        coterie("communities", "--index", tmp_path / "index", "--runs", 1, "-o", out, *options)
        return {
            (r["source"], r["target"]): float(r["score"]) for r in read_table(out / "network.tsv")
        }

    full, own = scores(tmp_path / "all"), scores(tmp_path / "own", "--gene-list", tmp_path / "list")
    assert len(own) > 200 and own.items() - full.items()
    assert pearsonr(list(own.values()), [full[pair] for pair in own])[0] > 0.95
