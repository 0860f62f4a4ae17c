"""The categories of a translation pair, and how far a gold pair of each can be relied on.

The idea is from Denisová, de Schryver and Rychlý (2024). The default table, categories.csv, is our own.
"""

import csv
import io
from pathlib import Path
from typing import NamedTuple

from ontolex_infer.errors import InputError
from ontolex_infer.files import StrPath, reading

DEFAULT_TABLE = Path(__file__).with_name("categories.csv")
CORRECT = "correct"
LIGHTEST, HEAVIEST = 0.1, 1.0


class Category(NamedTuple):
    name: str
    weight: float
    description: str


def read_categories(path: StrPath | None = None) -> dict[str, Category]:
    """The categories by name, from a CSV or TSV file with the columns category, weight and, if wished, description.

    >>> read_categories()["same-word"].weight
    0.3
    """
    path = path or DEFAULT_TABLE
    rows = _rows(path)
    categories: dict[str, Category] = {}
    try:
        rows.fieldnames = [name.strip().lower() for name in rows.fieldnames or ()]
        if not {"category", "weight"} <= set(rows.fieldnames):
            raise InputError(path, "the header lacks a column. Begin with: category,weight,description", 1)
        for row in rows:
            name = row["category"].strip()
            if not name and not row["weight"].strip():
                continue
            if not name or name in categories:
                raise InputError(path, "this category has no name of its own. Give each one row.", rows.line_num)
            weight = _weight(row["weight"], path, rows.line_num)
            categories[name] = Category(name, weight, row.get("description", "").strip())
    except csv.Error as error:
        raise InputError(path, f"{error}. Save it as CSV.", rows.line_num) from error
    if not categories:
        raise InputError(path, "it lists no category. Add rows such as: same-word,0.3")
    if CORRECT not in categories:
        categories = {CORRECT: Category(CORRECT, HEAVIEST, ""), **categories}
    return categories


def error_categories(path: StrPath | None = None) -> list[Category]:
    """The reasons for which a pair can be rejected, in the table's order."""
    return [category for category in read_categories(path).values() if category.name != CORRECT]


def _rows(path: StrPath) -> "csv.DictReader[str]":
    with reading(path) as file:
        try:
            text = file.read().decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise InputError(path, "it is not UTF-8 text. Save it as CSV in UTF-8.") from error
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    return csv.DictReader(io.StringIO(text, newline=""), restval="", delimiter=delimiter)


def _weight(text: str, path: StrPath, line: int) -> float:
    try:
        if LIGHTEST <= (weight := float(text.replace(",", "."))) <= HEAVIEST:
            return weight
    except ValueError:
        pass
    raise InputError(path, f'"{text}" is not a weight. Use a number from {LIGHTEST} to {HEAVIEST:g}.', line)
