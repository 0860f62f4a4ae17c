"""Walks along known translations from one language to another, and what they say of the pairs that they join."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ontolex_infer.graph.graph import Ids, TranslationGraph
from ontolex_infer.infer.classifier import Floats
from ontolex_infer.progress import log

MOST_CHOICES = 10_000  # A detour is dropped once the choices along it, both ways, multiply to more.
MOST_DETOUR_LANGUAGES = 16
WALKS_AT_ONCE = 1 << 18


class Walks(NamedTuple):
    """`forward` multiplies, step by step, the translations that there were to choose from in the next language.

    `backward` is the same from the other end. `first` and `last` are the words next to the two ends.
    """

    start: Ids
    first: Ids
    last: Ids
    end: Ids
    forward: Floats
    backward: Floats

    def take(self, rows: NDArray[np.intp] | slice) -> Self:
        return self._make(column[rows] for column in self)


class Steps(NamedTuple):
    """Translations in compressed rows, each with the number of choices that its two words have."""

    bounds: NDArray[np.integer]
    words: Ids
    forward: Floats
    backward: Floats

    def counts(self, words: Ids) -> NDArray[np.integer]:
        return np.asarray(self.bounds[1:][words] - self.bounds[words])

    def leaving(self, words: Ids) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """For each step from these words, the word's place among them and the step's place here."""
        counts = self.counts(words)
        rows = np.repeat(np.arange(len(words)), counts)
        return rows, (self.bounds[words] - np.cumsum(counts) + counts)[rows] + np.arange(len(rows))


class Route(NamedTuple):
    """For each step but the last, which languages it may enter. Then the last step, and the limit on choices."""

    through: list[NDArray[np.bool_]]
    arrival: Steps
    most_choices: float


class Walker:
    def __init__(self, graph: TranslationGraph) -> None:
        self.graph = graph
        bounds, words = graph.adjacency.indptr, graph.adjacency.indices
        # A word's translations into one language lie side by side.
        opens = np.append(np.diff(graph.language_codes[words], prepend=-1) != 0, True)
        opens[bounds] = True
        sizes = np.diff(np.flatnonzero(opens))
        forward = np.repeat(sizes.astype(np.float32), sizes)
        backward = sparse.csr_array((forward, words, bounds), graph.adjacency.shape).tocsc().data
        self.steps = Steps(bounds, words, forward, backward)
        self.steps_into = lru_cache(maxsize=16)(self._steps_into)

    def routes(self, source: str, target: str) -> tuple[Route, Route]:
        """The shortest way through other languages, and the detours, which take one step more."""
        graph = self.graph
        near, far = (self._distances(*pair) for pair in ((source, target), (target, source)))
        others = np.array([language not in (source, target) for language in graph.spans])
        length = int(min((near + far)[others], default=2)) if np.isfinite((near + far)[others]).any() else 2
        direct = [others & (near <= step) & (far <= length - step) for step in range(1, length)]
        detours = [(near <= step) & (far <= length + 1 - step) for step in range(1, length + 1)]
        if length == 2:
            kept = self._best_linked(others & (detours[0] | detours[1]), source, target) | ~others
            detours = [kept & (detours[0] | ~others), kept & (detours[1] | ~others)]
        arrival = self.steps_into(target)
        limit = MOST_CHOICES ** (length / 2)
        return Route(direct, arrival, np.inf if length == 2 else limit), Route(detours, arrival, limit)

    def walk(self, starts: Ids, route: Route) -> Iterator[Walks]:
        """Every walk from these words, in batches that each hold all the walks of their words."""
        ones = np.ones(len(starts), np.float32)
        return self._onward(Walks(starts, starts, starts, starts, ones, ones), route, 0)

    def translations_by_language(self, words: Ids) -> Floats:
        """How many translations each word has: a row for each language."""
        rows, steps = self.steps.leaving(words)
        counts = np.zeros((len(self.graph.spans), len(words)), np.float32)
        counts[self.graph.language_codes[self.steps.words[steps]], rows] = self.steps.forward[steps]
        return counts

    def _onward(self, walks: Walks, route: Route, taken: int) -> Iterator[Walks]:
        arriving = taken == len(route.through)
        steps = route.arrival if arriving else self.steps
        for batch in _batches(walks, steps.counts(walks.end)):
            rows, at = steps.leaving(batch.end)
            if not arriving:
                allowed = np.flatnonzero(route.through[taken][self.graph.language_codes[steps.words[at]]])
                rows, at = rows[allowed], at[allowed]
            forward, backward = batch.forward[rows] * steps.forward[at], batch.backward[rows] * steps.backward[at]
            kept = np.flatnonzero(forward * backward <= route.most_choices)
            rows, end = rows[kept], steps.words[at[kept]]
            first = batch.first[rows] if taken else end
            longer = Walks(batch.start[rows], first, batch.end[rows], end, forward[kept], backward[kept])
            yield from [longer] if arriving else self._onward(longer, route, taken + 1)

    def _steps_into(self, language: str) -> Steps:
        span, steps = self.graph.spans[language], self.steps
        bounds = steps.bounds[span.start : span.stop + 1]
        places = np.arange(bounds[0], bounds[-1], dtype=bounds.dtype)
        shape = span.stop - span.start, len(self.graph.words)
        turned = sparse.csr_array((places, steps.words[places], bounds - bounds[0]), shape).tocsc()
        return Steps(turned.indptr, turned.indices + span.start, steps.backward[turned.data], steps.forward[turned.data])

    def _distances(self, language: str, avoided: str) -> NDArray[np.float64]:
        """The fewest dictionaries from a language to each one, without passing through `avoided`."""
        reached, frontier, steps = {avoided: np.inf}, {language}, 0
        while frontier:
            reached |= dict.fromkeys(frontier, steps)
            frontier = {other for near in frontier for other in self.graph.linked[near]} - reached.keys()
            steps += 1
        return np.array([reached.get(name, np.inf) for name in self.graph.spans])

    def _best_linked(self, languages: NDArray[np.bool_], source: str, target: str) -> NDArray[np.bool_]:
        """Detours grow with the square of the languages, so only those with the most translations are used."""
        if languages.sum() <= MOST_DETOUR_LANGUAGES:
            return languages
        log.debug("%s-%s: detours go through %d of %d languages.", source, target, MOST_DETOUR_LANGUAGES, languages.sum())
        sizes = [
            sum(self.graph.dictionaries.get((min(end, name), max(end, name)), 0) for end in (source, target))
            for name in self.graph.spans
        ]
        best = np.argsort(-(languages * sizes), kind="stable")[:MOST_DETOUR_LANGUAGES]
        return np.isin(np.arange(len(languages)), best)


def _batches(walks: Walks, counts: NDArray[np.integer]) -> Iterator[Walks]:
    """Parts with about WALKS_AT_ONCE next steps each, cut only between starting words."""
    totals = np.cumsum(counts)
    marks = np.searchsorted(totals, np.arange(WALKS_AT_ONCE, totals[-1] if len(totals) else 0, WALKS_AT_ONCE))
    cuts = np.unique(np.searchsorted(walks.start, walks.start[marks])).tolist()
    for start, stop in zip([0, *cuts], [*cuts, len(totals)], strict=True):
        yield walks.take(slice(start, stop))
