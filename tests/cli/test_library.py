"""libcoterie as another program sees it."""

import random
import re
import shutil
import subprocess
import sys

import pytest
from cocluster_inputs import planted_documents, write_documents
from conftest import BUILD, ROOT, read_table, run_coterie
from sample_inputs import write_rows

LIBRARY = BUILD / "libcoterie.so"
USAGE, INPUT, EMPTY, INTERRUPTED = 1, 2, 7, 8
EDGES = [*zip("FEDCBAD", "EDFBACA", [9, 8, 7, 6, 5, 4, 0.5], strict=True)]
REPAIR = ["MLH1", "MSH2", "msh6", "PMS2", "MSH3", "EXO1"]
GENES = [*REPAIR, "KRAS", "BRAF", "NRAS", "EGFR", "APC", "CTNNB1", "AXIN1", "10347", "NOSUCH"]


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_it_exports_what_the_public_headers_declare_and_nothing_else(tmp_path):
    """The compiler lists the declarations, where the build reads the headers as text."""
    source = "".join(f'#include "{path}"\n' for path in ROOT.glob("include/coterie/*.h"))
    listing = tmp_path / "declarations"
    options = ["-I", ROOT / "include", "-fsyntax-only", "-aux-info", listing]
    output_of("gcc", *options, "-xc", "-", input=source)
    declared = set(re.findall(r"\*/ extern [^(]*\b(cot_\w+) \(", listing.read_text()))
    exported = output_of("nm", "--dynamic", "--defined-only", "--portability", LIBRARY)
    assert "cot_job_compute" in declared
    assert {line.split()[0] for line in exported.splitlines()} == declared


def library_strings():
    """Each string literal, with its file. Literals that stand side by side are one."""
    token = r"""/\*.*?\*/|'(?:\\.|[^'\\])'|((?:"(?:\\.|[^"\\])*"\s*)+)"""
    for path in ROOT.glob("src/**/*.[ch]"):
        if ROOT / "src/cli" not in path.parents:
            for literal in filter(None, re.findall(token, path.read_text(), re.S)):
                yield path.relative_to(ROOT / "src"), re.sub(r'"\s+"', "", literal)


def test_messages_name_fields_and_the_program_words_each_as_an_option():
    strings = list(library_strings())
    # serve's page shows the command that repeats a search.
    flagged = {str(path) for path, text in strings if re.search(r"""[ "'(`]--[a-z]""", text)}
    assert flagged == {"serve/api_topic.c"}
    terms = {term for _, text in strings for term in re.findall(r"`([^`]+)`", text)}
    glossary = set(re.findall(r'{"(.*?)",', (ROOT / "src/cli/glossary.c").read_text()))
    assert {term for term in terms if not term.startswith("coterie ")} <= glossary


def test_the_python_example_goes_from_arrays_to_communities():
    sanitizer = re.findall(r"=> (\S*libasan\S*)", output_of("ldd", LIBRARY))
    environment = {"LD_PRELOAD": "".join(sanitizer), "ASAN_OPTIONS": "detect_leaks=0"}
    found = output_of(sys.executable, ROOT / "docs/example.py", LIBRARY, env=environment)
    assert sorted(found.splitlines()) == ["BRAF KRAS NRAS", "MLH1 MSH2 PMS2"]


def use(*arguments, program="tests/library_user", **options):
    words = [",".join(map(str, a)) if isinstance(a, list | tuple) else a for a in arguments]
    return run_coterie(*words, program=program, **options)


def tables(folder):
    return {path.name: path.read_text() for path in folder.glob("*.tsv")}


@pytest.fixture(scope="module")
def tasks(demo, tmp_path_factory):
    """Sound arguments for each task of library_user, to be run in an empty folder."""
    folder = tmp_path_factory.mktemp("library")
    pmids = run_coterie("search", "--index", demo / "index").stdout.split()[::2]
    for name, edges in {"before": EDGES, "after": [*EDGES[:-1], ("A", "G", 9)]}.items():
        use("graph", folder / name, *zip(*edges, strict=True))
    return {
        "graph": ["out", *zip(*EDGES, strict=True)],
        "numbered": [[*range(10), 2], [*range(1, 11), 10]],
        "topic": ["out", demo / "index", [*pmids[::-1], pmids[0], 1], GENES, "repair", REPAIR],
        "diff": [folder / "before", folder / "after"],
        "cocluster": [write_documents(folder / "documents.tsv", planted_documents()), 3],
    }


def test_a_graph_from_memory_gives_what_its_file_gives(coterie, tasks, tmp_path):
    inputs = use("graph", *tasks["graph"], cwd=tmp_path).stdout
    assert inputs.startswith("(graph from memory)\t")
    graph = write_rows(tmp_path / "graph.tsv", [("source", "target", "weight"), *EDGES])
    coterie("communities", "--graph", graph, "-o", tmp_path / "filed")
    assert tables(tmp_path / "out") == tables(tmp_path / "filed") != {}


def test_unnamed_vertices_keep_their_numbers(tasks):
    degrees = [1, 2, 3, *[2] * 8]
    expected = [f"{vertex:02}\t{degree}" for vertex, degree in enumerate(degrees)]
    assert use("numbered", *tasks["numbered"]).stdout.splitlines() == expected


def test_lists_from_memory_give_what_their_files_give(coterie, tasks, tmp_path):
    _, index, pmids, *_ = tasks["topic"]
    done = use("topic", *tasks["topic"], cwd=tmp_path)
    assert all(
        f"({kind} from memory)" in done.stdout for kind in ("PMIDs", "gene list", "gene sets")
    )
    assert "heard: gene list:15: " in done.stderr and "heard: 1 of the " in done.stderr
    assert "coterie:" not in done.stderr
    coterie(
        *("communities", "--index", index, "-o", tmp_path / "filed"),
        *("--pmids", write_rows(tmp_path / "pmids.txt", [[pmid] for pmid in pmids])),
        *("--gene-list", write_rows(tmp_path / "genes.txt", [[gene] for gene in GENES])),
        *("--gene-sets", write_rows(tmp_path / "sets.gmt", [["repair", "-", *REPAIR]])),
    )
    assert tables(tmp_path / "out") == tables(tmp_path / "filed")
    assert read_table(tmp_path / "out/enrichment.tsv")


def test_a_diff_comes_back_as_data(tasks):
    assert sorted(use("diff", *tasks["diff"]).stdout.splitlines()) == [
        "edge_added A G",
        "edge_removed A D",
        "gene_added G",
        "member_joined G",
    ]


def test_coclusters_come_back_as_data(tasks, tmp_path):
    rows = [
        line.split()
        for line in use("cocluster", *tasks["cocluster"], cwd=tmp_path).stdout.splitlines()
    ]
    topics = {(cluster, name[1]) for kind, cluster, name in rows if kind == "item"}
    assert len(topics) == len(dict(topics)) == 3
    assert {(cluster, name[5]) for _, cluster, name in rows if name.startswith("topic")} == topics
    assert sum(kind == "item" for kind, *_ in rows) == 60
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("task", "place", "value", "status", "message"),
    [
        ("graph", 3, [1, 1, "nan", 1, 1, 1, 1], USAGE, "edge 2 needs a positive, finite weight"),
        ("graph", 1, ["A", "", *"BCDEF"], USAGE, "edge 1 lacks a name"),
        ("topic", 2, [], EMPTY, "holds no PMIDs"),
        ("topic", 3, [], EMPTY, "gene list is empty"),
        ("topic", 3, ["NOSUCH"], EMPTY, "names no gene"),
        ("topic", 5, ["NOSUCH"], INPUT, "none of the given sets"),
        ("cocluster", 0, "", USAGE, "give `.text_path`, `.matrix_path` or `.index_path`"),
    ],
)
def test_faulty_arrays_are_refused(tasks, tmp_path, task, place, value, status, message):
    arguments = [*tasks[task]]
    arguments[place] = value
    assert message in use(task, *arguments, status=status, cwd=tmp_path).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("task", "moment"), [("graph", "Network"), ("topic", "Begun"), ("cocluster", "Begun")]
)
def test_a_call_can_be_cancelled(tasks, tmp_path, task, moment):
    use(task, *tasks[task], env={"CANCEL_AT": moment}, status=INTERRUPTED, cwd=tmp_path)
    assert not tables(tmp_path / "out")


@pytest.mark.parametrize("task", ["graph", "numbered", "topic", "diff", "cocluster"])
def test_a_failed_call_is_reported(tasks, tmp_path, request, task):
    def attempt(**environment):
        shutil.rmtree(tmp_path / "out", ignore_errors=True)
        options = {"env": {"OMP_NUM_THREADS": "1", **environment}, "status": tuple(range(8))}
        return use(
            task, *tasks[task], program="tests/library_user_failing", cwd=tmp_path, **options
        )

    usual = attempt()
    count = int(re.search(r"calls: (\d+)", usual.stderr)[1])
    chosen = min(count, request.config.getoption("failed_calls"))
    for call in random.Random(1).sample(range(count), chosen):
        done = attempt(FAIL_CALL=str(call))
        assert "failing: " in done.stderr and not re.search("Sanitizer|runtime error", done.stderr)
        assert done.stdout == (usual.stdout if done.returncode == 0 else ""), done.stderr
