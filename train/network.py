"""Fitting one network, with gradient.c as the inner loop."""

import ctypes
from dataclasses import dataclass

import numpy as np
from model_file import NET, UNITS, Net, Terms
from probe import FEATURES, library, record
from scipy import sparse

BATCH = 256
# A user may lack a table of senses, and an organism's genes a profile.
OPTIONAL = ("SENSE_", "PROFILE_")
OPTIONAL_DROPOUT = 0.1
MASKS = 4096
GROUP = record("first:u4 count:u4 weight:f4 ceiling:f4 may_be_none:f4")
DRAW = record("group:u4 mask:u2 lacking:u2")


@dataclass
class Examples:
    """Rows that compete stand together in a group. If none of them is right, "no gene" is."""

    features: sparse.csr_matrix
    terms: np.ndarray
    right: np.ndarray
    group: np.ndarray
    weight: np.ndarray
    pmid: np.ndarray
    fold: np.ndarray  # the model of this number must not learn from the row
    ceiling: np.ndarray  # the chance that the network's is multiplied by
    may_be_none: np.ndarray  # false where the label only says which row is the best


@dataclass(frozen=True)
class Recipe:
    epochs: int
    dropout: float
    decay: float
    term_decay: float = 0  # 0: no terms
    rate: float = 0.01
    least_uses: int = 3  # of a term, in articles


def number_terms(examples: Examples, recipe: Recipe) -> tuple[np.ndarray, np.ndarray]:
    """The terms that enough articles use, and each row's by their number from 1, or 0."""
    rows, slots = np.nonzero(examples.terms * (recipe.term_decay > 0))
    keys, columns = np.unique(examples.terms[rows, slots], return_inverse=True)
    uses = np.unique(columns.astype("u8") << 32 | examples.pmid[rows].astype("u8")) >> 32
    common = np.bincount(uses.astype("i8"), minlength=len(keys)) >= recipe.least_uses
    numbers = np.zeros(examples.terms.shape, "i4")
    numbers[rows, slots] = (np.cumsum(common) * common)[columns]
    return keys[common], numbers


def address(array: np.ndarray) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.ctypes.data)


class Fitter:
    def __init__(self, examples: Examples, recipe: Recipe) -> None:
        self.recipe = recipe
        self.keys, terms = number_terms(examples, recipe)
        starts = np.flatnonzero(np.diff(examples.group, prepend=-1))
        self.folds = examples.fold[starts]
        self.groups = np.zeros(len(starts), GROUP)
        self.groups["first"] = starts
        self.groups["count"] = np.diff(starts, append=len(examples.group))
        for name in ("weight", "ceiling", "may_be_none"):
            self.groups[name] = getattr(examples, name)[starts]
        self.total_weight = float(self.groups["weight"].sum())
        self.groups["weight"] *= len(starts) / BATCH / self.total_weight
        self.used = examples.features.getnnz(axis=0) > 0

        alive = np.random.default_rng(1).random((MASKS, UNITS)) >= recipe.dropout
        masks = np.where(np.arange(UNITS) == 0, 1, alive / (1 - recipe.dropout))
        families = [sum(f.startswith(p) << i for i, p in enumerate(OPTIONAL)) for f in FEATURES]
        self.arrays = [
            self.groups,
            examples.features.indptr.astype("i4"),
            examples.features.indices.astype("i4"),
            examples.features.data.astype("f4"),
            terms,
            examples.right.astype("f4"),
            np.array(families, "u1"),
            masks.astype("f4"),
        ]

    def draw(self, groups: np.ndarray, random: np.random.Generator) -> np.ndarray:
        draws = np.zeros(len(groups), DRAW)
        draws["group"] = random.permutation(groups)
        draws["mask"] = random.integers(MASKS, size=len(groups))
        for bit in range(len(OPTIONAL)):
            draws["lacking"][random.random(len(groups)) < OPTIONAL_DROPOUT] |= 1 << bit
        return draws

    def fit(self, fold: int) -> Net:
        """A network that has not seen this fold."""
        recipe, random = self.recipe, np.random.default_rng(1)
        size = NET.itemsize // 4
        state = np.zeros((5, size + 1 + len(self.keys)), "f4")
        values, gradient, _, _, decay = state
        layers = values[:size].view(NET).reshape(())
        layers["weights"][self.used] = random.normal(0, 0.1, (self.used.sum(), UNITS))
        layers["output"] = np.resize([0.3, -0.3], UNITS)
        decay[:size], decay[size:] = recipe.decay, recipe.term_decay
        decay /= self.total_weight

        examples = np.array([array.ctypes.data for array in self.arrays], np.uintp)
        groups = np.flatnonzero(self.folds != fold)
        draws = np.concatenate([self.draw(groups, random) for _ in range(recipe.epochs)])
        learner = address(values), address(gradient)
        optimiser = *map(address, state), ctypes.c_size_t(len(values))
        for start in range(0, len(draws) - BATCH, BATCH):
            batch = address(draws[start:]), ctypes.c_size_t(BATCH)
            library.add_gradient(address(examples), *batch, *learner)
            done = start / len(draws)
            rate = recipe.rate * min(20 * done + 0.02, 1 - done)
            library.adam_step(*optimiser, ctypes.c_float(rate))
        values[np.abs(values) < 1e-6] = 0  # subnormal numbers are slow
        return Net(layers, Terms(self.keys, values[size + 1 :]))


def fit(examples: Examples, recipe: Recipe, folds: list[int]) -> list[Net]:
    return list(map(Fitter(examples, recipe).fit, folds))
