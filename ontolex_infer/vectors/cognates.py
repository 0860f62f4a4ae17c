"""Words that are alike in both meaning and form: the use that the projection was made for."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from ontolex_infer import progress
from ontolex_infer.errors import Error
from ontolex_infer.vectors.neighbours import Matrix, best_scoring
from ontolex_infer.vectors.space import DECIMALS, Space
from ontolex_infer.workers import worker_count


def best_cognates(space: Space, lemmas: Iterable[str], source: str, target: str | None, top: int) -> pl.DataFrame:
    """Ranked by the harmonic mean of cosine and spelling: 1 less the share of letters to edit, in lower-case ASCII."""
    if top < 1:
        raise Error(f"top is {top}. Ask for 1 or more.")
    source = space.language(source)
    others = [space.language(target)] if target else [other for other in space.graph.languages if other != source]
    if others == [source]:
        raise Error(f"the source and the target are both {source}. Name two languages.")
    sources = np.array(_placed_words(space, lemmas, source), np.int32)
    targets = np.concatenate([sources[:0], *(space.ids(language) for language in others)])
    queries, keys = space.directions(sources), space.directions(targets)
    left, right = (space.graph.words["folded"].gather(ids).to_numpy() for ids in (sources, targets))
    edits: dict[str, Any] = {"scorer": Levenshtein.normalized_similarity, "dtype": np.float32}

    with progress.task("Comparing words", len(sources) * len(targets)) as advance:

        def score(block: slice, tile: slice) -> Matrix:
            spelling = process.cdist(left[block], right[tile], **edits, workers=worker_count())
            advance(spelling.size)
            return _harmonic_mean(queries[block] @ keys[tile].T, spelling)

        rows, scores = best_scoring(score, len(sources), len(targets), top)
    asking, found = np.nonzero(scores > 0)[0], rows[scores > 0]
    measures = {
        "cosine": np.einsum("ij,ij->i", queries[asking], keys[found]),
        "spelling": process.cpdist(left[asking], right[found], **edits),
        "score": scores[scores > 0],
    }
    columns = {name: values.astype(float).round(DECIMALS) for name, values in measures.items()}
    return space.named_pairs(sources[asking], targets[found]).with_columns(**columns)


def _harmonic_mean(cosine: Matrix, spelling: Matrix) -> Matrix:
    cosine = np.maximum(cosine, 0)
    return np.asarray(2 * cosine * spelling / np.maximum(cosine + spelling, np.float32(1e-9)))


def _placed_words(space: Space, lemmas: Iterable[str], language: str) -> list[int]:
    found = {lemma: space.find(lemma, language) for lemma in lemmas}
    if not found:
        raise Error("there are no words to look for. Give at least one.")
    if missing := [f'"{lemma}"' for lemma, ids in found.items() if not ids]:
        listed = ", ".join(missing[:5]) + (f" and {len(missing) - 5:,} more" if len(missing) > 5 else "")
        problem = (
            f"the space has no vector for {listed} in {language}. "
            "Spell a word as its dictionary does; --method projection-plus places more of them."
        )
        if len(missing) == len(found):
            raise Error(problem)
        progress.log.warning(problem)
    return list(dict.fromkeys(word for ids in found.values() for word in ids))
