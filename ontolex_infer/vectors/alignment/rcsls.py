"""RCSLS (Joulin et al. 2018): a linear map trained on the CSLS criterion itself."""

import numpy as np

from ontolex_infer import progress
from ontolex_infer.vectors.alignment.geometry import FREQUENT, Maps, Pairs, procrustes
from ontolex_infer.vectors.neighbours import CSLS_NEIGHBOURS, Matrix, nearest

STEPS = 15
FIRST_RATE = 25.0
MOST_PAIRS = 20_000


def supervised(source: Matrix, target: Matrix, pairs: Pairs) -> Maps:
    """Subgradient ascent from Procrustes, unconstrained. A step that does not gain halves the rate."""
    start = procrustes(source, target, pairs)
    pairs = pairs[np.argsort(pairs.max(axis=1), kind="stable")[:MOST_PAIRS]]
    matrix, rate = start.source @ start.target.T, FIRST_RATE
    value, gradient = criterion(matrix, source, target, pairs)
    with progress.task("Training on CSLS", STEPS) as advance:
        for _ in range(STEPS):
            moved = matrix + rate * gradient
            new_value, new_gradient = criterion(moved, source, target, pairs)
            if new_value > value:
                matrix, value, gradient = moved, new_value, new_gradient
            else:
                rate /= 2
            advance(1)
    left, spreads, right = np.linalg.svd(matrix, full_matrices=False)
    return Maps(left * spreads, right.T)


def criterion(matrix: Matrix, source: Matrix, target: Matrix, pairs: Pairs) -> tuple[float, Matrix]:
    """The pairs' mean CSLS, with products in place of cosines, and its gradient."""
    left, right = source[pairs[:, 0]], target[pairs[:, 1]]
    near_left = _mean_neighbour(left @ matrix, target[:FREQUENT])
    near_right = _mean_neighbour(right @ matrix.T, source[:FREQUENT])
    gradient = (left.T @ (2 * right - near_left) - near_right.T @ right) / len(pairs)
    return float((matrix * gradient).sum()), gradient  # Once the neighbours are chosen, it is linear in the matrix.


def _mean_neighbour(queries: Matrix, keys: Matrix) -> Matrix:
    rows = nearest(queries, keys, CSLS_NEIGHBOURS).rows
    return np.asarray(sum(keys[column] for column in rows.T) / rows.shape[1])
