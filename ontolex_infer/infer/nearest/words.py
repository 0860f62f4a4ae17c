"""Where `nearest` gets each language's words and vectors."""

from dataclasses import replace
from functools import cache
from threading import Lock

import numpy as np
import polars as pl

from ontolex_infer.errors import InputError
from ontolex_infer.graph.graph import Mask, TranslationGraph
from ontolex_infer.infer.catalogue import Options
from ontolex_infer.vectors.alignment.cleaning import clean_words
from ontolex_infer.vectors.alignment.vocabulary import is_lower_case, rows_of, spellings, subset
from ontolex_infer.vectors.encoder import encode
from ontolex_infer.vectors.files import Vectors, read_vectors

OUTSIDE_WORDS = 50_000  # How far down a vector file words that no dictionary has are taken.


def lemmas_of(graph: TranslationGraph, language: str) -> pl.Series:
    """One for each word of the language, in the order of their ids."""
    return graph.words["lemma"][graph.spans.get(language, slice(0, 0))]


class Vocabularies:
    """The top of each vector file is read once, whatever the graph."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self._frequent, self._lock = cache(self._read_frequent), Lock()

    def outside(self, graph: TranslationGraph, language: str) -> list[str]:
        """The clean, frequent words of the language's vector file that the graph lacks."""
        if language not in self.options.vectors:
            return []
        with self._lock:
            vectors, clean = self._frequent(language)
        return subset(vectors, clean & ~_claimed(vectors, graph, language)).words

    def vectors(self, graph: TranslationGraph, language: str) -> tuple[Vectors, Mask]:
        """Vectors for the graph's words and the file's frequent ones, and which of them are fit to propose."""
        lemmas = lemmas_of(graph, language).unique(maintain_order=True)
        if self.options.encoder:
            words = [*lemmas, *self.outside(graph, language)]
            encoded = Vectors(words, encode(words, self.options.encoder), np.zeros(len(words), np.int32))
            return encoded, np.ones(len(words), bool)
        with self._lock:
            vectors, clean = self._frequent(language)
        if vectors.ranks[-1] >= OUTSIDE_WORDS - 1:
            vectors = self._with_rare(vectors, lemmas.filter(rows_of(vectors, lemmas) < 0), language)
        return vectors, np.pad(clean, (0, len(vectors) - len(clean))) | _claimed(vectors, graph, language)

    def _read_frequent(self, language: str) -> tuple[Vectors, Mask]:
        path = self.options.vectors[language]
        if not len(vectors := read_vectors(path, limit=OUTSIDE_WORDS)):
            raise InputError(path, "it has no vectors. Give a GloVe, word2vec or fastText .vec file.")
        others = [other for other in self.options.vectors if other != language]
        return vectors, clean_words(vectors, language, others)

    def _with_rare(self, vectors: Vectors, lemmas: pl.Series, language: str) -> Vectors:
        lower_case = is_lower_case(vectors)
        if not (wanted := {word for lemma in lemmas for word in spellings(lemma, lower_case=lower_case)}):
            return vectors
        rare = read_vectors(self.options.vectors[language], wanted=wanted)
        matrix, ranks = np.concatenate([vectors.matrix, rare.matrix]), np.concatenate([vectors.ranks, rare.ranks])
        return replace(vectors, words=vectors.words + rare.words, matrix=matrix, ranks=ranks)


def _claimed(vectors: Vectors, graph: TranslationGraph, language: str) -> Mask:
    return np.isin(np.arange(len(vectors)), rows_of(vectors, lemmas_of(graph, language)))
