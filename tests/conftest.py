"""Fixtures shared by the tests of the program."""

import csv
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("COTERIE_BUILD", ROOT / "build")).resolve()
DATA = Path(os.environ.get("COTERIE_DATA", ROOT / "../shared/data")).resolve()


def parse_table(text):
    return list(csv.DictReader(text.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))


def read_table(path):
    return parse_table(Path(path).read_text())


def run_coterie(*arguments, status=0, env=None, program="coterie", **options):
    """Runs the program and checks its exit status, which a tuple leaves open."""
    done = subprocess.run(
        [BUILD / program, *map(str, arguments)],
        capture_output=True,
        text=True,
        env={**os.environ, **(env or {})},
        timeout=600,
        check=False,
        **options,
    )
    assert done.returncode in (status if isinstance(status, tuple) else (status,)), done.stderr
    return done


@pytest.fixture(scope="session")
def coterie():
    return run_coterie


@pytest.fixture(scope="session")
def data():
    """Real public data. Tests that use it run on the optimised build only."""
    if not DATA.is_dir():
        pytest.skip("no real data: set COTERIE_DATA")
    return DATA


def pytest_addoption(parser):
    parser.addoption(
        "--failed-calls", type=int, default=12, help="how many calls of each command to make fail"
    )


def pytest_collection_modifyitems(items):
    for item in items:
        if "data" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """A folder with the synthetic demo's articles.xml.gz, genes.tsv and pathways.gmt, and their
    index. Tests must not change it."""
    folder = tmp_path_factory.mktemp("demo")
    subprocess.run([BUILD / "bench/generate/generate_corpus", "demo", folder], check=True)
    run_coterie(
        "index", "--genes", folder / "genes.tsv", "-o", folder / "index", folder / "articles.xml.gz"
    )
    return folder
