"""Two nights of configs/medline.ini through slurm/submit: a generated baseline, then an update.

The jobs run on a private Slurm on loopback, which needs root, or with --here on this site's, for
which TMPDIR must be shared with the nodes. Other options go to slurm/submit. The full run takes
about 10 CPU minutes and 14 GB.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from harness import BUILD, COTERIE, DATA, ROOT, hardware, measure, print_table

GENERATOR = BUILD / "bench/generate/generate_corpus"
GENES = DATA / "genes/Homo_sapiens.gene_info.gz"
MEDLINE = 38_000_000
DOWNLOADS = {
    "genes/Homo_sapiens.gene_info.gz": GENES,
    "genes/hgnc_complete_set.txt.gz": DATA / "genes/hgnc_complete_set.txt.gz",
    "links/gene2pubmed.gz": DATA / "genes/gene2pubmed.gz",
    "mesh/descriptors.xml.gz": DATA / "pubmed/other-formats/mesh/descriptors.xml.gz",
    "reactome/ReactomePathways.gmt": DATA / "gene-sets/reactome.gmt",
}
# At the full size, every article together outnumbers Medline's largest topics.
LARGEST_TOPIC = "everything"

# Stands in for the program. A job's name and arguments say what a cost belongs to.
TIMED = """#!/bin/bash
[ -n "${{SLURM_JOB_NAME:-}}" ] || exec {coterie} "$@"
[[ "$*" == *--output*/{largest}* ]] && largest=1
exec /usr/bin/time -q -o {costs}/"$SLURM_JOB_ID-$$" \\
    -f "${{SLURM_JOB_NAME#coterie-}} ${{largest:-0}} %x %U %S %M %O" {coterie} "$@"
"""


@dataclass
class Step:
    processes: int = 0
    cpu_seconds: float = 0
    peak_mb: float = 0
    written_mb: float = 0


@dataclass(frozen=True)
class Site:
    work: Path
    entrance: Sequence[str]
    env: dict[str, str]

    def run(self, *command: object) -> str:
        words = [*self.entrance, *map(str, command)]
        return subprocess.check_output(words, cwd=self.work, env=self.env, text=True)


def lay_out(work: Path) -> list[str]:
    """Puts everything but the articles where `fetch` would, and returns the topics' names."""
    for name, source in DOWNLOADS.items():
        link = work / "medline/downloads" / name
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(source)
    config = (ROOT / "configs/medline.ini").read_text() + f"topics = {LARGEST_TOPIC}:\n"
    config = re.sub("aml:.*", "alzheimer: alzheimer", config)  # the generator has no leukaemia
    (work / "medline.ini").write_text(config)
    (work / "costs").mkdir()
    quoted = {"coterie": shlex.quote(str(COTERIE)), "costs": shlex.quote(str(work / "costs"))}
    (work / "timed").write_text(TIMED.format(largest=LARGEST_TOPIC, **quoted))
    (work / "timed").chmod(0o755)
    lines = [line for line in config.splitlines() if line.startswith("topics")]
    return [line.split()[2].rstrip(":") for line in lines]


def run_night(site: Site, options: list[str]) -> dict[str, Step]:
    before = (site.work / "medline/current").resolve()
    submit = [ROOT / "slurm/submit", "medline.ini", "--steps", "index communities related"]
    jobs = dict(line.split("\t") for line in site.run(*submit, *options).splitlines())
    while set(site.run("squeue", "--noheader", "--format=%F").split()) & set(jobs.values()):
        time.sleep(1)

    steps: dict[str, Step] = defaultdict(Step)
    statuses = set()
    for path in (site.work / "costs").iterdir():
        name, is_largest, status, user, system, peak_kb, blocks = path.read_text().split()
        path.unlink()
        step = steps[f"{name}, {LARGEST_TOPIC}" if int(is_largest) else name]
        step.processes += 1
        step.cpu_seconds += float(user) + float(system)
        step.peak_mb = max(step.peak_mb, int(peak_kb) / 1024)
        step.written_mb += int(blocks) * 512 / 1e6
        statuses.add(status)
    if statuses != {"0"} or (site.work / "medline/current").resolve() == before:
        logs = sorted((site.work / "medline/logs").iterdir())
        sys.exit("The chain failed:\n" + "".join(log.read_text() for log in logs))
    return dict(sorted(steps.items(), key=lambda item: (int(jobs[item[0].split(",")[0]]), item[0])))


def cost_rows(steps: dict[str, Step], records: int) -> Iterator[list[object]]:
    for name, step in steps.items():
        minutes = "" if LARGEST_TOPIC in name else step.cpu_seconds * MEDLINE / records / 60
        yield [name, step.processes, step.cpu_seconds, step.peak_mb, step.written_mb, minutes]


def topic_rows(work: Path, topics: list[str]) -> Iterator[list[object]]:
    for name in topics:
        lines = (work / "medline/current" / name / "statistics.tsv").read_text().splitlines()
        facts = dict(line.split("\t") for line in lines)
        yield [name, *(f"{int(facts[key]):,}" for key in ("topic_articles", "genes", "edges"))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=7_000_000)
    parser.add_argument("--quick", action="store_true", help="400,000 records")
    parser.add_argument("--baseline", type=Path, help="use these files of that many records")
    parser.add_argument("--here", action="store_true", help="submit to this site's Slurm")
    parser.add_argument("--keep", type=Path, help="work in this new folder, and leave it")
    options, for_submit = parser.parse_known_args()
    records = 400_000 if options.quick else options.records
    print(hardware())
    with ExitStack() as stack:
        work = Path(options.keep or stack.enter_context(tempfile.TemporaryDirectory())).resolve()
        topics, pubmed = lay_out(work), work / "medline/downloads/pubmed"
        site = Site(work, [], {**os.environ, "COTERIE": str(work / "timed")})
        if not options.here:
            sys.path.append(str(ROOT / "tests"))
            from cluster import running_cluster

            cluster = stack.enter_context(running_cluster())
            site = Site(work, cluster.entrance, {**cluster.env, **site.env})

        corpus = ["--genes", GENES, "--lean", "--records"]
        if options.baseline:
            pubmed.mkdir()
            for path in options.baseline.resolve().iterdir():
                (pubmed / path.name).symlink_to(path)
        else:
            measure(GENERATOR, "baseline", pubmed, *corpus, records)
        costs = [
            "Processes",
            "CPU s",
            "Peak MB",
            "MB written",
            "CPU minutes for Medline, if linear",
        ]
        steps = run_night(site, for_submit)
        print_table([f"{records:,} records", *costs], cost_rows(steps, records))
        measure(GENERATOR, "update", pubmed, "--after", records, *corpus, records // 1000)
        steps = run_night(site, for_submit)
        print_table([f"{records // 1000:,} more", *costs], cost_rows(steps, records))
        print_table(["Topic", "Articles", "Genes", "Edges"], topic_rows(work, topics))


if __name__ == "__main__":
    main()
