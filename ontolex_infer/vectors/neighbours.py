"""Exact nearest neighbours, by matrix products over tiles of a fixed size."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Matrix = NDArray[np.float32]
Rows = NDArray[np.intp]

QUERIES_AT_ONCE = 256
KEYS_AT_ONCE = 8192
GROUP_SIZE = 16
CSLS_NEIGHBOURS = 10


class Neighbours(NamedTuple):
    """A line for each query: the rows of its best keys, best first, and their scores."""

    rows: Rows
    scores: Matrix


def unit(vectors: ArrayLike) -> Matrix:
    """Each vector at length 1, so that products are cosines. A zero vector stays zero."""
    vectors = np.asarray(vectors, np.float32)
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1))


def nearest(queries: Matrix, keys: Matrix, k: int) -> Neighbours:
    """The k keys (or all, if fewer) with the greatest dot product for each query. Of equals, the earlier wins.

    >>> nearest(unit([[1, 0.1]]), unit([[0, 1], [1, 0], [1, 1]]), 2).rows
    array([[1, 2]])
    """
    k = min(k, len(keys))
    found = Neighbours(np.empty((len(queries), k), np.intp), np.empty((len(queries), k), np.float32))
    for start in range(0, len(queries) if k else 0, QUERIES_AT_ONCE):
        block = slice(start, start + QUERIES_AT_ONCE)
        found.rows[block], found.scores[block] = _nearest_in_block(queries[block], keys, k)
    return found


def hubness(vectors: Matrix, others: Matrix, k: int = CSLS_NEIGHBOURS) -> Matrix:
    """Each unit vector's mean cosine with its k nearest among `others`: what CSLS takes off."""
    return np.asarray(nearest(vectors, others, k).scores.mean(axis=1))


def nearest_by_csls(queries: Matrix, keys: Matrix, k: int, key_hubness: Matrix | None = None) -> Neighbours:
    """Like `nearest` on unit vectors, by CSLS (Conneau et al. 2018): twice the cosine, less both words' hubness.

    Where the queries are only a part of their language, pass `hubness(keys, the whole language)`.
    """
    if key_hubness is None:
        key_hubness = hubness(keys, queries)
    # One more dimension makes the product itself subtract the key's hubness.
    minus_ones = np.full(len(queries), -1, np.float32)
    rows, scores = nearest(np.column_stack([2 * queries, minus_ones]), np.column_stack([keys, key_hubness]), k)
    return Neighbours(rows, scores - hubness(queries, keys)[:, None])


def _nearest_in_block(queries: Matrix, keys: Matrix, k: int) -> Neighbours:
    """Ranking every product would cost more than computing it, so only the most promising groups are looked into."""
    lines = np.repeat(np.arange(len(queries)), k)
    best = Neighbours(np.zeros((len(queries), k), np.intp), np.full((len(queries), k), -np.inf, np.float32))
    for start in range(0, len(keys), KEYS_AT_ONCE):
        groups = _in_groups(queries @ keys[start : start + KEYS_AT_ONCE].T)
        peaks, width = groups.max(axis=1), groups.shape[2]
        # A key must beat the kth so far, and cannot be among the best if k groups peak above it.
        floor = np.nextafter(best.scores[:, -1], np.inf)
        if width >= k:
            floor = np.maximum(floor, np.partition(peaks, -k, axis=1)[:, -k])
        line, group = np.divmod(np.flatnonzero(peaks >= floor[:, None]), width)
        scores = groups[line, :, group]
        hit, member = np.divmod(np.flatnonzero(scores >= floor[line, None]), GROUP_SIZE)
        best = _best_of_each_line(
            np.concatenate([lines, line[hit]]),
            np.concatenate([best.rows.ravel(), start + member * width + group[hit]]),
            np.concatenate([best.scores.ravel(), scores[hit, member]]),
            k,
        )
    return best


def _in_groups(products: Matrix) -> Matrix:
    """Indexed by query, member and group."""
    if missing := -products.shape[1] % GROUP_SIZE:
        products = np.concatenate([products, np.full((len(products), missing), -np.inf, np.float32)], axis=1)
    return products.reshape(len(products), GROUP_SIZE, -1)


def _best_of_each_line(lines: Rows, rows: Rows, scores: Matrix, k: int) -> Neighbours:
    order = np.lexsort((rows, -scores, lines))
    counts = np.bincount(lines)
    chosen = order[(np.cumsum(counts) - counts)[:, None] + np.arange(k)]
    return Neighbours(rows[chosen], scores[chosen])
