"""The chain of jobs, through a real sbatch."""

import shlex
import shutil
import subprocess

import pytest
from cluster import available, running_cluster, wait_for
from conftest import BUILD, ROOT, read_table
from sample_inputs import tables_of, write_rows

pytestmark = pytest.mark.slow

AWKWARD = """it's "$HOME" `id`"""
TOPICS = {"gut": """"colorectal cancer" OR colon OR $HOME OR crohn's""", "breast": "breast"}

# Holds up the first start of a marked shard, so that the test can disturb it.
HESITANT_COTERIE = """#!/bin/bash
for word; do
    if [[ $word =~ ^[0-9]+/ ]] && rm "hold-$1-${{word%/*}}"; then
        echo $$ >"held-$1-${{word%/*}}"
        exec sleep 100
    fi 2>/dev/null
done
exec {coterie} "$@"
"""


@pytest.fixture(scope="module")
def cluster():
    if not available():
        pytest.skip("needs Slurm's daemons, root and network namespaces")
    with running_cluster() as running:
        yield running


@pytest.fixture
def study(demo, tmp_path):
    folder = tmp_path / AWKWARD
    (folder / "articles").mkdir(parents=True)
    shutil.copy(demo / "articles.xml.gz", folder / "articles")
    shutil.copy(demo / "genes.tsv", folder)
    for i in range(1, 4):
        rows = [("pmid", "title", "abstract"), (i, "Colon cancer.", "MLH1 binds the MSH2 protein.")]
        write_rows(folder / "articles" / f"export {i}.tsv", rows)
    topics = "".join(f"topics = {name}: {query}\n" for name, query in TOPICS.items())
    (folder / "study.ini").write_text(
        "runs = 6\n[index]\ngenes = genes.tsv\narguments = articles\n"
        f"[slurm]\noutput = {folder}/out\n{topics}index-shards = 4\nrun-shards = 2\ncpus = 1\n"
    )
    wrapper = folder / "coterie"
    wrapper.write_text(HESITANT_COTERIE.format(coterie=shlex.quote(str(BUILD / "coterie"))))
    wrapper.chmod(0o755)
    return folder


def submit(cluster, study, *options):
    command = [ROOT / "slurm/submit", "study.ini", *options]
    done = cluster.run(*command, cwd=study, env={"COTERIE": str(study / "coterie")})
    assert done.returncode == 0, done.stderr
    return dict(line.split("\t") for line in done.stdout.splitlines())


def held(study, name):
    return int(wait_for(lambda: (study / name).exists() and (study / name).read_text()))


def assert_equals_one_process(coterie, study):
    for name, query in TOPICS.items():
        options = ["--genes", "genes.tsv", "--runs", 6, "--topic", query]
        coterie("run", *options, "-o", "alone", "articles", cwd=study)
        assert tables_of(study / "out/current" / name) == tables_of(study / "alone")


def test_the_chain_survives_a_kill_and_a_requeue_and_then_a_bad_night(coterie, cluster, study):
    (study / "hold-index-1").touch()
    submit(cluster, study)
    victim = held(study, "held-index-1")
    assert submit(cluster, study) == {}
    subprocess.run(["kill", "-KILL", str(victim)], check=True)
    cluster.drain()
    assert not (study / "out/current").exists()

    (study / "hold-communities-1").touch()
    jobs = submit(cluster, study)
    held(study, "held-communities-1")
    cluster.run("scancel", "--batch", "--signal=USR1", f"{jobs['runs']}_1")
    wait_for(lambda: "Restarts=1" in cluster.run("scontrol", "show", "job", jobs["runs"]).stdout)
    cluster.drain()
    assert_equals_one_process(coterie, study)

    yesterday, indexed = (
        (study / "out/current").resolve(),
        coterie("info", "--index", study / "out/index").stdout,
    )
    (study / "articles/update.xml").write_text("<PubmedArticleSet><PubmedArticle>")
    submit(cluster, study)
    cluster.drain()
    assert (study / "out/current").resolve() == yesterday
    assert coterie("info", "--index", study / "out/index").stdout == indexed

    (study / "articles/update.xml").unlink()
    rows = [(100 + i, "Colon cancer.", "The proteins MLH1 and APOE interact.") for i in range(200)]
    write_rows(study / "articles/update.tsv", [("pmid", "title", "abstract"), *rows])
    submit(cluster, study, "--steps", "index communities related", "--related-shards", 2)
    cluster.drain()
    assert_equals_one_process(coterie, study)
    assert (study / "out/previous").resolve() == yesterday
    changes = {(r["change"], r["genes"]) for r in read_table(study / "out/current/gut/changes.tsv")}
    assert {("gene_added", "APOE"), ("edge_added", "APOE,MLH1")} <= changes
    assert "Done in" in next((study / "out/logs").glob("coterie-related-*")).read_text()


def test_the_nightly_job_submits_the_chain_and_its_own_successor(cluster, study):
    tonight = submit(cluster, study, "--steps", "index", "--nightly", "now+1hour")["nightly"]
    wait_for(lambda: cluster.queue() == [tonight])
    assert "nightly" not in submit(cluster, study, "--steps", "", "--nightly", "now+1hour")
    cluster.run("scontrol", "update", f"JobId={tonight}", "StartTime=now")
    log = study / f"out/logs/coterie-nightly-{tonight}.log"
    wait_for(lambda: log.exists() and "commit" in log.read_text())
    tomorrow = dict(line.split("\t") for line in log.read_text().splitlines())["nightly"]
    wait_for(lambda: cluster.queue() == [tomorrow])
    cluster.run("scancel", tomorrow)


def test_a_dry_run_shows_resources_and_stays_under_the_array_limit(cluster, study):
    options = ["--dry-run", "--account", "a b", "--index-shards", 2000, "--steps", "fetch index"]
    done = cluster.run(
        *[ROOT / "slurm/submit", "study.ini", *options, "--fetch-partition", "transfer"],
        cwd=study,
        env={"COTERIE": str(BUILD / "coterie")},
    )
    fetch, index, commit = map(shlex.split, done.stdout.splitlines())
    assert "--partition=transfer" in fetch
    assert {"--account=a b", "--array=0-2", "--dependency=afterok:fetch"} <= set(index)
    assert "--dependency=afterok:index" in commit
    assert not (study / "out").exists()
    assert not cluster.queue()


def test_a_requeued_publish_keeps_the_changes(tmp_path):
    for night in ("old", "new"):
        (tmp_path / "results" / night / "main").mkdir(parents=True)
        (tmp_path / "results" / night / "main/result.h5").write_text(night)
    (tmp_path / "current").symlink_to("results/old")
    compare = tmp_path / "compare"
    compare.write_text('#!/bin/sh\ncat "$2/result.h5" "$3/result.h5"\n')
    compare.chmod(0o755)
    (tmp_path / "new").mkdir()
    (tmp_path / "new/settings").write_text(
        "coterie=./compare workdir=. names=(main) setting=([output]=. [run-shards]=1 [index]=)\n"
    )
    for _ in range(2):
        subprocess.run([ROOT / "slurm/step", "new", "publish", "1", "1"], cwd=tmp_path, check=True)
        assert (tmp_path / "current/main/changes.tsv").read_text() == "oldnew"
        assert (tmp_path / "previous/main/result.h5").read_text() == "old"
