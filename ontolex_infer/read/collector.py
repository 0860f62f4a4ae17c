"""Collecting records from a reader that meets one entry at a time."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import polars as pl

from ontolex_infer.graph.records import Records

_ROWS_AT_ONCE = 100_000  # Python's objects take ten times the room of a table's cells.
_TARGET = pl.Schema(dict.fromkeys(("lemma", "pos", "language", "tags", "entry"), pl.String()) | {"score": pl.Float64()})
_HEADWORD = pl.Schema(dict.fromkeys(("lemma", "pos", "language", "tags", "entry", "glosses", "examples"), pl.String()))

Row = Sequence[object]


class Collector:
    def __init__(self) -> None:
        self.skipped: Counter[str] = Counter()
        self._headwords: list[Row] = []
        self._targets: list[Row] = []
        self._sizes: list[int] = []
        self._tables: list[tuple[pl.DataFrame, pl.DataFrame]] = []

    def add(self, headword: Row, targets: Sequence[Row]) -> None:
        """Rows as in _HEADWORD and _TARGET."""
        self._headwords.append(headword)
        self._targets += targets
        self._sizes.append(len(targets))
        if len(self._targets) >= _ROWS_AT_ONCE:
            self._pack()

    def records(self, licences: Sequence[str] = ()) -> Records:
        self._pack()
        headwords, targets = (pl.concat(tables) for tables in zip(*self._tables, strict=True))
        links = pl.DataFrame(
            {
                "source": np.arange(len(headwords), dtype=np.uint32).repeat(self._sizes),
                "target": np.arange(len(targets), dtype=np.uint32) + len(headwords),
                "score": targets["score"].clip(0, 1),
            }
        )
        words = pl.concat([headwords, targets.drop("score")], how="diagonal")
        return Records(words, links, +self.skipped, tuple(licences))

    def _pack(self) -> None:
        self._tables.append((_table(self._headwords, _HEADWORD), _table(self._targets, _TARGET)))
        self._headwords, self._targets = [], []


def _table(rows: Sequence[Row], schema: pl.Schema) -> pl.DataFrame:
    """A value of the wrong type becomes null."""
    columns = dict(zip(schema, zip(*rows, strict=True), strict=False))
    try:
        return pl.DataFrame(columns, schema)
    except TypeError:
        texts = {
            name: [each if isinstance(each, str | float) else None for each in values]
            for name, values in columns.items()
        }
        return pl.DataFrame(texts, schema, strict=False)
