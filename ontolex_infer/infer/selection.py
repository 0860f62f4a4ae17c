"""From a method's candidates to the pairs that are kept."""

import polars as pl

from ontolex_infer.errors import Error
from ontolex_infer.graph.graph import Ids, TranslationGraph, row_keys
from ontolex_infer.infer.method import Method

FLIP = {"source": "target", "target": "source"}


def chosen_threshold(method: Method, threshold: float | None, top: int | None = None) -> float:
    """A fixed number of translations takes the place of the method's own threshold."""
    if threshold is not None and not 0 <= threshold <= 1:
        raise Error(f"the threshold is {threshold}. Give a number from 0 to 1.")
    if top is not None and top < 1:
        raise Error(f"top is {top}. Give a whole number from 1.")
    return float(threshold if threshold is not None else 0 if top else method.threshold)


def new_candidates(candidates: pl.DataFrame, graph: TranslationGraph, source: str, target: str) -> pl.DataFrame:
    """Those not known already, with scores rounded as they are written, so that a threshold means the same later."""
    rounded = candidates.with_columns(pl.col("score").cast(pl.Float64).round(4))
    return without_pairs(rounded, graph.edges_between(source, target))


def without_pairs(links: pl.DataFrame, pairs: Ids) -> pl.DataFrame:
    if not len(pairs):
        return links
    keys = pl.Series(row_keys(links.select("source", "target").to_numpy()))
    return links.filter(~keys.is_in(pl.Series(row_keys(pairs)).implode()))


def best_first(links: pl.DataFrame) -> pl.DataFrame:
    """By headword, then by score. Ties go alphabetically, so that results never depend on chance."""
    return links.sort("source", "score", "target", descending=[False, True, False])


def ranked(links: pl.DataFrame) -> pl.DataFrame:
    """Best first, with each pair's `rank` among its headword's, from 1."""
    place = pl.int_range(pl.len())
    first = pl.when(pl.col("source").ne_missing(pl.col("source").shift())).then(place).forward_fill()
    return best_first(links).with_columns(rank=place - first + 1)


def select(links: pl.DataFrame, threshold: float, top: int | None) -> pl.DataFrame:
    links = links.filter(pl.col("score") >= threshold)
    return ranked(links).filter(pl.col("rank") <= top).drop("rank") if top else links
