"""Times every command, the server's requests and the library's calls, on generated inputs of
several sizes. All are given in CPU seconds."""

import argparse
import ctypes
import json
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from http import HTTPStatus
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from harness import BUILD, COTERIE, DATA, ROOT, hardware, measure, print_table

GENES = DATA / "genes/hgnc_complete_set.txt.gz"
TOPIC = "colorectal OR breast"
AGAINST = "lung"
BUILDING = ("tag", "senses", "index", "related")
TEXTBOOK = (ROOT / "bench/textbook_genes.gmt").read_text().splitlines()
GENE_LIST = "\n".join(sorted({gene for line in TEXTBOOK for gene in line.split("\t")[2:]}))
REQUESTS = {
    "/api/genes": {"topic": TOPIC},
    "/api/evidence": {"topic": TOPIC, "gene": "TP53"},
    "/api/communities": {"topic": TOPIC, "select": "all"},
    "/api/list": {"list": GENE_LIST},
}


def commands(folder: Path, index: Path) -> dict[str, list[object]]:
    articles, out = folder / "articles", folder / "communities"
    topic: list[object] = ["--index", index, "--topic", TOPIC]
    graph = out / "network.tsv"
    listed: list[object] = ["--index", index, "--gene-list", folder / "list.txt", "--add", 10]
    return {
        "--help": ["--help"],
        "tag": ["tag", "--genes", GENES, articles],
        "senses": ["senses", "--genes", GENES, articles],
        "index": ["index", "--genes", GENES, "-o", index, articles],
        "info": ["info", "--index", index],
        "search": ["search", "--index", index, "colorectal AND cancer"],
        "genes": ["genes", *topic],
        "genes --against": ["genes", *topic, "--against", AGAINST],
        "evidence": ["evidence", *topic, "TP53"],
        "evidence, a pair": ["evidence", "--index", index, "TP53", "KRAS"],
        "communities --index": ["communities", *topic, "--select", "all", "-o", out],
        "communities --gene-list --add": ["communities", *listed, "-o", folder / "listed"],
        "communities --shard 0/1": [
            "communities",
            "--graph",
            graph,
            "--shard",
            "0/1",
            "-o",
            folder,
        ],
        "reduce": ["reduce", "-o", folder / "reduced", folder / "shard-0-of-1.h5"],
        "diff": ["diff", out, folder / "reduced"],
        "betweenness": ["betweenness", graph],
        "related --build": ["related", "--index", index, "--build"],
        "related --list-kernels": ["related", "--index", index, "--list-kernels"],
        "cocluster": ["cocluster", *topic, "-k", 4, "-o", folder / "cocluster"],
    }


def time_requests(index: Path) -> Iterator[tuple[str, str]]:
    command = [str(COTERIE), "serve", "--quiet", "--port", "0", "--index", str(index)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            clock = ctypes.c_int()
            if ctypes.CDLL(None).clock_getcpuclockid(server.pid, ctypes.byref(clock)) != 0:
                raise RuntimeError("the server's CPU time cannot be read")
            address = urlsplit(server.stdout.readline().strip())
            for path, parameters in REQUESTS.items():
                connection = HTTPConnection(address.netloc)
                started = time.clock_gettime(clock.value)
                if "list" in parameters:
                    connection.request("POST", f"{path}?{address.query}", json.dumps(parameters))
                else:
                    connection.request("GET", f"{path}?{address.query}&{urlencode(parameters)}")
                reply = connection.getresponse()
                body = reply.read()
                if reply.status != HTTPStatus.OK:
                    raise RuntimeError(f"{path} failed:\n{body.decode()}")
                yield path, f"{time.clock_gettime(clock.value) - started:.3f} s"
                connection.close()
        finally:
            server.send_signal(signal.SIGINT)


def time_commands(source: int | Path) -> Iterator[tuple[str, str]]:
    """On so many generated records; or on a ready index, without the commands that build."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        index = source.resolve() if isinstance(source, Path) else folder / "index"
        inputs = [index] if isinstance(source, Path) else [GENES, folder / "articles"]
        if isinstance(source, int):
            generator = BUILD / "bench/generate/generate_corpus"
            measure(
                generator, "baseline", folder / "articles", "--records", source, "--genes", GENES
            )
        (folder / "list.txt").write_text(GENE_LIST)
        for label, arguments in commands(folder, index).items():
            if isinstance(source, int) or arguments[0] not in BUILDING:
                cost = measure(COTERIE, *arguments)
                yield label, f"{cost.cpu_seconds:.2f} s, {cost.peak_mb:.0f} MB"
        yield from time_requests(index)
        (folder / "library").mkdir()
        calls = [BUILD / "bench/library_calls", folder / "library", TOPIC, *inputs]
        measure(*calls, output=folder / "calls.tsv")
        for line in (folder / "calls.tsv").read_text().splitlines():
            call, seconds = line.split("\t")
            yield call, f"{float(seconds):.3f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", nargs="*", type=int, default=[2000, 20000, 200000])
    parser.add_argument("--index", nargs="*", type=Path, default=[], help="larger ones, if made")
    chosen = parser.parse_args()
    print(f"Every command on {hardware()}")
    costs = [dict(time_commands(source)) for source in chosen.records + chosen.index]
    print_table(
        ["Command or call", *(f"{n:,} articles" for n in chosen.records), *map(str, chosen.index)],
        ([f"`{label}`", *(cost.get(label, "") for cost in costs)] for label in costs[0]),
    )


if __name__ == "__main__":
    main()
