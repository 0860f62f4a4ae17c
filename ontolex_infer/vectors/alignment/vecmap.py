"""VecMap (Artetxe, Labaka and Agirre 2018): a map in several linear steps, and stochastic self-learning."""

import numpy as np
from numpy.typing import NDArray

from ontolex_infer import progress
from ontolex_infer.vectors.alignment.geometry import (
    FREQUENT,
    Maps,
    Pairs,
    best_by_csls,
    equal_dimensions,
    normalised,
    procrustes,
    translations,
)
from ontolex_infer.vectors.neighbours import CSLS_NEIGHBOURS, Matrix, Rows, nearest

Precise = NDArray[np.float64]

START_WORDS = 4000
SEARCH_WORDS = 5000
KEEP_CHANCES = (0.1, 0.2, 0.4, 0.8, 1.0)
STEPS_A_ROUND = 5  # Hubness and the objective cost more than a step, so they are computed once a round.
PATIENCE, MOST_ROUNDS = 5, 100
LEAST_GAIN = 1e-4
QUERIES_A_DRAW = 256
FINISH = (SEARCH_WORDS,) * 10 + (FREQUENT,) * 3  # The vocabulary of each step after the search.


def supervised(source: Matrix, target: Matrix, pairs: Pairs) -> Maps:
    """Whiten, map, re-weight both sides by the root of each direction's correlation, and de-whiten."""
    left, right = source[pairs[:, 0]].astype(np.float64), target[pairs[:, 1]].astype(np.float64)
    (whiten_left, restore_left), (whiten_right, restore_right) = _whitening(left), _whitening(right)
    u, correlations, vt = np.linalg.svd(whiten_left @ (left.T @ right) @ whiten_right, full_matrices=False)
    weights = np.sqrt(correlations)
    return Maps(
        ((whiten_left @ u * weights) @ (u.T @ restore_left @ u)).astype(np.float32),
        ((whiten_right @ vt.T * weights) @ (vt @ restore_right @ vt.T)).astype(np.float32),
    )


def self_learning(source: Matrix, target: Matrix, pairs: Pairs | None = None) -> Maps:
    """From a poor dictionary, or from none, map and induce a better one in turns."""
    left, right = equal_dimensions(source, target)(source, target)
    start = procrustes(left, right, _similarly_distributed(left, right) if pairs is None else pairs)
    found = _search(left[:SEARCH_WORDS], right[:SEARCH_WORDS], start)
    with progress.task("Refining", sum(FINISH)) as advance:
        for size in FINISH:
            maps = supervised(source, target, found)
            found = _both_ways(*translations(*maps(source[:size], target[:size])))
            advance(size)
    return supervised(source, target, found)


def _whitening(vectors: Precise) -> tuple[Precise, Precise]:
    """The matrix that makes the vectors' covariance the identity, and its inverse."""
    variances, axes = np.linalg.eigh(vectors.T @ vectors)
    # Without this, a dictionary with hardly more pairs than dimensions is fitted perfectly, and teaches nothing.
    ridge = variances.sum() / len(vectors) + 1e-9
    spreads = np.sqrt(np.maximum(variances, 0) + ridge)
    return axes / spreads @ axes.T, axes * spreads @ axes.T


def _similarly_distributed(source: Matrix, target: Matrix) -> Pairs:
    """The words whose similarities to the rest of their own language are most alike, once sorted."""

    def profiles(vectors: Matrix) -> Matrix:
        u, spreads, _ = np.linalg.svd(vectors[: min(len(source), len(target), START_WORDS)], full_matrices=False)
        return normalised(np.sort(u * spreads @ u.T, axis=1))

    return _both_ways(*translations(profiles(source), profiles(target)))


def _search(source: Matrix, target: Matrix, start: Maps) -> Pairs:
    """Rotate and induce until the words come no closer, with ever less chance in the induction."""
    random = np.random.default_rng(0)
    left, right = start(source, target)
    with progress.task("Self-learning", len(KEEP_CHANCES)) as advance:
        for chance in KEEP_CHANCES:
            best, waited = -1.0, 0
            for _ in range(MOST_ROUNDS):
                forward = nearest(left, right, CSLS_NEIGHBOURS).scores
                backward = nearest(right, left, CSLS_NEIGHBOURS).scores
                objective = float(forward[:, 0].mean() + backward[:, 0].mean()) / 2
                best, waited = (objective, 0) if objective > best + LEAST_GAIN else (best, waited + 1)
                if waited == PATIENCE:
                    break
                for _ in range(STEPS_A_ROUND):
                    pairs = _both_ways(
                        _best_of_some(left, right, backward.mean(axis=1), chance, random),
                        _best_of_some(right, left, forward.mean(axis=1), chance, random),
                    )
                    left, right = procrustes(source, target, pairs)(source, target)
            advance(1)
    return pairs


def _best_of_some(queries: Matrix, keys: Matrix, hubs: Matrix, chance: float, random: np.random.Generator) -> Rows:
    """Each query's best key, where a key takes part only by `chance`.

    The paper computes all similarities and drops most. Drawing the keys first gives the same odds for less work.
    """
    best = np.empty(len(queries), np.intp)
    for block in np.array_split(random.permutation(len(queries)), max(len(queries) // QUERIES_A_DRAW, 1)):
        kept = random.permutation(len(keys))[: max(round(chance * len(keys)), 1)]
        best[block] = kept[best_by_csls(queries[block], keys[kept], hubs[kept])]
    return best


def _both_ways(forward: Rows, backward: Rows) -> Pairs:
    sources, targets = np.arange(len(forward)), np.arange(len(backward))
    return np.concatenate([np.column_stack([sources, forward]), np.column_stack([backward, targets])])
