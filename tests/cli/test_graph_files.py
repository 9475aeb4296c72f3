"""Graph files of every kind, read back through network.tsv."""

import gzip

import igraph
import pytest
from caps import capped
from conftest import read_table

EDGES = {("A", "B"): 1.5, ("A", "C"): 2.0, ("B", "C"): 1200.0, ("C", "D"): 3.0}
UNWEIGHTED = dict.fromkeys(EDGES, 1.0)


@pytest.fixture
def read_graph(coterie, tmp_path):
    def read(content, name="graph.txt", status=0):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        out = tmp_path / "out"
        done = coterie("communities", "--graph", path, "--runs", 1, "-o", out, status=status)
        if status:
            return done.stderr
        rows = read_table(out / "network.tsv")
        return {(row["source"], row["target"]): float(row["articles"]) for row in rows}

    return read


def rows(separator, ending="\n"):
    return "".join(f"{a}{separator}{b}{separator}{w:g}{ending}" for (a, b), w in EDGES.items())


@pytest.mark.parametrize(
    "content",
    [
        rows("\t"),
        rows(",", "\r\n"),
        rows("\t").replace("C\tD\t", "C D "),
        rows("   ", "\r"),
        "\ufeffSource;Target;Weight\n" + rows(";").replace(".", ","),
        "My network,,\n,,\nfrom,to,weight\n" + rows(",", ",\n") + ",,\n",
        "# made by hand\n% twice\n\n" + rows(" ").rstrip(),
        "first second shared\n" + rows(" "),
        "#node1\tnode2\tcombined_score\n" + rows("\t"),
        "weight,note,target,source\n"
        + "".join(f'{w},"x, ""y""",{b},{a}\n' for (a, b), w in EDGES.items()),
        rows("\t") + "B\tA\t1\nD\tD\t5\nA\tD\t0\n",
        gzip.compress(rows("\t").encode(), mtime=0),
    ],
)
def test_edge_lists_as_people_save_them(read_graph, content):
    assert read_graph(content) == EDGES


def test_numbered_names_are_not_taken_for_a_header(read_graph):
    found = read_graph("gene3 gene4\ngene1 gene2\ngene2 gene3\n")
    assert set(found) == {("gene1", "gene2"), ("gene2", "gene3"), ("gene3", "gene4")}
    assert read_graph("gene1 gene2\nA B\n") == {("A", "B"): 1}
    assert read_graph("user friend\n1 2\n") == {("1", "2"): 1}
    assert read_graph("i j\n1 2\n") == read_graph("x y\n1 2\n") == {("1", "2"): 1}


def test_edge_lists_that_networkx_writes(read_graph):
    def written(separator, attributes):
        return "".join(
            separator.join([a, b, attributes.replace("W", str(weight))]) + "\n"
            for (a, b), weight in EDGES.items()
        )

    assert read_graph(written(" ", "{}")) == UNWEIGHTED
    assert read_graph(written(" ", "{'kind': 'x, y', 'weight': W}")) == EDGES
    assert read_graph(written(",", "{'weight': np.float64(W), 'edge_weight': 7}")) == EDGES
    assert read_graph("a b\tc\t{}\nc\td\t{'weight': 2}\n") == {("a b", "c"): 1, ("c", "d"): 2}
    assert ":2: expected two names" in read_graph("a b {}\nc d e {}\n", status=1)
    assert ":1: the weight '-1'" in read_graph("a b {'weight': -1}\n", status=1)
    assert ":2: this row lacks" in read_graph("a b {}\nb c {'wei", status=1)


def test_a_spreadsheet_error_is_no_comment(read_graph):
    assert ("#DIV/0!", "B") in read_graph("A\tB\n#DIV/0!\tB\n")


@pytest.fixture
def edges_of(coterie):
    def read(content):
        done = coterie("betweenness", "-", input=content)
        return {tuple(line.split("\t")[:2]) for line in done.stdout.splitlines()[1:]}

    return read


def spelled(template):
    return "".join(
        template.format(a=a, b=b, w=w, i=i, n=i + 1) + "\n"
        for i, ((a, b), w) in enumerate(EDGES.items())
    )


def adjacency(corner, separator=",", absent="0", named=True):
    def weight(a, b):
        return str(EDGES.get((a, b)) or EDGES.get((b, a)) or absent)

    body = [[*a * named, *(weight(a, b) for b in "ABCD")] for a in "ABCD"]
    return "".join(separator.join(row) + "\n" for row in [[*corner, *"ABCD"], *body])


@pytest.mark.parametrize(
    "content",
    [
        adjacency([""]),
        adjacency(["gene"], "\t", "NA"),
        adjacency([], " "),
        adjacency([], named=False),
        spelled("{a} binds {b} {w}"),
        spelled("{a} {w} {b}"),
        spelled("{i},{a},{b},{w}"),
        ",0,1,2\n" + spelled("{i},{a},{b},{w}"),
        ",Unnamed: 0,a,b,w\n" + spelled("{i},{i},{a},{b},{w}"),
        "0,1,2\n" + spelled("{a},{b},{w}"),
        '"Var1" "Var2" "Freq"\n' + spelled('"{n}" "{a}" "{b}" {w}'),
        "TF,target,importance,source\n" + spelled("{a},{b},{w},TRRUST"),
        "gene1,gene2,source,score\n" + spelled("{a},{b},BioGRID,{w}"),
        "fromNode\ttoNode\tweight\tdirection\n" + spelled("{a}\t{b}\t{w}\tundirected"),
        "SUID,interaction,name,weight\n" + spelled("7{i},pp,{a} (interacts with) {b},{w}"),
        "src dst weight\n" + rows(" "),
        "source,target,articles,score\n" + spelled("{a},{b},7,{w}"),
        "source,target,articles,score\n" + spelled("{a},{b},{w},"),
        (b"from,to,weight,dose \xb5M\n# caf\xe9\n" + spelled("{a},{b},{w},5 µM").encode("cp1252")),
    ],
)
def test_weighted_networks_as_other_programs_save_them(read_graph, content):
    assert read_graph(content) == EDGES


@pytest.mark.parametrize(
    "content",
    [
        *(
            header + "\n" + spelled("{a}\t{b}")
            for header in [
                "TF\tGene",
                "Bait\tPrey",
                "V1\tV2",
                "0\t1",
                "src\tdst",
                "Hub\tSpoke",
                "g1\tg2",
            ]
        ),
        spelled("{a}\tactivates\t{b}"),
        spelled("{a}\t{b}\tactivates"),
        spelled("{a}\t{b}\t+"),
        spelled("from,to\n{a},{b}"),
        "Kinase,Effect,Substrate\n" + spelled("{a},up,{b}"),
        "one,two,p.value\n" + spelled("{a},{b},0"),
        "from,to\n" + spelled("{a},{b}") + "A,NA\n#N/A,D\n",
    ],
)
def test_headers_types_and_missing_names_are_no_vertices(edges_of, content):
    assert edges_of(content) == set(EDGES)


def test_a_header_above_names_with_small_letters(edges_of):
    assert edges_of("miRNA,mRNA\nlet-7a,Kras\nlet-7a,Myc\n") == {
        ("Kras", "let-7a"),
        ("Myc", "let-7a"),
    }


@pytest.mark.parametrize("weight", ["", " 2"])
@pytest.mark.parametrize("pair", [("DST", "SRC"), ("ID1", "ID2"), ("Dst", "Src")])
def test_genes_named_like_columns_are_genes(edges_of, pair, weight):
    edges = [("A", "B"), ("A", pair[0]), pair]
    for order in (edges, edges[::-1]):
        assert edges_of("".join(f"{a} {b}{weight}\n" for a, b in order)) == set(edges)


@pytest.mark.parametrize(
    "content",
    [
        "a b\nc d\nd e\n",
        "G1 G2\nG3 G4\nG4 G10\n",
        "KRAS BRAF\nAPC AXIN1\n" + "".join(f"TP53 MYO{i}\n" for i in range(20)),
        "1 2 5\n2 3 1\n3 4 2\n4 1 7\n",
        "1 0 5\n2 0 1\n3 0 2\n4 0 2\n",
        "TP53 11 2\nKRAS 11 3\nTP53 12 1\n",
    ],
)
def test_edges_that_resemble_something_else(edges_of, content):
    assert edges_of(content) == {tuple(sorted(row.split()[:2])) for row in content.splitlines()}


@pytest.mark.parametrize(
    "content",
    [
        ",Unnamed: 0,a,b\n0,0,1,7\n1,1,1,8\n2,2,1,9\n",
        ",0,1\n4,1,7\n17,1,8\n9,1,9\n",
        ",gene_x,gene_y\n4,1,7\n17,1,8\n9,1,9\n",
    ],
)
def test_a_star_of_numbers_behind_a_data_frames_row_numbers(edges_of, content):
    assert edges_of(content) == {("1", "7"), ("1", "8"), ("1", "9")}


def test_sif(read_graph):
    assert read_graph("A binds B C\nB binds C\nE\nC binds D\n", "net.SIF") == UNWEIGHTED
    assert read_graph("A pp B C\nB pp C\nC pd D\n") == UNWEIGHTED
    assert read_graph("a b\tinteracts with\tc\n", "net.sif") == {("a b", "c"): 1}


def test_matrix_market(read_graph):
    banner = "%%MatrixMarket matrix coordinate real symmetric\n% note\n"
    assert read_graph(banner + "3 3 2\n2 1 .5\n3 2 4\n") == {("1", "2"): 0.5, ("2", "3"): 4}
    assert "2 announced" in read_graph(banner + "3 3 2\n2 1 .5\n", status=1)
    assert "not square" in read_graph(banner + "3 4 1\n2 1 .5\n", status=1)
    assert ":4: the entry lies outside" in read_graph(banner + "3 3 1\n4 1 1\n", status=1)


@pytest.mark.parametrize("kind", ["gml", "graphml", "pajek"])
def test_files_that_igraph_writes(read_graph, tmp_path, kind):
    graph = igraph.Graph.TupleList([(*pair, w) for pair, w in EDGES.items()], weights=True)
    if kind == "pajek":
        graph.vs["id"] = graph.vs["name"]
    graph.write(str(tmp_path / "written"), format=kind)
    content = (tmp_path / "written").read_bytes()
    assert read_graph(content) == EDGES
    assert "graph.txt" in read_graph(content[: len(content) // 3], status=1)


GML = 'graph [ node [ id 1 label "{}" ] node [ id 2 label "{}" ] edge [ source 1 target 2 {} ] ]'
XML = '<graphml><key id="w" for="edge" attr.name="weight" attr.type="string"/><graph>'
XML_EDGE = '<node id="a&amp;b"/><node id="c"/><edge source="a&amp;b" target="c">{}</edge>'
XML_END = "</graph></graphml>"


def test_character_references_and_weights_as_text(read_graph):
    gml = 'comment "by networkx"\n' + GML.format("IL1&#946;", "R&#x26;D &#; &#55296;", 'weight "3"')
    assert read_graph(gml) == {("IL1β", "R&D &#; &#55296;"): 3}
    graphml = XML + XML_EDGE.format('<data key="w">2.5</data>') + XML_END
    assert read_graph(graphml) == {("a&b", "c"): 2.5}


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ("source,target,papers\nA,B,3\n", "if the column 'papers' holds strengths"),
        ("A B 1\nB C 0\nC D 0\n", "dropped 2 edges with a weight of 0"),
        ("A B {}\nB C {'weight': 0}\n", "dropped 1 edges with a weight of 0"),
        ("A,Tp53\nA,TP53\n", "'TP53' and 'Tp53' differ only in case"),
        ("HUB,SPOKE\n" + "".join(f"MYO{i},RAB{i}\n" for i in range(20)), "neither name comes"),
        ("0,1\n" + "".join(f"1,{i}\n" for i in range(2, 30)), "header that pandas writes"),
        ("1,2,1\n2,3,1\n3,4,1\n", "though it counts the rows"),
        ("A,B\nB,NA\n", "dropped 1 edges with a missing name"),
        (GML.format("A", "A", ""), "not every vertex has a 'label' of its own"),
        (XML + XML_EDGE.format("") + '<node id="n"><graph></graph></node>' + XML_END, "2 graphs"),
    ],
)
def test_what_is_left_out_draws_a_warning(coterie, content, warning):
    assert warning in coterie("betweenness", "-", input=content).stderr


BROKEN = {
    "deep GML": ("graph [ " + "a [ " * 500_000, "the GML is faulty or cut short"),
    "open quote": ('graph [ node [ label "' + "x y\n" * 300_000, "longer than 1 MiB"),
    "long word": ("*Vertices 1\n1 " + "x" * 1_100_000, "longer than 1 MiB"),
    "deep GraphML": (XML + "<node id='n'><graph>" * 50_000, "the GraphML is faulty or cut short"),
    "error page": ("<!DOCTYPE html><html><body>404</body></html>", "holds no GraphML graph"),
    "huge Pajek": ("*Network n\n*Vertices 10000001\n*Edges\n1 2\n", "0 to 10000000 vertices"),
    "stray vertex": ("*Vertices 2\n*Edges\n1 900000000\n", "the Pajek file is faulty"),
    "huge matrix": (
        "%%MatrixMarket matrix coordinate pattern general\n" + "2000000000 " * 3 + "\n1 2\n",
        "2000000000 announced",
    ),
}


@pytest.mark.slow  # sanitized builds cannot run under a cap on their address space
@pytest.mark.parametrize("name", BROKEN)
def test_broken_files_are_refused_within_caps_on_memory_and_time(coterie, tmp_path, name):
    content, message = BROKEN[name]
    (tmp_path / "graph").write_text(content)
    assert message in capped(coterie, "betweenness", tmp_path / "graph", status=1).stderr


def test_a_stray_quote_in_a_comment_opens_no_text(read_graph):
    pajek = '% a "remark\n*Vertices 2\n1 A\n2 B\n*Edges\n' + "1 2\n" * 300_000
    assert read_graph(pajek) == {("A", "B"): 1}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("A B 1\nB C -2\n", "graph.txt:2: the weight '-2'"),
        ("A B NaN\nB C 2\n", "graph.txt:1: the weight 'NaN'"),
        ("A B inf\nB C 2\n", "graph.txt:1: column 3: 'inf'"),
        ("A\tB\t1\nB\tC\t1,234\n", "graph.txt:2: column 3: the comma"),
        ("A B\nB C\nC D\nD E F\n", "graph.txt:4: this row has more columns"),
        ("A\tB\nB\tC\nD\n", "graph.txt:3: an edge needs two names"),
        ("A\tB\t1,5\nB\tC\t1.200\n", "graph.txt:2: column 3: '1.200': the file has both"),
        ("A\tB\t\nB\tC\t2\n", "graph.txt:2: this row has more columns"),
        ("A\tB\t#REF!\nB\tC\t2\n", "graph.txt:1: column 3"),
        ("source,weight\nA,1\n", "no column 'target'"),
        ("source\ttarget\n", "no edges"),
        ("SRC DST\nA B\n", "may be a header or two genes"),
        ("Hub Spoke\nKras Braf\n", "may be a header or two genes"),
        ("G1 G2\nKRAS BRAF\n", "may be a header or two genes"),
        ("A B\nKRAS BRAF\n", "may be a header or two genes"),
        ("HUB SPOKE\n" + "".join(f"KRAS MYO{i}\n" for i in range(20)), "may be a header"),
        ("0,1,2\n1,1,3\n2,2,3\n3,3,4\n", "may number the edges"),
        ("1 7 9 0.5\n2 7 8 1.5\n5 8 9 2\n", "may number the edges"),
        ("gene,ctrl,treated\nTP53,10,25\nKRAS,0,3\nMYC,10,7\n", "as in a table of counts"),
        ("".join(f"{i * 7 % 30},{i % 4},{4 + i % 5}\n" for i in range(30)), "with row numbers"),
        ("".join(f"G{i % 29},{i % 4},{i + 1}\n" for i in range(30)), "table of counts"),
        ("".join(f"ID{i},G{i},{i + 1},7\n" for i in range(30)), "table of counts"),
        ("0,1,2\n1,2,3\n2,3,4\n3,4,5\n", "may number the edges"),
        ("0,1,2\n1,1,3\n2,1,4\n3,1,5\n", "may number the edges"),
        ("1,80,7157\n2,95,7157\n3,12,7157\n", "may number the edges"),
        ("0,1,2\n1,2,3\n2,3,4\n3,4,1\n", "may number the edges"),
        (",ctrl,treated\n7157,10,25\n10,4,3\n672,9,9\n", "table of counts"),
        (",id,ctrl,treated\n0,7157,10,25\n1,10,4,3\n2,672,9,9\n", "table of counts"),
        ("gene,0,24\n7157,10,25\n10,4,3\n672,9,9\n", "table of counts"),
        ("7157,10.5,25\n10,4.25,3\n672,9,9.5\n", "table of counts"),
        ("".join(f"G{i % 9},{i * 7 % 30},{i * 7 % 30 + i % 3}\n" for i in range(30)), "of counts"),
        ("TF TG\nTF KRAS\n", "may be a header"),
        ("N0 N1\nKRAS BRAF\n", "may be a header"),
        ("TP53\t10\t25\nKRAS\t4\t3\n", "as in a table of counts"),
        ("id,ctrl,treated\n7157,10,25\n10,4,3\n672,9,9\n", "as in a table of counts"),
        ("0 1 1\n1 0 1\n1 1 0\n", "adjacency matrix without names"),
        (",A,B,C\nA,1,-.5,0\nB,-.5,1,0\nC,0,0,1\n", "graph.txt:2: the adjacency matrix holds"),
        (",x,y,z\nA,0,1,1\nB,1,0,1\n", "no adjacency matrix"),
        ("gene,x,y\nA,0.5,1.5\nB,1.5,0.5\n", "no adjacency matrix"),
        ("A,B,C,\n0,1,1,A\n1,0,1,B\n1,1,0,C\n", "no adjacency matrix"),
        ("5 1 2 0\n1 7 1 1\n2 1 3 0\n0 1 0 2\n", "adjacency matrix without names"),
        ("A B C D\nB C\n", "as in an adjacency list"),
        (",A,B\nA,FALSE,TRUE\nB,TRUE,FALSE\n", "no adjacency matrix"),
        ("A up X\nB down Y\n", "'source type target'"),
        ("A binds X\nB binds Y\n", "'source type target'"),
        ("SUID,name,selected\n1,A,false\n", "export the edge table"),
        ("TP53 0.5\nKRAS 0.25\n", "no list of edges"),
        ("", "no edges"),
        ("A\tB\nB\tCé\n".encode("latin-1"), "graph.txt:2: byte 0xe9 is not UTF-8"),
        ("A\tB\n".encode("utf-16"), "UTF-16"),
        ('A,B\nB,C\nC,"D\n', "graph.txt:3: a quote is not closed"),
        (gzip.compress(b"A\tB\n" * 1000, mtime=0)[:-9], "truncated"),
    ],
)
def test_faulty_edge_lists_are_refused_by_place(read_graph, content, message):
    assert message in read_graph(content, status=1)


def test_dates_made_by_excel_are_pointed_out(coterie, tmp_path):
    (tmp_path / "g.csv").write_text("TP53,6-Sep\nTP53,MDM2\n")
    done = coterie("communities", "--graph", tmp_path / "g.csv", "-o", tmp_path / "out")
    assert "'6-Sep'" in done.stderr and "Excel" in done.stderr


@pytest.mark.parametrize(
    ("name", "vertices", "edges"),
    [
        ("CA-GrQc.txt", 5242, 14484),
        ("chesapeake.mtx", 39, 170),
        ("football.gml", 115, 613),
        ("galFiltered.sif", 330, 358),
        ("got.graphml", 107, 352),
        ("netscience.net", 1589, 2742),
        ("string_interactions.tsv", 28, 120),
    ],
)
def test_published_files(coterie, data, tmp_path, name, vertices, edges):
    coterie("communities", "--graph", data / "graphs/formats" / name, "--runs", 1, "-o", tmp_path)
    counts = {row["statistic"]: row["value"] for row in read_table(tmp_path / "statistics.tsv")}
    assert (int(counts["genes"]), int(counts["edges"])) == (vertices, edges)
