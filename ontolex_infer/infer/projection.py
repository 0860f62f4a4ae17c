"""Translations as nearest neighbours in a projected space (Donandt and Chiarcos 2019)."""

from typing import ClassVar

import numpy as np
import polars as pl

from ontolex_infer import progress
from ontolex_infer.errors import Error
from ontolex_infer.graph.graph import Ids, TranslationGraph
from ontolex_infer.infer.catalogue import Options
from ontolex_infer.infer.method import Method, Scorer, scored_pairs
from ontolex_infer.vectors.encoder import encode
from ontolex_infer.vectors.projection import (
    ALL_DICTIONARIES,
    EXTENSIONS,
    FILL_GAPS,
    MATRIX,
    OWN_DIRECTIONS,
    WHITEN,
    Reference,
    project,
)
from ontolex_infer.vectors.references import VectorFile
from ontolex_infer.vectors.space import Space

NEIGHBOURS = 10
PUBLISHED_THRESHOLD = 0.97
LOWER_THRESHOLDS = {WHITEN: 0.9, OWN_DIRECTIONS: 0.8}  # These steps lower all cosines.


class Projection(Method):
    """A word's candidates are its n nearest target words with the same part of speech."""

    name = "projection"
    score_kind = "cosine"
    symmetric = False
    own_extensions: ClassVar[tuple[str, ...]] = ()

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.extensions = {*self.own_extensions, *options.extensions}
        self.neighbours = NEIGHBOURS if options.neighbours is None else options.neighbours
        self.threshold = min([PUBLISHED_THRESHOLD, *(LOWER_THRESHOLDS.get(step, 1) for step in self.extensions)])
        self._files = {language: VectorFile(path) for language, path in options.vectors.items()}
        references = len(self._files) + bool(options.encoder)
        if not references:
            raise Error(f"{self.name} needs word vectors. Pass --vectors LANG=FILE, as in en=glove.txt, or --encoder.")
        if unknown := sorted(self.extensions.difference(EXTENSIONS)):
            raise Error(f'there is no extension "{unknown[0]}". Choose from {", ".join(EXTENSIONS)}.')
        if MATRIX in self.extensions and references < 2:
            raise Error("the extension matrix maps a second language's vectors into the first's. Pass --vectors twice.")
        if OWN_DIRECTIONS in self.extensions and ALL_DICTIONARIES not in self.extensions:
            raise Error(f"the extension {OWN_DIRECTIONS} works through {ALL_DICTIONARIES}. Add that too.")
        if self.neighbours < 1:
            raise Error(f"neighbours is {self.neighbours}. Ask for 1 or more.")

    def obstacle(self, graph: TranslationGraph, source: str, target: str) -> str | None:
        if problem := super().obstacle(graph, source, target) or self._absent_language(graph):
            return problem
        if OWN_DIRECTIONS in self.extensions:
            return None
        languages = self._reference_languages(graph)
        if graph.distances(source).keys() & (languages[:1] if MATRIX in self.extensions else languages):
            return None
        return (
            f"no chain of dictionaries joins {source} and {target} to the vectors of {languages[0]}. "
            f"Add a dictionary for {source}-{languages[0]}, or pass --vectors {source}=FILE."
        )

    def scorer(self, graph: TranslationGraph) -> Scorer:
        space = self.space(graph)

        def score(source: str, target: str, headwords: Ids | None) -> pl.DataFrame:
            words = space.ids(source) if headwords is None else np.intersect1d(space.ids(source), headwords)
            found = space.nearest_words(space.directions(words), graph.pos_codes[words], [target], self.neighbours)
            return scored_pairs(words[found["query"].to_numpy()], found["target"], found["score"])

        return score

    def space(self, graph: TranslationGraph) -> Space:
        if problem := self._absent_language(graph):
            raise Error(problem)
        sources = [file.vectors_of for file in self._files.values()]
        if encoder := self.options.encoder:
            sources.append(lambda lemmas: encode(lemmas, encoder))
        references = [
            Reference(language, vectors_of(graph.words["lemma"][graph.spans[language]]))
            for language, vectors_of in zip(self._reference_languages(graph), sources, strict=True)
        ]
        with progress.task("Projecting the vectors"):
            return Space(graph, project(graph, references, self.extensions))

    def _reference_languages(self, graph: TranslationGraph) -> list[str]:
        """The files' languages, then the encoder's: English, which encoders know best, or else the best linked."""
        encoded = max(graph.languages, key=lambda language: (language == "en", len(graph.linked[language])))
        return [*self._files, encoded] if self.options.encoder else list(self._files)

    def _absent_language(self, graph: TranslationGraph) -> str | None:
        if absent := [language for language in self._files if language not in graph.spans]:
            return f"there are vectors for {absent[0]}, but no dictionary. Give vectors for {', '.join(graph.spans)}."
        return None


class ProjectionPlus(Projection):
    """The projection with those steps beyond the paper that measure better."""

    name = "projection-plus"
    own_extensions = WHITEN, FILL_GAPS, OWN_DIRECTIONS, ALL_DICTIONARIES
