"""The main job at Medline's density, and its stages projected onto a wide node.

The full run needs about 5 GB of scratch space, in TMPDIR. With --records 5190000, the whole corpus
is as large as Medline's largest topics, and needs 15 GB.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from harness import BUILD, COTERIE, hardware, measure, print_table
from indexing import GENERATOR, GENES

SHARES = (16, 1)
COMMANDS = ("communities", "run", "reduce")

# Work, critical path and projected time.
Stages = dict[str, list[float]]


def evict(index: Path) -> None:
    for path in index.glob("*/*"):
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def job_row(label: str, job: Sequence[object], output: Path) -> list[object]:
    shutil.rmtree(output, ignore_errors=True)
    cost = measure(COTERIE, "communities", *job, "-o", output)
    lines = (output / "statistics.tsv").read_text().splitlines()
    facts = dict(line.split("\t") for line in lines)
    sizes = [f"{int(facts[name]):,}" for name in ("topic_articles", "genes", "edges")]
    written = sum(path.stat().st_size for path in output.iterdir()) / 1e6
    return [label, *sizes, cost.seconds, cost.cpu_seconds, cost.peak_mb, written]


def growth(index: Path, records: int, work: Path) -> Iterator[list[object]]:
    """Topics that are scattered over the whole index, as real ones are."""
    for share in SHARES:
        topic = work / "topic.txt"
        topic.write_text("".join(f"{pmid}\n" for pmid in range(1, records + 1, share)))
        job = ["--index", index, "--pmids", topic, "--select", "all"]
        evict(index)
        yield job_row(f"1 in {share}, cold cache", job, work / "out")
        yield job_row(f"1 in {share}", job, work / "out")


def project(job: Sequence[object], cores: int, output: Path) -> Stages:
    shutil.rmtree(output, ignore_errors=True)
    command = [BUILD / "bench/critical_path", *job, "-o", output, "--threads", cores]
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True)
    rows = [line.split("\t") for line in done.stderr.splitlines() if line.startswith("stage\t")]
    stages = {row[1]: [float(cell) for cell in row[2:]] for row in rows}
    stages["All"] = [sum(column) for column in zip(*stages.values(), strict=True)]
    return stages


def gain(figures: Sequence[float]) -> float:
    work, _, projected = figures
    return work / projected if projected else 1


def print_projection(job: Sequence[object], cores: int, repeats: int, output: Path) -> None:
    """The stages are those of the median repeat."""
    tries = sorted(
        (project(job, cores, output) for _ in range(repeats)), key=lambda s: gain(s["All"])
    )
    print_table(
        [f"`{job[0]}`", "Work (s)", "Critical path", f"Projected on {cores}", "Gain"],
        ([name, *figures, gain(figures)] for name, figures in tries[repeats // 2].items()),
    )
    print("\nGain in each repeat:", *(f"{gain(stages['All']):.1f}" for stages in tries))


def check(job: Sequence[object], output: Path) -> list[object]:
    """The projection onto this machine's own cores, beside the clock."""
    cores = len(os.sched_getaffinity(0))
    work, _, projected = project(job, cores, output)["All"]
    shutil.rmtree(output)
    real = measure(COTERIE, *job, "-o", output, "--threads", cores)
    return [job[0], cores, work, projected, real.cpu_seconds, real.seconds]


def job_of(command: str, index: Path, articles: Path, work: Path) -> list[object]:
    if command == "reduce":
        if not (work / "shards").exists():
            measure(
                COTERIE, "communities", "--index", index, "--shard", "0/1", "-o", work / "shards"
            )
        return [command, work / "shards"]
    return (
        [command, "--genes", GENES, articles] if command == "run" else [command, "--index", index]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=1_500_000, help="all with genes")
    parser.add_argument("--quick", action="store_true", help="30,000 records")
    parser.add_argument("--index", type=Path, help="use this index of that many PMIDs")
    parser.add_argument("--articles", type=Path, help="the files of that index, for `run`")
    parser.add_argument("--only", choices=["growth", "projection", "check"])
    parser.add_argument("--commands", nargs="+", choices=COMMANDS, default=COMMANDS)
    parser.add_argument("--cores", type=int, default=64)
    parser.add_argument("--repeats", type=int, default=1, help="of each projection")
    parser.add_argument(
        "--warm-pages", action="store_true", help="keep a hypervisor from taking free pages away"
    )
    options = parser.parse_args()
    if options.warm_pages:
        os.environ["CRITICAL_PATH_WARM_PAGES"] = "1"
    records = 30_000 if options.quick else options.records
    commands = [c for c in options.commands if c != "run" or options.articles or not options.index]
    print(hardware())
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        index, articles = options.index or work / "index", options.articles or work / "pubmed"
        if not options.index:
            corpus = ["--records", records, "--genes", GENES, "--dense", "--lean"]
            if not options.articles:
                measure(GENERATOR, "baseline", articles, *corpus)
            measure(COTERIE, "index", "--genes", GENES, "-o", index, articles)
        if options.only in (None, "growth"):
            print_table(
                ["Topic", "Articles", "Genes", "Edges", "Seconds", "CPU", "Peak MB", "MB written"],
                growth(index, records, work),
            )
        if options.only in (None, "projection"):
            for command in commands:
                job = job_of(command, index, articles, work)
                print_projection(job, options.cores, options.repeats, work / "out")
        if options.only in (None, "check"):
            print_table(
                ["Command", "Cores", "Work (s)", "Projected", "Real CPU", "Real seconds"],
                (check(job_of(c, index, articles, work), work / "out") for c in commands),
            )


if __name__ == "__main__":
    main()
