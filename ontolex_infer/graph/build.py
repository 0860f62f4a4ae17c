"""From rows of written words to the numbered graph."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from ontolex_infer.graph.graph import SCORED, WORD_DETAILS, WORD_KEY, TranslationGraph, Word, distinct_edges
from ontolex_infer.graph.spelling import fold_all


def graph_of(pairs: Iterable[tuple[Word, Word]]) -> TranslationGraph:
    rows = pl.DataFrame([word for pair in pairs for word in pair], schema=list(Word._fields), orient="row")
    words = rows.select(WORD_KEY).unique().sort(WORD_KEY)
    words = words.with_columns(folded=fold_all(words["lemma"]), **dict.fromkeys(WORD_DETAILS, pl.lit(None, pl.String)))
    graph = TranslationGraph(words, np.empty((0, 2), np.int32), SCORED.to_frame())
    return TranslationGraph(words, distinct_edges(graph.ids_of(rows).to_numpy().reshape(-1, 2)))
