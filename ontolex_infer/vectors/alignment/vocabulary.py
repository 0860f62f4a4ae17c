"""Finding a dictionary's words among the rows of vector files."""

from collections.abc import Iterable, Sequence

import numpy as np

from ontolex_infer.graph.graph import Ids, Mask, TranslationGraph
from ontolex_infer.vectors.alignment.geometry import FREQUENT, Pairs
from ontolex_infer.vectors.files import Vectors
from ontolex_infer.vectors.neighbours import Rows


def spellings(lemma: str, *, lower_case: bool) -> tuple[str, str]:
    """How a vector file may write the lemma."""
    lemma = lemma.lower() if lower_case else lemma
    return lemma, lemma.replace(" ", "_")


def is_lower_case(vectors: Vectors) -> bool:
    """Whether its corpus was put in lower case."""
    return not any(word.istitle() for word in vectors.words[:FREQUENT])


def rows_of(vectors: Vectors, lemmas: Iterable[str]) -> Rows:
    """Each lemma's row, or -1."""
    rows, lower_case = vectors.rows, is_lower_case(vectors)

    def row(lemma: str) -> int:
        return next((rows[word] for word in (lemma, *spellings(lemma, lower_case=lower_case)) if word in rows), -1)

    return np.fromiter(map(row, lemmas), np.intp)


def pairs_of(graph: TranslationGraph, edges: Ids, source: Vectors, target: Vectors) -> Pairs:
    """The distinct translations among `edges` whose words both have vectors."""
    lemmas = graph.words["lemma"]
    pairs = np.column_stack([rows_of(source, lemmas.gather(edges[:, 0])), rows_of(target, lemmas.gather(edges[:, 1]))])
    return np.unique(pairs[(pairs >= 0).all(axis=1)], axis=0)


def identical_pairs(source: Vectors, target: Vectors) -> Pairs:
    """The strings, numerals among them, that both vocabularies have."""
    pairs = [(row, target.rows[word]) for row, word in enumerate(source.words) if word in target.rows]
    return np.array(pairs, np.intp).reshape(-1, 2)


def subset(vectors: Vectors, kept: Mask) -> Vectors:
    if kept.all():
        return vectors
    return Vectors([vectors.words[row] for row in np.flatnonzero(kept)], vectors.matrix[kept], vectors.ranks[kept])


def renumbered(pairs: Pairs, kept: Sequence[Mask]) -> Pairs:
    """The pairs that are left after `subset` on both sides, with their new rows."""
    pairs = pairs[kept[0][pairs[:, 0]] & kept[1][pairs[:, 1]]]
    return np.column_stack([np.cumsum(mask)[rows] - 1 for mask, rows in zip(kept, pairs.T, strict=True)])
