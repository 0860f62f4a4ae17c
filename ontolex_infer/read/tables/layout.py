"""What a table's columns hold, from its header or from the look of its first rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Literal

from ontolex_infer.errors import InputError
from ontolex_infer.graph.graph import LanguagePair
from ontolex_infer.graph.languages import language_by_name, registered_language
from ontolex_infer.graph.parts_of_speech import standard_pos

Row = Sequence[str]
Columns = dict[str, int | str]  # For each name in a row of records: a column's place, or the text for all rows.

_TIAD = ("source", "source_entry", "source_sense", "translation", "target_sense", "target_entry", "target", "pos")
_ACOLI = (*_TIAD[:6], "", "target", "pos")
_HEADINGS = {
    "source": "source word headword lemma term subjectlabel sourceword sourcelemma sourceterm src",
    "target": "target translation equivalent objectlabel targetword targetlemma targetterm tgt",
    "pos": "pos partofspeech wordclass",
    "source_glosses": "gloss glosses definition sourcegloss",
    "source_examples": "example examples sourceexample",
    "source_language": "sourcelang",
    "target_language": "targetlang",
    "score": "score confidence",
    "weight": "weight",
    "verdict": "decision verdict",
}
_NAMES = {heading: name for name, headings in _HEADINGS.items() for heading in headings.split()} | {
    f"{side}{detail}": f"{side}_{detail}"
    for side in ("source", "target")
    for detail in ("pos", "language", "entry", "form", "tags", "glosses", "examples")
}
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?")
_HEADER_WITHIN = 30


class NotAWordList(InputError):
    """Nothing says what the table's columns or languages are."""


@dataclass(frozen=True)
class Layout:
    """`pairs` has the columns of each dictionary in the table. `start` is the first row of data."""

    pairs: list[Columns]
    start: int
    width: int
    kind: Literal["list", "named", "tiad"] = "list"
    titles: int = field(default=0)


def layout_of(rows: Sequence[Row], name: str, named_languages: LanguagePair | None) -> Layout:
    """`rows` are the table's first ones, trimmed, with empty ones in place."""
    filled = [(place, row) for place, row in enumerate(rows) if any(row)]
    wide = [(place, row) for place, row in filled if sum(map(bool, row)) > 1]
    if not wide:
        raise NotAWordList(name, "no row has two cells. Put a word and its translation side by side.")

    def above(start: int) -> int:
        return sum(place < start for place, _ in filled)

    for place, row in wide[:_HEADER_WITHIN]:
        if len(row) >= 7 and all(":" in row[column] for column in (1, 5)) and not _named_columns(row):
            names = _ACOLI if not row[6] and len(row) > 7 else _TIAD
            headed = any(_heading(each[0]).startswith("writtenrep") for at, each in wide if at < place)
            columns: Columns = {name: column for column, name in enumerate(names) if name}
            # A row above the first with IRIs is a header, or else a damaged row, which must not pass as a title.
            start = place if headed or place == wide[0][0] or wide[1][0] == place else wide[0][0]
            return Layout([columns], start, len(names), "tiad", max(above(start) - 1, 0))
        # Under a title of several cells, only a header that spans the table counts.
        plain_header = place == wide[0][0] or len(_trimmed(wide[0][1])) < len(_trimmed(row)) or not any(rows[place - 1])
        if columns := _named_columns(row):
            if plain_header or len(columns) > 2:
                return Layout([columns], place + 1, len(row), "named", above(place))
        elif (
            plain_header
            and place <= wide[min(3, len(wide) - 1)][0]
            and (pairs := _language_columns(row, named_languages))
        ):
            return Layout(pairs, place + 1, len(row), "list", above(place))
    columns, width = _bare_columns([row for _, row in wide], name, wide[0][0] + 1)
    return Layout([columns], wide[0][0], width, "list", above(wide[0][0]))


def _heading(cell: str) -> str:
    return re.sub(r"[\W_]+", "", cell.lower())


def _trimmed(row: Row) -> Row:
    return row[: max((place + 1 for place, cell in enumerate(row) if cell), default=0)]


def _named_columns(row: Row) -> Columns | None:
    columns: Columns = {}
    for place, cell in enumerate(row):
        name = _NAMES.get(_heading(cell))
        if name == "pos" and "pos" in columns:
            columns["source_pos"], name = columns.pop("pos"), "target_pos"
        if name:
            columns.setdefault(name, place)
    return columns if {"source", "target"} <= columns.keys() else None


def _language_columns(row: Row, named_languages: LanguagePair | None) -> list[Columns]:
    """A header of languages, by code or name. A part of speech or a gloss belongs to the language on its left."""
    sides: dict[str, Columns] = {}
    shared: Columns = {}
    side: Columns | None = None
    for place, cell in enumerate(row):
        name = _NAMES.get(_heading(cell)) or ("pos" if re.search(r"(^|[\W_])pos($|[\W_])", cell.lower()) else "")
        if name in ("pos", "source_glosses", "source_examples") and side is not None:
            side.setdefault(name.removeprefix("source_"), place)
        elif name in ("pos", "score", "weight", "verdict"):
            shared[name] = place
        elif not name and (language := _language_in(cell, named_languages)) and language not in sides:
            side = sides[language] = {"": place, "language": language}
    with_pos = [side for side in sides.values() if "pos" in side]
    if len(with_pos) == 1:
        shared["pos"] = with_pos[0].pop("pos")
    return [
        shared
        | {
            f"{name}_{detail}".rstrip("_"): value
            for name, side in zip(("source", "target"), pair, strict=True)
            for detail, value in side.items()
        }
        for pair in combinations(sides.values(), 2)
    ]


def _language_in(cell: str, named_languages: LanguagePair | None) -> str | None:
    """Short words are often codes too (de, en, no), so a code must agree with the file's name, if that has any."""
    text = re.sub(r"[\s_]+(word|term|lemma|headword|translation)s?$", "", cell, flags=re.IGNORECASE)
    if bracketed := re.fullmatch(r".+\(([\w-]+)\)", text):
        text = bracketed[1] if registered_language(bracketed[1]) else text
    if (
        _heading(text) not in ("id", "no", "nr", "ref", "tag")
        or text == "no"
        or (named_languages and text in named_languages)
    ):
        code = registered_language(text) if "/" not in text and "#" not in text else None
        if code and (not named_languages or code in named_languages):
            return code
    language = language_by_name(text) if 3 < len(text) < 40 and standard_pos(text) is None else None
    return (
        language
        if language and (len(language.partition("-")[0]) == 2 or not named_languages or language in named_languages)
        else None
    )


def _bare_columns(rows: Sequence[Row], name: str, line: int) -> tuple[Columns, int]:
    """The layouts that need no header. Empty columns on the left, as in a sheet that starts at B, are passed over."""
    margin = min(next(place for place, cell in enumerate(row) if cell) for row in rows)
    width = Counter(len(row) for row in rows).most_common(1)[0][0]
    while width > margin + 2 and not any(row[width - 1] for row in rows if len(row) >= width):
        width -= 1

    def mostly(place: int, test: object) -> bool:
        cells = [row[margin + place] for row in rows if len(row) > margin + place and row[margin + place]]
        return 2 * sum(bool(test(cell)) for cell in cells) > len(cells) or not cells  # type: ignore[operator]

    def is_pos(cell: str) -> bool:
        return standard_pos(cell) is not None and len(cell.split()) < 3

    tests = {"pos": is_pos, "score": _NUMBER.fullmatch, "verdict": re.compile("[YN]", re.IGNORECASE).fullmatch}
    for names in (
        ("source", "target"),
        ("source", "target", "score"),
        ("source", "source_pos", "target"),
        ("source", "target", "pos"),
        ("source", "target", "pos", "score"),
        ("source", "source_pos", "target", "target_pos"),
        ("source", "source_pos", "target", "target_pos", "verdict"),
    ):
        checks = ((place, tests.get(each.rpartition("_")[2])) for place, each in enumerate(names))
        if len(names) == width - margin and all(mostly(place, test) for place, test in checks if test):
            names = (*names, "target_pos") if names[-1] == "target" and len(names) == 3 else names
            return {each: margin + place for place, each in enumerate(names)}, margin + len(names)
    raise NotAWordList(
        name,
        f"it is not clear what its {width - margin} columns hold. Add a header row that names the languages, "
        "such as: en, fr, pos.",
        line,
    )
