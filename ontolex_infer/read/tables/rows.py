"""From a table's cells to records."""

from collections import Counter
from dataclasses import dataclass, field

import polars as pl

from ontolex_infer.errors import InputError
from ontolex_infer.graph.graph import LanguagePair
from ontolex_infer.graph.languages import language_by_name, standard_language
from ontolex_infer.graph.records import INVALID, LINK_IRIS, SIDES, Records, combine, from_rows, map_distinct, with_all
from ontolex_infer.read import limits
from ontolex_infer.read.entry_iris import licences_of
from ontolex_infer.read.file_languages import languages_of
from ontolex_infer.read.settings import Reading
from ontolex_infer.read.tables.headers import Columns
from ontolex_infer.read.tables.layout import Layout, NotAWordList, layout_of
from ontolex_infer.read.tables.values import list_values, tiad_values

TITLES = "lines above a table"
JUDGED_WRONG = "rows marked as wrong"
_SAMPLE_ROWS = 200
_TEXT = r'[^\s"]'


def records_of(
    cells: pl.Series, name: str, reading: Reading, *, still_quoted: bool = False, sheet: str = ""
) -> Records:
    """`cells` has a list for each line. In a tab-separated file, cells are `still_quoted`: a quote may be text."""
    place = f"{name}, sheet {sheet}" if sheet else name
    if (cells.head(_SAMPLE_ROWS).list.len() > limits.TABLE_COLUMNS).any():
        raise InputError(place, f"it has over {limits.TABLE_COLUMNS} columns. Keep only those with words.")
    sample = [[cell.strip().strip('"').strip() for cell in row] for row in cells.head(_SAMPLE_ROWS).to_list()]
    languages = (sheet and languages_of(f"{sheet}.xlsx", Reading())) or languages_of(name, reading)
    layout = layout_of(sample, place, languages)
    start = layout.top + layout.has_header
    table = _Table(cells.slice(start), start + 1, layout, place, languages, reading, still_quoted, bool(sheet))
    parts = [table.records(columns) for columns in layout.pairs]
    table.skipped[TITLES] = sum(any(row) and not row[0].startswith("#") for row in sample[: layout.top])
    return combine([*parts, Records(skipped=+table.skipped)])


@dataclass
class _Table:
    cells: pl.Series
    first_line: int
    layout: Layout
    place: str
    languages: LanguagePair | None
    reading: Reading
    still_quoted: bool
    in_workbook: bool
    skipped: Counter[str] = field(default_factory=Counter)

    def records(self, columns: Columns) -> Records:
        rows = (pl.int_range(len(self.cells), eager=True) + self.first_line).to_frame("line")
        rows = rows.with_columns(
            (pl.lit(at) if isinstance(at, str) else self.cells.list.get(at, null_on_oob=True)).alias(name)
            for name, at in columns.items()
            if self.reading.link_iris or name not in LINK_IRIS
        )
        rows = self.well_formed(rows)
        if self.layout.kind == "tiad":
            rows = tiad_values(rows, still_quoted=self.still_quoted)
        else:
            rows = list_values(
                rows, still_quoted=self.still_quoted, guarded=self.layout.kind == "named" and not self.in_workbook
            )
        for name in ("score", "weight"):
            rows = self.with_numbers(rows, name) if name in rows else rows
        if "verdict" in rows:
            rows = self.with_verdicts(rows)
        if "pos" in rows:
            rows = rows.with_columns(pl.coalesce(f"^{side}_pos$", "pos").alias(f"{side}_pos") for side in SIDES)
        rows = self.with_languages(rows)
        return from_rows(rows, licences=licences_of(rows["source_entry"]) if "source_entry" in rows else ())

    def refuse(self, rows: pl.DataFrame, faulty: pl.Series, problem: str) -> pl.DataFrame:
        if not faulty.any():
            return rows
        if not self.reading.skip_invalid:
            raise InputError(self.place, f"{problem}, or pass --skip-invalid.", rows["line"].filter(faulty)[0])
        self.skipped[INVALID] += int(faulty.sum())
        return rows.filter(~faulty)

    def well_formed(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Without empty rows. A list's word alone is counted later, but any other row of a wrong width is a fault."""
        lengths, width = self.cells.list.len(), self.layout.width
        faulty = rows["target"].is_null() & (lengths > (self.layout.kind != "tiad"))
        longer = (lengths > width).arg_true()
        faulty.scatter(longer, self.cells.gather(longer).list.slice(width).list.join("").str.contains(_TEXT))
        filled = rows["source"].str.contains(_TEXT).fill_null(False)
        doubtful = (~filled).arg_true()
        filled.scatter(doubtful, self.cells.gather(doubtful).list.join("").str.contains(_TEXT))
        problem = f"the row does not have the table's {width} cells. Look for a missing or stray separator"
        return self.refuse(rows.filter(filled), faulty.filter(filled), problem)

    def with_numbers(self, rows: pl.DataFrame, name: str) -> pl.DataFrame:
        numbers = rows[name].str.replace(",", ".").cast(pl.Float64, strict=False).fill_nan(None)
        faulty = rows[name].is_not_null() & numbers.is_null()
        rows = self.refuse(rows.with_columns(numbers), faulty, f"the {name} is not a number. Correct it")
        return self.refuse(rows, rows[name].abs().gt(1).fill_null(False), f"the {name} is not from 0 to 1. Scale it")

    def with_verdicts(self, rows: pl.DataFrame) -> pl.DataFrame:
        """A pair that a person judged wrong is no translation, and one judged right needs no score."""
        verdict = pl.col("verdict").fill_null("")
        kept = rows.filter(~verdict.str.contains("(?i)^(n|no|reject(ed)?)$"))
        self.skipped[JUDGED_WRONG] += len(rows) - len(kept)
        return kept.with_columns(pl.when(~verdict.str.contains("(?i)^(y|yes|accept(ed)?)$")).then(pl.col("^score$")))

    def with_languages(self, rows: pl.DataFrame) -> pl.DataFrame:
        names = [f"{side}_language" for side in SIDES]
        for side, stated in enumerate(with_all(rows, names).select(names)):
            tags = map_distinct(stated, lambda text: standard_language(text) or language_by_name(text))
            if len(tags) and not tags.count():
                if not self.languages:
                    remedy = (
                        "Pass --languages en fr, add a header row that names them, or name the file like en-fr.csv."
                    )
                    raise NotAWordList(self.place, f"its languages are not known. {remedy}")
                tags = tags.fill_null(self.languages[side])
            rows = rows.with_columns(tags)
        return rows
