"""Runs each cmocka program of tests/unit, and each fuzz target on its seeds."""

import subprocess

import pytest
from conftest import BUILD, ROOT


@pytest.mark.parametrize("name", sorted(path.stem for path in ROOT.glob("tests/unit/test_*.c")))
def test_unit_program(name):
    done = subprocess.run([BUILD / "tests" / name], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("name", sorted(path.stem for path in ROOT.glob("tests/fuzz/fuzz_*.c")))
def test_fuzz_seeds(name):
    """Among them is every input that once broke a target."""
    seeds = sorted(map(str, ROOT.glob(f"tests/fuzz/seeds/{name.removeprefix('fuzz_')}/*")))
    done = subprocess.run(
        [BUILD / "tests" / name, *seeds], capture_output=True, text=True, check=False, cwd=ROOT
    )
    assert done.returncode == 0, done.stderr
    assert seeds and done.stdout.splitlines() == seeds
