"""k-means for very many tiny problems at once. Arrays are indexed by problem, then point or centre, then dimension."""

from typing import NamedTuple

import numpy as np

from ontolex_infer.vectors.neighbours import Matrix, Rows

STARTS = 3
MOST_STEPS = 100


class Clusters(NamedTuple):
    """`inertia` is the sum of the points' squared distances from their centres. A centre may have no point."""

    centres: Matrix
    labels: Rows
    inertia: Matrix


def kmeans(points: Matrix, k: int) -> Clusters:
    """The best of a few runs for each problem. No chance is involved, so a problem's batch does not matter.

    >>> kmeans(np.array([[[0], [1], [10]], [[0], [9], [10]]], np.float32), 2).labels
    array([[0, 0, 1],
           [0, 1, 1]])
    """
    best = lloyd(points, spread_out(points, k, 0))
    for first in range(1, min(STARTS, points.shape[1]) if 1 < k < points.shape[1] else 0):
        run = lloyd(points, spread_out(points, k, first))
        better = run.inertia < best.inertia - 1e-5
        best.centres[better], best.labels[better] = run.centres[better], run.labels[better]
        best.inertia[better] = run.inertia[better]
    return best


def spread_out(points: Matrix, k: int, first: int) -> Matrix:
    """Starting centres: the point `first`, then each time the point that is farthest from those chosen."""
    centres = [points[:, first]]
    distances = np.full(points.shape[:2], np.inf, np.float32)
    for _ in range(1, k):
        distances = np.minimum(distances, _squared_lengths(points - centres[-1][:, None]))
        centres.append(points[np.arange(len(points)), distances.argmax(axis=1)])
    return np.stack(centres, axis=1)


def lloyd(points: Matrix, centres: Matrix) -> Clusters:
    """Move each centre to the mean of its points, until no point changes its centre."""
    centres, labels = centres.copy(), np.full(points.shape[:2], -1)
    moving = np.arange(len(points))
    for _ in range(MOST_STEPS):
        here = centres[moving]
        closest = (_squared_lengths(here)[:, None] - 2 * points[moving] @ here.mT).argmin(axis=2)
        changed = (closest != labels[moving]).any(axis=1)
        labels[moving] = closest
        if not len(moving := moving[changed]):
            break
        members = (labels[moving, None] == np.arange(centres.shape[1])[:, None]).astype(np.float32)
        sizes = members.sum(axis=2, keepdims=True)
        centres[moving] = np.where(sizes > 0, members @ points[moving] / np.maximum(sizes, 1), centres[moving])
    offsets = points - centres[np.arange(len(points))[:, None], labels]
    return Clusters(centres, labels, _squared_lengths(offsets).sum(axis=1))


def _squared_lengths(vectors: Matrix) -> Matrix:
    return np.asarray(np.einsum("...i,...i->...", vectors, vectors))
