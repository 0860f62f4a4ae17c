"""Telling an alignment from noise, with no gold data.

High cosines prove nothing: a search that fails still lays one cloud of words over the other. But only a true
alignment keeps the fine detail, where a word's nearest neighbour is translated by its translation's nearest neighbour.
"""

from typing import NamedTuple

import numpy as np

from ontolex_infer.vectors.alignment import vecmap
from ontolex_infer.vectors.alignment.geometry import FREQUENT, Maps, Pairs, among, best_by_csls, folds, mutual_pairs
from ontolex_infer.vectors.neighbours import Matrix, hubness, nearest, unit

CHECKED_WORDS = 5000
NOISE = 0.06  # Failed searches on real vectors reach up to 0.05.
FEWEST_HELD_OUT, MOST_HELD_OUT = 20, 2000
LEAST_RECOVERED = 0.15


class Convergence(NamedTuple):
    """`agreement` is the share of mutual translations whose nearest neighbours translate each other too."""

    reached: bool
    agreement: float
    needed: float

    def __str__(self) -> str:
        return f"the languages agree on {self.agreement:.1%} of nearest neighbours; noise is under {self.needed:.1%}"


def convergence(source: Matrix, target: Matrix, maps: Maps, dictionary: Pairs | None = None) -> Convergence:
    """Distant languages keep little detail, so a dictionary that predicts its own held-out words passes too."""
    left, right = source[:CHECKED_WORDS], target[:CHECKED_WORDS]
    pairs = mutual_pairs(*maps(left, right))
    if len(pairs) < 3:
        return Convergence(False, 0.0, 1.0)
    # Neighbours are taken before the mapping, so that the maps cannot make them agree.
    first, second = (nearest(side, side, 2).rows[:, 1] for side in (left[pairs[:, 0]], right[pairs[:, 1]]))
    agreement, needed = float(np.mean(first == second)), NOISE + len(pairs) ** -0.5  # Few words agree more by chance.
    reached = agreement >= needed or (dictionary is not None and _predicts_itself(source, target, dictionary))
    return Convergence(reached, agreement, needed)


def share_a_space(source: Matrix, target: Matrix) -> bool:
    """Whether they are aligned already."""
    same = np.eye(source.shape[1], dtype=np.float32)
    if source.shape[1] != target.shape[1]:
        return False
    return convergence(unit(source[:CHECKED_WORDS]), unit(target[:CHECKED_WORDS]), Maps(same, same)).reached


def _predicts_itself(source: Matrix, target: Matrix, dictionary: Pairs) -> bool:
    rest, held_out = next(folds(dictionary, 5))
    headwords = np.unique(held_out[:, 0])[:MOST_HELD_OUT]
    if len(headwords) < FEWEST_HELD_OUT:
        return False
    source, target = vecmap.supervised(source, target, rest)(source, target)
    best = best_by_csls(source[headwords], target, hubness(target, source[:FREQUENT]))
    return bool(among(np.column_stack([headwords, best]), held_out).mean() >= LEAST_RECOVERED)
