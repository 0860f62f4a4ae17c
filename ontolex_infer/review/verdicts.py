"""What review decisions mean for a graph."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ontolex_infer.files import StrPath
from ontolex_infer.graph.graph import WORD_KEY, Ids, TranslationGraph, distinct_edges
from ontolex_infer.graph.records import SIDES, column_name, from_rows

PAIRS = pl.Schema({column_name(side, detail): pl.String() for side in SIDES for detail in WORD_KEY})


@dataclass(frozen=True)
class Verdicts:
    """The pairs that stand accepted and rejected, as PAIRS."""

    accepted: pl.DataFrame
    rejected: pl.DataFrame

    def accepted_in(self, graph: TranslationGraph) -> Ids:
        return _edges(self.accepted, graph)

    def rejected_in(self, graph: TranslationGraph) -> Ids:
        return _edges(self.rejected, graph)


def with_verdicts(graph: TranslationGraph, decisions: StrPath | None) -> tuple[TranslationGraph, Verdicts]:
    """The graph with the accepted pairs as known translations."""
    if decisions is None:
        return graph, Verdicts(PAIRS.to_frame(), PAIRS.to_frame())
    from ontolex_infer.review.decisions import read_verdicts

    verdicts = read_verdicts(decisions)
    graph = graph.with_words(from_rows(verdicts.accepted).words)
    return graph.with_edges(verdicts.accepted_in(graph)), verdicts


def _edges(pairs: pl.DataFrame, graph: TranslationGraph) -> Ids:
    if pairs.is_empty():
        return graph.edges[:0]
    ids = graph.ids_of(from_rows(pairs).words).fill_null(-1).to_numpy().reshape(2, -1).T
    return distinct_edges(ids[np.all(ids >= 0, axis=1)])
