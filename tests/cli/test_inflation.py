"""A small gzip file must not keep any reader busy for long."""

import gzip
import resource

import pytest
from sample_inputs import write_rows

pytestmark = pytest.mark.slow  # sanitizers cannot run under a cap on memory


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))


def write_padded(path, head, filler, megabytes, tail=b""):
    member = gzip.compress(filler * ((1 << 20) // len(filler)))
    path.write_bytes(gzip.compress(head) + member * megabytes + gzip.compress(tail))
    return path


@pytest.mark.parametrize(
    ("command", "head", "filler"),
    [
        ("betweenness", b"A\tB\n", b" " * 63 + b"\n"),
        ("tag", b"<PubmedArticleSet>", b"<DeleteCitation></DeleteCitation>\n"),
        ("tag", b"PMID- 1\nTI  - A title\nSO  - Gut\n", b" " * 63 + b"\n"),
    ],
    ids=["table", "xml", "medline"],
)
def test_ten_gigabytes_of_padding_are_refused(coterie, tmp_path, command, head, filler):
    file = write_padded(tmp_path / "padded.gz", head, filler, 10_000)
    genes = write_rows(tmp_path / "genes.tsv", [("gene_id", "symbol"), (324, "APC")])
    options = ["--genes", genes] if command == "tag" else []
    done = coterie(command, *options, "--threads", 1, file, status=1, preexec_fn=cap)
    assert f"{file}: its first" in done.stderr and "inflate more than 300 times" in done.stderr


def test_padding_below_the_limit_is_read(coterie, tmp_path):
    file = write_padded(tmp_path / "padded.gz", b"A\tB\n", b" " * 1023 + b"\n", 120, b"B\tC\n")
    assert coterie("betweenness", file).stdout.splitlines()[1:] == ["A\tB\t2", "B\tC\t2"]
