"""What the alignment methods share. Each takes two `normalised` matrices, most frequent words first, and gives Maps."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontolex_infer.vectors.neighbours import Matrix, Rows, hubness, unit

Pairs = Rows  # Rows of (source row, target row).

FREQUENT = 20_000  # Rarer words' vectors are too noisy to learn from.


class Maps(NamedTuple):
    """A matrix for each side, into the shared space, which has the smaller side's dimensions."""

    source: Matrix
    target: Matrix

    def __call__(self, source: Matrix, target: Matrix) -> tuple[Matrix, Matrix]:
        return unit(source @ self.source), unit(target @ self.target)


def normalised(vectors: Matrix) -> Matrix:
    """At unit length, centred, and at unit length again."""
    vectors = unit(vectors)
    return unit(vectors - vectors[:FREQUENT].mean(axis=0))


def procrustes(source: Matrix, target: Matrix, pairs: Pairs) -> Maps:
    """The rotations that bring the pairs closest. The larger space loses the directions that match nothing."""
    left, _, right = np.linalg.svd(source[pairs[:, 0]].T @ target[pairs[:, 1]], full_matrices=False)
    return Maps(left, right.T)


def equal_dimensions(source: Matrix, target: Matrix) -> Maps:
    """Keeps the smaller space as it is, and of the larger one the directions in which it varies most."""
    size = min(source.shape[1], target.shape[1])

    def axes(vectors: Matrix) -> Matrix:
        if vectors.shape[1] == size:
            return np.eye(size, dtype=np.float32)
        return np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, ::-1][:, :size].astype(np.float32)

    return Maps(axes(source[:FREQUENT]), axes(target[:FREQUENT]))


def best_by_csls(queries: Matrix, keys: Matrix, key_hubness: Matrix) -> Rows:
    """Each query's best key. Its own hubness is the same for every key, so it is not needed."""
    halves = np.full(len(queries), -0.5, np.float32)
    queries, keys = np.column_stack([queries, halves]), np.column_stack([keys, key_hubness])
    return np.concatenate([(queries[at : at + 256] @ keys.T).argmax(axis=1) for at in range(0, len(queries), 256)])


def translations(source: Matrix, target: Matrix) -> tuple[Rows, Rows]:
    """In a shared space: each source word's best target by CSLS, and each target word's best source."""
    return best_by_csls(source, target, hubness(target, source)), best_by_csls(target, source, hubness(source, target))


def mutual_pairs(source: Matrix, target: Matrix) -> Pairs:
    """The words that are each other's best by CSLS."""
    forward, backward = translations(source, target)
    rows = np.flatnonzero(backward[forward] == np.arange(len(source)))
    return np.column_stack([rows, forward[rows]])


def mean_cosine(source: Matrix, target: Matrix) -> float:
    """Between source words and their best targets by CSLS: the criterion of Conneau et al., which needs no gold."""
    best = best_by_csls(source, target, hubness(target, source))
    return float(np.einsum("ij,ij->i", source, target[best]).mean())


def among(pairs: Pairs, others: Pairs) -> NDArray[np.bool_]:
    return np.isin(pairs[:, 0] << 32 | pairs[:, 1], others[:, 0] << 32 | others[:, 1])


def folds(pairs: Pairs, count: int) -> Iterator[tuple[Pairs, Pairs]]:
    """In turn, all the pairs but those of every `count`th source word, and those."""
    fold = np.unique(pairs[:, 0], return_inverse=True)[1] % count
    return ((pairs[fold != number], pairs[fold == number]) for number in range(count))
