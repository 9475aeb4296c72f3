"""The tagger itself, through probe.c."""

import ctypes
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("COTERIE_BUILD", ROOT / "build"))
DATA = Path(os.environ.get("COTERIE_DATA", ROOT / "../shared/data"))

MENTION, OPTION, SPECIES, PAIR, NO_NET = range(5)
MAX_TERMS = 12


def record(fields: str) -> np.dtype:
    return np.dtype([tuple(field.split(":")) for field in fields.split()])


TABLES = {
    "words": record("article:u4 stem:u4 word:u4 shape:u1 group:u1 sign:u1 is_organism:?"),
    "mentions": record(
        "traits:u8 article:u4 form:u4 start:u4 end:u4 gene:u4 marks:u4 kept:u8 "
        "identity:f4 probability:f4 shape:u4 letters:u4 "
        "short_start:u4 short_end:u4 long_start:u4 long_end:u4"
    ),
    "options": record("article:u4 form:u4 gene:u4 marks:u4 chance:f4"),
    "rows": record(f"subject:u4 end:u4 terms:{MAX_TERMS}u4"),
    "features": np.dtype("u2"),
    "values": np.dtype("f4"),
    "articles": record("pmid:u4 title_length:u4 length:u4"),
    "text": np.dtype("u1"),
}

library = ctypes.CDLL(str(BUILD / "train/libprobe.so"))
library.probe_features.restype = ctypes.POINTER(ctypes.c_char_p)
library.probe_open.restype = library.probe_table.restype = ctypes.c_void_p


def feature_names() -> list[str]:
    count = ctypes.c_uint32()
    labels = library.probe_features(ctypes.byref(count))
    return [labels[2 * i].decode() for i in range(count.value)]


FEATURES = feature_names()


def bits(first: str, names: str) -> int:
    """The mask of some traits or marks, given the name of their table's first row."""
    return sum(1 << FEATURES.index(name) - FEATURES.index(first) for name in names.split())


@dataclass(frozen=True)
class Text:
    pmid: int
    text: bytes
    title_length: int


@dataclass
class Run:
    """What the tagger made of some texts, and one network's inputs, a row for each subject."""

    mentions: np.ndarray
    options: np.ndarray
    words: np.ndarray
    subjects: np.ndarray
    terms: np.ndarray
    features: sparse.csr_matrix


def c_paths(paths: Sequence[Path]) -> tuple[object, ctypes.c_size_t]:
    return (ctypes.c_char_p * len(paths))(*map(bytes, paths)), ctypes.c_size_t(len(paths))


def c_array(array: np.ndarray) -> tuple[ctypes.c_void_p, ctypes.c_size_t]:
    return ctypes.c_void_p(array.ctypes.data), ctypes.c_size_t(len(array))


class Tagger:
    def __init__(self, genes: Sequence[Path], senses: Path | None, model: np.ndarray) -> None:
        self.model = model  # the library borrows it
        path = bytes(senses) if senses else b""
        self.handle = ctypes.c_void_p(library.probe_open(*c_paths(genes), path, *c_array(model)))

    def use(self, model: np.ndarray) -> None:
        if model is not self.model:
            library.probe_use_model(self.handle, *c_array(model))
            self.model = model

    def table(self, name: str) -> np.ndarray:
        size = ctypes.c_size_t()
        address = library.probe_table(self.handle, list(TABLES).index(name), ctypes.byref(size))
        return np.frombuffer(ctypes.string_at(address, size.value), TABLES[name])

    def read(self, path: Path) -> list[Text]:
        library.probe_read(self.handle, bytes(path))
        articles, text = self.table("articles"), self.table("text").tobytes()
        ends = np.cumsum(articles["length"]).tolist()
        return [
            Text(pmid, text[end - length : end], title_length)
            for (pmid, title_length, length), end in zip(articles.tolist(), ends, strict=True)
        ]

    def run(
        self, texts: Sequence[Text], net: int = NO_NET, features: bool = True, words: bool = False
    ) -> Run:
        articles = np.array([(0, t.title_length, len(t.text)) for t in texts], TABLES["articles"])
        joined = b"".join(t.text for t in texts)
        library.probe_run(self.handle, joined, *c_array(articles), net, features, words)
        rows = self.table("rows")
        matrix = sparse.csr_matrix(
            (self.table("values"), self.table("features"), np.append(0, rows["end"])),
            (len(rows), len(FEATURES)),
        )
        tables = [self.table(name) for name in ("mentions", "options", "words")]
        return Run(tables[0], tables[1], tables[2], rows["subject"], rows["terms"], matrix)

    def learn_senses(self, files: Sequence[Path], excluded: Path, least: int, output: Path) -> None:
        library.probe_learn_senses(
            self.handle, *c_paths(files), bytes(excluded), least, bytes(output)
        )
