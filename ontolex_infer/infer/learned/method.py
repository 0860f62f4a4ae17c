"""The learned method."""

import polars as pl

from ontolex_infer.graph.graph import Ids, TranslationGraph
from ontolex_infer.infer.catalogue import Options
from ontolex_infer.infer.learned.candidates import Survey
from ontolex_infer.infer.learned.evidence import evidence
from ontolex_infer.infer.learned.model import SHIPPED, THRESHOLD, read_model
from ontolex_infer.infer.method import Method, Scorer, scored_pairs


class Learned(Method):
    """Decides pair by pair, so that each headword gets as many translations as it deserves."""

    name = "learned"
    score_kind = "probability"
    threshold = THRESHOLD

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.model = read_model(options.model or SHIPPED)

    def was_trained_on(self, source: str, target: str) -> bool:
        return (min(source, target), max(source, target)) in self.model.trained_on

    def scorer(self, graph: TranslationGraph) -> Scorer:
        survey = Survey(graph)

        def score(source: str, target: str, headwords: Ids | None) -> pl.DataFrame:
            found = survey.candidates(source, target, headwords)
            return scored_pairs(found.sources, found.targets, self.model.network.predict(evidence(survey, found)))

        return score
