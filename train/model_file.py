"""The layout of model.bin, as src/tagger/model.h declares it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from probe import FEATURES, record

VERSION = 1
NETS, UNITS = 4, 32
TERM_BITS, TERM_BUCKET = 16, 4
WORD_INDEX_BITS, WORDS = 16, 24576
TOPICS, SCENES, SIGNATURE_WORDS = 32, 16, 16
GROUPS = 9
WEIGHT_SCALE = 32

NET = np.dtype([("weights", "f4", (len(FEATURES), UNITS)), ("output", "f4", UNITS)])
TERM = record("check:u2 weight:i1 prior:i1")
WORD = record(f"topic:{TOPICS}i1 scene:{SCENES}i1")
PROFILE = record(
    f"id:u4 symbol:u4 fame:u1 support:u1 chromosome:u1 band:i1 "
    f"topic:{TOPICS}i1 signature:{SIGNATURE_WORDS}u2"
)


def to_bytes(values: np.ndarray, scale: float) -> np.ndarray:
    return np.clip(np.rint(values * scale), -127, 127).astype("i1")


@dataclass
class Terms:
    """Hashed terms and a number for each, the most important first."""

    keys: np.ndarray = field(default_factory=lambda: np.zeros(0, "u4"))
    values: np.ndarray = field(default_factory=lambda: np.zeros(0))

    def __add__(self, other: "Terms") -> "Terms":
        return Terms(np.append(self.keys, other.keys), np.append(self.values, other.values))


@dataclass
class Net:
    layers: np.ndarray = field(default_factory=lambda: np.zeros((), NET))
    terms: Terms = field(default_factory=Terms)


@dataclass
class Tables:
    """What is learned from the corpus. By default, nothing."""

    stems: np.ndarray = field(default_factory=lambda: np.zeros(0, "u4"))  # of words 1 and on
    words: np.ndarray = field(default_factory=lambda: np.zeros(WORDS, WORD))
    scene_bias: np.ndarray = field(default_factory=lambda: np.zeros(SCENES))
    priors: Terms = field(default_factory=Terms)
    profiles: np.ndarray = field(default_factory=lambda: np.zeros(1, PROFILE))
    symbols: bytes = b"\0"


def places_in_buckets(buckets: np.ndarray) -> np.ndarray:
    """How many earlier items share each one's bucket."""
    order = np.argsort(buckets, kind="stable")
    places = np.empty_like(order)
    places[order] = np.arange(len(order)) - np.searchsorted(buckets[order], buckets[order])
    return places


def word_buckets(stems: np.ndarray) -> np.ndarray:
    return stems >> 32 - WORD_INDEX_BITS


def term_table(weights: Terms, priors: Terms) -> np.ndarray:
    """A full bucket keeps the terms that come first."""
    keys, first, number = np.unique((weights + priors).keys, return_index=True, return_inverse=True)
    terms = np.zeros(len(keys), TERM)
    terms["check"] = keys & 0xFFFF
    terms["weight"][number[: len(weights.keys)]] = to_bytes(weights.values, WEIGHT_SCALE)
    terms["prior"][number[len(weights.keys) :]] = to_bytes(priors.values, WEIGHT_SCALE)
    order = np.argsort(first)
    buckets = keys[order] >> 32 - TERM_BITS
    places = places_in_buckets(buckets)
    fits = places < TERM_BUCKET
    table = np.zeros((1 << TERM_BITS, TERM_BUCKET), TERM)
    table[buckets[fits], places[fits]] = terms[order[fits]]
    return table


def pack(tables: Tables, nets: Sequence[Net]) -> np.ndarray:
    """The file's bytes. Networks that are not trained yet score everything 0."""
    nets = [*nets, *[Net()] * (NETS - len(nets))]
    index = np.zeros((1 << WORD_INDEX_BITS, 2, 2), "u2")
    buckets = word_buckets(tables.stems)
    entries = [tables.stems & 0xFFFF, np.arange(len(buckets)) + 1]
    index[buckets, places_in_buckets(buckets)] = np.transpose(entries)
    parts = [
        np.array([VERSION, len(FEATURES), len(tables.profiles), len(tables.symbols)], "u4"),
        tables.scene_bias.astype("f4"),
        np.zeros(40, "u1"),
        *(net.layers for net in nets),
        term_table(sum((net.terms for net in nets), Terms()), tables.priors),
        index,
        tables.words,
        tables.profiles,
    ]
    return np.frombuffer(
        b"".join([b"COTMODEL", *(p.tobytes() for p in parts), tables.symbols]), "u1"
    )
