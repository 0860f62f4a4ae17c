"""Judging a network on a dictionary, as `evaluate` would."""

from collections.abc import Iterator, Mapping

import polars as pl

from ontolex_infer.evaluation.gold import Gold
from ontolex_infer.evaluation.measures import judge
from ontolex_infer.evaluation.report import Result, result_of
from ontolex_infer.graph.graph import TranslationGraph
from ontolex_infer.graph.records import to_rows
from ontolex_infer.infer.learned.candidates import Survey
from ontolex_infer.infer.learned.evidence import evidence
from ontolex_infer.infer.learned.model import THRESHOLD, Model
from ontolex_infer.infer.learned.scoring import score_candidates
from ontolex_infer.infer.limits import without_hubs
from ontolex_infer.infer.selection import new_candidates


def predictions(graph: TranslationGraph, gold: Gold, models: Mapping[str, Model]) -> Iterator[tuple[str, pl.DataFrame]]:
    """Each model's scores for the gold dictionary's languages, as rows of words. The evidence is gathered once."""
    survey = Survey(without_hubs(graph))
    found = survey.candidates(gold.source, gold.target)
    features = evidence(survey, found)
    for name, model in models.items():
        scored = score_candidates(survey, found, features, model.network)
        scored = new_candidates(
            survey.without_repeats(scored, gold.source, gold.target), graph, gold.source, gold.target
        )
        yield name, to_rows(graph.words, scored.sort("target"), ["lemma", "pos"])


def results(graph: TranslationGraph, gold: Gold, models: Mapping[str, Model]) -> list[Result]:
    pair = tuple(sorted((gold.source, gold.target)))
    return [
        result_of(
            judge(rows, gold, graph),
            gold.name,
            name,
            "probability",
            THRESHOLD,
            trained_on_gold=pair in models[name].trained_on,
        )
        for name, rows in predictions(graph, gold, models)
    ]
