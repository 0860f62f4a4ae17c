"""From a table's cells to records."""

import re
from collections import Counter

import polars as pl

from ontolex_infer.errors import InputError
from ontolex_infer.graph.graph import LanguagePair
from ontolex_infer.graph.languages import language_by_name, standard_language
from ontolex_infer.graph.records import LINK_IRIS, SIDES, Records, combine, from_rows, map_distinct
from ontolex_infer.read import limits
from ontolex_infer.read.entry_iris import language_in_iri, licences_of, pos_in_iri
from ontolex_infer.read.file_languages import languages_of, required_languages
from ontolex_infer.read.rdf import terms
from ontolex_infer.read.settings import Reading
from ontolex_infer.read.tables.layout import Columns, Layout, NotAWordList, layout_of

TITLES = "lines above a table's header or first row"
INVALID_ROWS = "invalid rows (--skip-invalid)"
JUDGED_WRONG = "rows marked as wrong"
_SAMPLE_ROWS = 200
_QUOTED = r'^"(?:[^"]|"")*"$'


def records_of(
    cells: pl.Series, name: str, reading: Reading, *, still_quoted: bool = False, sheet: str = ""
) -> Records:
    """`cells` has a list for each line. In a tab-separated file, quotes are `still_quoted`: they may be text."""
    place = f"{name}, sheet {sheet}" if sheet else name
    sample = cells.head(_SAMPLE_ROWS).to_list()
    if any(len(row) > limits.TABLE_COLUMNS for row in sample):
        raise InputError(place, f"it has over {limits.TABLE_COLUMNS} columns. Keep only those with words.")
    named = (languages_of(f"{sheet}.xlsx", Reading()) if sheet else None) or languages_of(name, reading)
    layout = layout_of(
        [[re.sub(r'^"(.*)"$', r"\1", cell.strip()).strip() for cell in row] for row in sample], place, named
    )
    table = _Table(cells.slice(layout.start), layout, place, reading, still_quoted)
    parts = [table.records(columns, name, named) for columns in layout.pairs]
    return combine([*parts, Records(skipped=+(table.skipped + Counter({TITLES: layout.titles})))])


class _Table:
    def __init__(self, cells: pl.Series, layout: Layout, place: str, reading: Reading, still_quoted: bool) -> None:
        self.cells, self.layout, self.place, self.reading, self.still_quoted = (
            cells,
            layout,
            place,
            reading,
            still_quoted,
        )
        self.skipped: Counter[str] = Counter()

    def records(self, columns: Columns, file_name: str, named: LanguagePair | None) -> Records:
        wanted = {name: at for name, at in columns.items() if self.reading.link_iris or name not in LINK_IRIS}
        rows = pl.DataFrame({"line": pl.int_range(len(self.cells), eager=True) + self.layout.start + 1})
        rows = rows.with_columns(
            (pl.lit(at) if isinstance(at, str) else self.cells.list.get(at, null_on_oob=True)).alias(name)
            for name, at in wanted.items()
        )
        rows = self.well_formed(rows)
        rows = _tiad_values(rows) if self.layout.kind == "tiad" else self.list_values(rows)
        for name in {"score", "weight"} & set(rows.columns):
            rows = self.with_numbers(rows, name)
        if "verdict" in rows.columns:
            rows = self.with_verdicts(rows)
        if "pos" in rows.columns:
            rows = rows.with_columns(pl.coalesce(pl.col(f"^{side}_pos$"), "pos").alias(f"{side}_pos") for side in SIDES)
        iris = [name for name in rows.columns if name.endswith(("_entry", "_form")) or name in LINK_IRIS]
        rows = self.with_languages(rows.with_columns(valid_iris(pl.col(iris))), file_name, named)
        return from_rows(rows, licences=licences_of(rows["source_entry"]) if "source_entry" in rows.columns else ())

    def refuse(self, rows: pl.DataFrame, faulty: pl.Series, problem: str) -> pl.DataFrame:
        if not faulty.any():
            return rows
        if not self.reading.skip_invalid:
            raise InputError(self.place, f"{problem}, or pass --skip-invalid.", rows["line"].filter(faulty)[0])
        self.skipped[INVALID_ROWS] += int(faulty.sum())
        return rows.filter(~faulty)

    def well_formed(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Without empty rows. A word alone is counted later, but any other row of the wrong width is a fault."""
        lengths, width = self.cells.list.len(), self.layout.width
        faulty = pl.repeat(False, len(rows), eager=True)
        longer = (lengths > width).arg_true()
        faulty.scatter(longer, self.cells.gather(longer).list.slice(width).list.join("").str.contains(r'[^\s"]'))
        faulty |= rows["target"].is_null() & (lengths > (0 if self.layout.kind == "tiad" else 1))
        blank = ~(
            rows["source"].fill_null("").str.contains(r'[^\s"]') | rows["target"].fill_null("").str.contains(r'[^\s"]')
        )
        doubtful = blank.arg_true()
        blank.scatter(
            doubtful, ~self.cells.gather(doubtful).list.join("").str.replace_all('""', "").str.contains(r"\S")
        )
        problem = f"the row does not have the table's {width} cells. Look for a missing or stray separator"
        return self.refuse(rows.filter(~blank), faulty.filter(~blank), problem)

    def list_values(self, rows: pl.DataFrame) -> pl.DataFrame:
        texts = pl.col(pl.String)
        rows = rows.with_columns(texts.str.strip_chars())
        if self.still_quoted and any(column.str.starts_with('"').any() for column in rows.select(texts)):
            # Programs quote every cell, or those with a comma or a quote. Other quotes belong to the word.
            throughout = 2 * rows["source"].str.contains(_QUOTED).sum() > len(rows)
            quoted = texts.str.contains(_QUOTED) & (pl.lit(throughout) | texts.str.contains(r'[,;]|.".'))
            rows = rows.with_columns(pl.when(quoted).then(_unquoted(texts)).otherwise(texts))
        if self.layout.kind == "named":  # Take off the apostrophe that keeps a spreadsheet from seeing a formula.
            rows = rows.with_columns(texts.str.replace(r"^'('*[=+\-@])", "$1"))
        return rows.with_columns(texts.replace("", None))

    def with_numbers(self, rows: pl.DataFrame, name: str) -> pl.DataFrame:
        numbers = rows[name].str.replace(",", ".").cast(pl.Float64, strict=False).fill_nan(None)
        faulty = rows[name].is_not_null() & ~numbers.is_between(0, 1).fill_null(False)
        return self.refuse(rows.with_columns(numbers), faulty, f"the {name} is not a number from 0 to 1. Correct it")

    def with_verdicts(self, rows: pl.DataFrame) -> pl.DataFrame:
        """A pair that a person judged wrong is no translation, and one judged right needs no score."""
        verdict = pl.col("verdict").fill_null("").str.to_lowercase()
        kept = rows.filter(~verdict.str.contains("^(n|no|reject(ed)?)$"))
        self.skipped[JUDGED_WRONG] += len(rows) - len(kept)
        return kept.with_columns(pl.when(~verdict.str.contains("^(y|yes|accept(ed)?)$")).then(pl.col("^score$")))

    def with_languages(self, rows: pl.DataFrame, file_name: str, named: LanguagePair | None) -> pl.DataFrame:
        for place, side in enumerate(SIDES):
            name = f"{side}_language"
            stated = rows.get_column(name, default=pl.repeat(None, len(rows), dtype=pl.String, eager=True))
            stated = map_distinct(stated, lambda text: standard_language(text) or language_by_name(text))
            if stated.null_count() == len(rows) > 0:
                try:
                    stated = stated.fill_null(
                        (named or required_languages(file_name, self.reading, "add a header row that names them, "))[
                            place
                        ]
                    )
                except InputError as error:
                    raise NotAWordList(self.place, error.problem) from error
            rows = rows.with_columns(stated.alias(name))
        return rows


_IRI = r"^[A-Za-z][A-Za-z0-9+.-]*:(?://[A-Za-z0-9._-]*(?::[0-9]*)?/|[A-Za-z0-9])(?:{0})*(?:#(?:{0})*)?$".format(
    r"[A-Za-z0-9._~:/?@!$&'()*+,;=\xA0-\x{D7FF}\x{F900}-\x{FDCF}-]|%[0-9A-Fa-f]{2}"
)


def valid_iris(iris: pl.Expr) -> pl.Expr:
    """Null for an IRI that could not be written as RDF. One is minted in its place."""
    return pl.when(iris.str.contains(_IRI)).then(iris)


def _unquoted(cells: pl.Expr) -> pl.Expr:
    return cells.str.strip_prefix('"').str.strip_suffix('"').str.replace_all('""', '"', literal=True)


def _tiad_values(rows: pl.DataFrame) -> pl.DataFrame:
    """Cells are bare, in quotes, or Turtle terms. What the cells leave out may be in the entries' IRIs."""
    first = rows["source_entry"].head(1).str.strip_chars()
    lemmas, others = pl.col(SIDES), pl.col(pl.String).exclude(SIDES)
    rows = rows.with_columns(lemmas.str.strip_chars(), others.str.strip_chars('"<> \r'))
    if first.str.starts_with("<").any():
        tags = [terms.language_tags(rows[side]).alias(f"{side}_language") for side in SIDES]
        rows = rows.with_columns(*tags, *(terms.values(rows[side]) for side in SIDES))
    elif first.str.starts_with('"').any():
        rows = rows.with_columns(_unquoted(lemmas))
    else:
        rows = rows.with_columns(
            pl.when(lemmas.str.contains(_QUOTED) & lemmas.str.contains(r'[,;]|.".'))
            .then(_unquoted(lemmas))
            .otherwise(lemmas)
        )
    rows = rows.with_columns(pl.col("pos").replace("", None))
    for side in SIDES:
        entries = rows[f"{side}_entry"]
        if rows["pos"].has_nulls():
            rows = rows.with_columns(rows["pos"].fill_null(pos_in_iri(entries, wordnet=True)).alias(f"{side}_pos"))
        if f"{side}_language" not in rows.columns:
            rows = rows.with_columns(language_in_iri(entries).alias(f"{side}_language"))
    return rows
