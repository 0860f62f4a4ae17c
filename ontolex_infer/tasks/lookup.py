"""One word's known and inferred translations, with the reasons."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import polars as pl
from rapidfuzz import fuzz, process

from ontolex_infer.errors import Error
from ontolex_infer.files import StrPath
from ontolex_infer.graph.graph import TranslationGraph, Word
from ontolex_infer.graph.spelling import clean_text, fold
from ontolex_infer.infer.catalogue import DEFAULT_METHOD
from ontolex_infer.infer.explain import best_paths
from ontolex_infer.infer.limits import without_hubs
from ontolex_infer.infer.method import make_methods
from ontolex_infer.infer.selection import best_first, chosen_threshold, new_candidates, select, without_pairs
from ontolex_infer.read.load import load
from ontolex_infer.read.sources import Inputs
from ontolex_infer.review.verdicts import with_verdicts
from ontolex_infer.tasks.embed import saved_space
from ontolex_infer.tasks.headwords import with_new_lemmas
from ontolex_infer.tasks.plan import OneOrMore, known_languages
from ontolex_infer.tasks.settings import split_settings
from ontolex_infer.vectors.space_files import open_space
from ontolex_infer.workers import in_threads

MOST_RIVALS = 3
NEAREST = 5  # Neighbours shown in each language, when the score is a cosine.


@dataclass(frozen=True)
class Finding:
    """A translation of `word`. "unlikely" is the best candidate of a language in which nothing better was found.

    paths:  the pivot words on each of its best paths.
    rivals: the word's other candidates in that language, and other words with this candidate, with their scores.
    """

    word: Word
    translation: Word
    status: Literal["known", "inferred", "unlikely"]
    score: float | None = None
    paths: list[list[Word]] = field(default_factory=list)
    rivals: list[tuple[Word, float]] = field(default_factory=list)
    glosses: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Entry:
    word: Word
    glosses: list[str]
    examples: list[str]
    findings: list[Finding]


def lookup(
    lemma: str,
    inputs: Inputs | TranslationGraph,
    *,
    source: OneOrMore = None,
    target: OneOrMore = None,
    method: str = DEFAULT_METHOD,
    threshold: float | None = None,
    top: int | None = None,
    review: StrPath | None = None,
    **settings: Any,
) -> list[Entry]:
    """An entry for each word with this lemma, or failing that, with its letters in another case or with other accents.

    `inputs` may also be a space that `embed` saved. `settings` are the fields of `Options` and of `Reading`.
    """
    if path := saved_space(inputs):
        return _in_space(lemma, path, source, target, threshold or 0, top or NEAREST)
    options, reading = split_settings(settings)
    [chosen] = make_methods([method], **options)
    top = top or (NEAREST if chosen.score_kind == "cosine" and threshold is None else None)
    threshold = chosen_threshold(chosen, threshold, top)
    graph, verdicts = with_verdicts(load(inputs, **reading), review)
    languages = sorted({*graph.languages, *chosen.own_languages()})
    sources, targets = known_languages(source, languages), known_languages(target, languages) or languages
    graph = with_new_lemmas(graph, pl.Series([clean_text(lemma)]), set(sources) & set(chosen.own_languages()))
    words = [graph.word(each) for each in _matching(graph, lemma, sources)]
    pairs = [
        (one, other)
        for one in dict.fromkeys(word.language for word in words)
        for other in targets
        if one != other and chosen.obstacle(graph, one, other) is None
    ]
    graph = chosen.add_words(graph, pairs) if pairs else graph
    ids = np.array(_matching(graph, lemma, sources), np.int32)
    evidence, rejected = without_hubs(graph), verdicts.rejected_in(graph)
    scorer = chosen.scorer(evidence)

    def inferred(pair: tuple[str, str]) -> list[Finding]:
        headwords = np.array([each for each in ids if graph.word(each).language == pair[0]], np.int32)
        candidates = without_pairs(new_candidates(scorer(*pair, headwords), graph, *pair), rejected)
        return [finding for each in headwords for finding in _inferred(evidence, candidates, each, threshold, top)]

    findings = [finding for each in ids for finding in _known(graph, each) if finding.translation.language in targets]
    findings += [finding for found in in_threads(inferred, pairs) for finding in found]
    served = {(each.word, each.translation.language) for each in findings if each.status == "known"}
    findings = [
        each for each in findings if each.status != "unlikely" or (each.word, each.translation.language) not in served
    ]
    findings.sort(key=lambda finding: finding.translation.language)
    return [
        Entry(
            word,
            _notes(graph, each, "glosses"),
            _notes(graph, each, "examples"),
            [found for found in findings if found.word == word],
        )
        for each in ids
        for word in [graph.word(each)]
    ]


def _matching(graph: TranslationGraph, lemma: str, languages: list[str]) -> list[int]:
    if exact := [each for each in graph.find(lemma) if not languages or graph.word(each).language in languages]:
        return exact
    words = graph.words.with_row_index("id")
    words = words.filter(pl.col("language").is_in(languages)) if languages else words
    folded = fold(clean_text(lemma))
    if loose := words.filter(pl.col("folded") == folded)["id"].to_list():
        return loose
    near = words.filter(pl.col("folded").str.starts_with(folded[:1]))["lemma"].unique(maintain_order=True).to_list()
    similar = [name for name, _, _ in process.extract(lemma, near, scorer=fuzz.ratio, limit=4, score_cutoff=70)]
    advice = f"Did you mean {', '.join(similar)}?" if similar else "Check its spelling."
    raise Error(f'"{lemma}" is not a word of {" or ".join(languages) or "the input"}. {advice}')


def _notes(graph: TranslationGraph, word: int, column: str) -> list[str]:
    return str(graph.words[column][int(word)] or "").splitlines()


def _known(graph: TranslationGraph, word: int) -> Iterator[Finding]:
    for other in graph.translations_of(word):
        yield Finding(graph.word(word), graph.word(other), "known", glosses=_notes(graph, other, "glosses"))


def _inferred(
    graph: TranslationGraph, candidates: pl.DataFrame, word: int, threshold: float, top: int | None
) -> Iterator[Finding]:
    own = best_first(candidates.filter(pl.col("source") == word))
    kept = select(own, threshold, top)
    shown = kept if len(kept) else own.head(1)
    paths = best_paths(graph, shown["source"].to_numpy(), shown["target"].to_numpy())
    for place, (target, score) in enumerate(shown.select("target", "score").iter_rows()):
        pivots = paths.filter(pl.col("pair") == place).select("first", "second").rows()
        others = own.filter(pl.col("target") != target).select(other="target", score="score")
        claimants = candidates.filter(pl.col("target") == target, pl.col("source") != word).select(
            other="source", score="score"
        )
        rivals = pl.concat([others, claimants]).sort("score", "other", descending=[True, False]).head(MOST_RIVALS)
        yield Finding(
            graph.word(word),
            graph.word(target),
            "inferred" if len(kept) else "unlikely",
            score,
            [[graph.word(pivot) for pivot in path if pivot is not None] for path in pivots],
            [(graph.word(other), other_score) for other, other_score in rivals.iter_rows()],
            _notes(graph, target, "glosses"),
        )


def _in_space(
    lemma: str, path: StrPath, source: OneOrMore, target: OneOrMore, threshold: float, top: int
) -> list[Entry]:
    space = open_space(path)
    sources, targets = (known_languages(codes, space.graph.languages) for codes in (source, target))
    entries = []
    for word in map(space.graph.word, _matching(space.graph, lemma, sources)):
        rows = space.neighbours(word.lemma, source=word.language, top=top)
        rows = rows.filter(pl.col("source_pos") == word.pos, pl.col("score") >= threshold).sort(
            "target_language", maintain_order=True
        )
        findings = [
            Finding(word, Word(*other), "inferred", round(score, 4))
            for *other, score in rows.select("target", "target_pos", "target_language", "score").iter_rows()
            if not targets or other[2] in targets
        ]
        entries.append(Entry(word, [], [], findings))
    return entries
