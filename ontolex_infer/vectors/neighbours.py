"""Exact nearest neighbours, by matrix products over tiles of a fixed size."""

from collections.abc import Callable, Iterable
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


def unit(vectors: ArrayLike, *, out: Matrix | None = None) -> Matrix:
    """Each vector at length 1, so that products are cosines. A zero vector stays zero."""
    vectors = np.asarray(vectors, np.float32)
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return np.asarray(np.divide(vectors, np.where(lengths > 0, lengths, 1), out=out))


def nearest(queries: Matrix, keys: Matrix, k: int) -> Neighbours:
    """The k keys (or all, if fewer) with the greatest dot product for each query. Of equals, the earlier wins.

    >>> nearest(unit([[1, 0.1]]), unit([[0, 1], [1, 0], [1, 1]]), 2).rows
    array([[1, 2]])
    """
    return best_scoring(lambda block, tile: queries[block] @ keys[tile].T, len(queries), len(keys), k)


def best_scoring(score: Callable[[slice, slice], Matrix], queries: int, keys: int, k: int) -> Neighbours:
    """Like `nearest`, by any finite measure: `score` gives the table for a slice of queries and a slice of keys."""
    k = min(k, keys)
    found = Neighbours(np.empty((queries, k), np.intp), np.empty((queries, k), np.float32))
    for start in range(0, queries if k else 0, QUERIES_AT_ONCE):
        block = slice(start, min(start + QUERIES_AT_ONCE, queries))
        tiles = ((at, score(block, slice(at, at + KEYS_AT_ONCE))) for at in range(0, keys, KEYS_AT_ONCE))
        found.rows[block], found.scores[block] = _best_in_tiles(tiles, block.stop - start, k)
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


def _best_in_tiles(tiles: Iterable[tuple[int, Matrix]], queries: int, k: int) -> Neighbours:
    """Ranking every product would cost more than computing it, so only the most promising groups are looked into."""
    lines = np.repeat(np.arange(queries), k)
    best = Neighbours(np.zeros((queries, k), np.intp), np.full((queries, k), -np.inf, np.float32))
    for start, tile in tiles:
        groups = _in_groups(tile)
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


def _in_groups(tile: Matrix) -> Matrix:
    """Indexed by query, member and group."""
    if missing := -tile.shape[1] % GROUP_SIZE:
        tile = np.concatenate([tile, np.full((len(tile), missing), -np.inf, np.float32)], axis=1)
    return tile.reshape(len(tile), GROUP_SIZE, -1)


def _best_of_each_line(lines: Rows, rows: Rows, scores: Matrix, k: int) -> Neighbours:
    order = np.lexsort((rows, -scores, lines))
    counts = np.bincount(lines)
    chosen = order[(np.cumsum(counts) - counts)[:, None] + np.arange(k)]
    return Neighbours(rows[chosen], scores[chosen])
