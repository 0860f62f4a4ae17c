"""Running a method over language pairs, and keeping what the user asked for."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from ontolex_infer import progress
from ontolex_infer.graph.graph import Ids, Mask, TranslationGraph
from ontolex_infer.graph.records import SIDES
from ontolex_infer.infer.explain import pivots_of
from ontolex_infer.infer.limits import without_hubs
from ontolex_infer.infer.method import Method, Scorer, missing_dictionary
from ontolex_infer.infer.selection import FLIP, best_first, new_candidates, select, without_pairs
from ontolex_infer.tasks.plan import Step
from ontolex_infer.workers import in_threads
from ontolex_infer.write.dictionary import Part


@dataclass(frozen=True)
class Search:
    """`headwords` says which words are headwords, or is None for all. `rejected` pairs are never proposed."""

    graph: TranslationGraph
    method: Method
    headwords: Mask | None
    threshold: float
    top: int | None
    rejected: Ids
    explain: bool

    @cached_property
    def evidence(self) -> TranslationGraph:
        return without_hubs(self.graph)

    def parts(self, steps: Sequence[Step]) -> Iterator[Part]:
        """A part for each step, as soon as it is done. If all are empty, the log says why."""
        scorer = self.method.scorer(self.evidence)
        sizes = {language: span.stop - span.start for language, span in self.graph.spans.items()}
        work = [sizes[step.source] + sizes[step.target] for step in steps]
        pairs = "-".join(steps[0][:2]) if len(steps) == 1 else f"{len(steps):,} language pairs"
        if len(steps) > 100:
            progress.log.info(
                "That makes %s, with %s words to go through. --source and --target narrow it.", pairs, f"{sum(work):,}"
            )
        tally: Counter[str] = Counter()
        with progress.task(f"Inferring {pairs} from {len(self.graph.edges):,} translations", sum(work)) as advance:
            for amount, (part, counts) in zip(
                work, in_threads(lambda step: self._part(scorer, step), steps), strict=True
            ):
                tally += counts
                yield part
                advance(amount)
        if not tally["kept"]:
            progress.log.warning("Nothing was found: %s", self._why_nothing(tally, steps[0]))

    def _part(self, scorer: Scorer, step: Step) -> tuple[Part, Counter[str]]:
        source, target, both_ways = step
        if both_ways and self.method.symmetric:
            forward = scorer(source, target, None)
            sides = [forward, forward.rename(FLIP)] if self.top or self.headwords is not None else [forward]
        else:
            sides = [scorer(one, other, self._headword_ids(one)) for one, other in step.directions]
        tally: Counter[str] = Counter()
        kept = [self._kept(candidates, step, tally) for candidates in sides]
        links = kept[0]
        if len(kept) > 1:
            links = pl.concat([links, kept[1].drop("sense", strict=False).rename(FLIP)], how="diagonal")
            links = links.group_by(SIDES).max()
        links = best_first(links)
        if self.explain:
            links = links.with_columns(pivots=pivots_of(self.evidence, links))
        covered = pl.Series(self.graph.edges_between(source, target).ravel())
        return Part(source, target, self.method.name, links, covered), tally

    def _headword_ids(self, language: str) -> Ids | None:
        span = self.graph.spans[language]
        return None if self.headwords is None else (np.flatnonzero(self.headwords[span]) + span.start).astype(np.int32)

    def _kept(self, candidates: pl.DataFrame, step: Step, tally: Counter[str]) -> pl.DataFrame:
        if self.headwords is not None:
            candidates = candidates.filter(self.headwords[candidates["source"].to_numpy()])
        new = without_pairs(new_candidates(candidates, self.graph, step.source, step.target), self.rejected)
        kept = select(new, self.threshold, self.top)
        tally.update(candidates=len(candidates), new=len(new), kept=len(kept))
        return kept

    def _why_nothing(self, tally: Counter[str], step: Step) -> str:
        if tally["new"]:
            return f"all {tally['new']:,} candidates score under {self.threshold:g}. Try a lower --threshold."
        if self.headwords is not None and not self.headwords.any():
            return "none of the headwords is in the input. Check their spelling, --pos and --source."
        advice = missing_dictionary(self.graph, step.source, step.target)
        if tally["candidates"]:
            return f"all {tally['candidates']:,} candidates are known or rejected already. {advice}"
        return f"no path through the dictionaries joins a headword to a new word. {advice}"
