"""An Excel workbook's sheets as cells."""

import io
import logging
import re
import zipfile
from collections import Counter

import fastexcel
import polars as pl

from ontolex_infer.errors import InputError
from ontolex_infer.files import READ_FAILURES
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
            room = limits.FREE_EXPANSION + limits.EXPANSION_RATIO * len(data)
            for member in checked_members(archive, document.name, room):
                if "worksheets/" in member.filename:
                    _refuse_far_cells(document, archive.read(member))
        workbook = fastexcel.read_excel(data)
        sheets = {
            name: workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
            for name in workbook.sheet_names
        }
    except (*READ_FAILURES, zipfile.BadZipFile, fastexcel.FastExcelError) as error:
        raise InputError(
            document.name, "it is not a whole .xlsx workbook. Save it again from the spreadsheet."
        ) from error
    return {name: sheet for name, sheet in sheets.items() if not sheet.is_empty()}


def _refuse_far_cells(document: Document, sheet: bytes) -> None:
    far = re.findall(rb' r="([A-Z]{2,3})(\d+)"[^>/]*>', sheet)  # Cells with a value, to the right of column Z.
    if not far:
        return
    column, row = max(far, key=lambda cell: (len(cell[0]), cell[0]))
    width = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(column)))
    height = max(map(int, re.findall(rb' r="[A-Z]+(\d+)"[^>/]*>', sheet)))
    if width * height > limits.SHEET_CELLS:
        problem = (
            f"a sheet spans over {limits.SHEET_CELLS:,} cells. Clear stray ones such as {(column + row).decode()}."
        )
        raise InputError(document.name, problem)
