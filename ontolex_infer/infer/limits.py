"""Keeping hard graphs from blowing up: a word with thousands of translations would pair them all."""

from dataclasses import replace

import numpy as np

from ontolex_infer import progress
from ontolex_infer.graph.graph import TranslationGraph

MOST_TRANSLATIONS = 100  # Into one language. Apertium's most is 28.


def without_hubs(graph: TranslationGraph) -> TranslationGraph:
    """The graph without the translations of words that have too many to mean anything. Ids stay."""
    busy = np.bincount(graph.edges.ravel(), minlength=len(graph.words)) > MOST_TRANSLATIONS
    if not busy.any():
        return graph
    ends = np.concatenate([graph.edges[busy[graph.edges[:, 0]]], graph.edges[busy[graph.edges[:, 1]]][:, ::-1]])
    keys, counts = np.unique(
        ends[:, 0].astype(np.int64) * len(graph.spans) + graph.language_codes[ends[:, 1]], return_counts=True
    )
    hubs = np.unique(keys[counts > MOST_TRANSLATIONS] // len(graph.spans))
    if not len(hubs):
        return graph
    named = ", ".join(f"{word.lemma} ({word.language})" for word in map(graph.word, hubs[:3]))
    progress.log.warning(
        "%s with over %d translations into one language took no part: %s%s",
        *(progress.counted(len(hubs), "word"), MOST_TRANSLATIONS, named, ", ..." if len(hubs) > 3 else "."),
    )
    return replace(graph, edges=graph.edges[~np.isin(graph.edges, hubs).any(axis=1)])
