"""An Excel workbook's sheets as cells."""

import io
import logging
import zipfile
from collections import Counter

import fastexcel
import polars as pl

from ontolex_infer.errors import InputError
from ontolex_infer.graph.records import Records, combine
from ontolex_infer.read import limits
from ontolex_infer.read.documents import Document, checked_members
from ontolex_infer.read.settings import Reading
from ontolex_infer.read.tables.layout import NotAWordList
from ontolex_infer.read.tables.rows import records_of

OTHER_SHEETS = "sheets that are not word lists"

logging.getLogger("fastexcel").setLevel(logging.ERROR)  # It warns of each empty column.


def read_workbook(document: Document, reading: Reading) -> Records:
    """Every sheet that is a word list. Its languages may also be in the sheet's name."""
    parts, failures = [], []
    for name, sheet in read_sheets(document).items():
        try:
            cells = sheet.select(pl.concat_list(pl.all().fill_null(""))).to_series()
            parts.append(records_of(cells, document.name, reading, sheet=name))
        except NotAWordList as error:
            failures.append(error)
    if failures and not parts:
        raise failures[0]
    return combine([*parts, Records(skipped=+Counter({OTHER_SHEETS: len(failures)}))])


def read_sheets(document: Document) -> dict[str, pl.DataFrame]:
    """The sheets that are not empty, as text, with no row taken as a header."""
    data = document.read()
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            checked_members(archive, document.name, limits.FREE_EXPANSION + limits.EXPANSION_RATIO * len(data))
        workbook = fastexcel.read_excel(data)
        sheets = {
            name: workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
            for name in workbook.sheet_names
        }
    except (zipfile.BadZipFile, fastexcel.FastExcelError) as error:
        raise InputError(
            document.name, "it is not a whole .xlsx workbook. Save it again from the spreadsheet."
        ) from error
    return {name: sheet for name, sheet in sheets.items() if not sheet.is_empty()}
