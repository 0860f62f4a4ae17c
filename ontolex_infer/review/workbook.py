"""The decisions that a reviewer typed into an exported workbook."""

from collections.abc import Collection, Iterator
from pathlib import Path

from ontolex_infer.errors import InputError
from ontolex_infer.files import StrPath, unreadable
from ontolex_infer.graph.graph import Word
from ontolex_infer.graph.records import SIDES, column_name
from ontolex_infer.read.documents import Document
from ontolex_infer.read.tables.workbook import read_sheets
from ontolex_infer.review.decisions import ACCEPT, ADD, REJECT, Decision, decision_from, tidy

_NEEDED = ("source", "source_language", "target", "target_language", "decision")
_SPELLINGS = {
    **dict.fromkeys((ACCEPT, "accepted", "a", "yes", "y"), ACCEPT),
    **dict.fromkeys((REJECT, "rejected", "r", "no", "n"), REJECT),
    ADD: ADD,
}


def read_workbook_decisions(path: StrPath, categories: Collection[str]) -> list[Decision]:
    """Each decided pair once. Columns are found by their headings, so rows and columns may have been moved."""
    found: dict[object, Decision] = {}
    rows = list(_decided_rows(Path(path), categories))
    for (sheet, line, _), decision in zip(rows, tidy([decision for *_, decision in rows]), strict=True):
        if (found.setdefault(decision.pair, decision).decision == REJECT) != (decision.decision == REJECT):
            raise InputError(sheet, "an earlier row decides this pair the other way. Make them agree.", line)
    return list(found.values())


def _decided_rows(path: Path, categories: Collection[str]) -> Iterator[tuple[str, int, Decision]]:
    try:
        sheets = read_sheets(Document(path, path.stat().st_size))
    except OSError as error:
        raise unreadable(path, error) from error
    usable = False
    for name, sheet in sheets.items():
        header = [(cell or "").strip().lower() for cell in sheet.row(0)]
        if not set(_NEEDED) <= set(header):
            continue
        usable, place = True, f"{path}, sheet {name}"
        for line, cells in enumerate(sheet[1:].iter_rows(), 2):
            row = {heading: (cell or "").strip() for heading, cell in zip(header, cells, strict=True)}
            if row["decision"] or row.get("category"):
                try:
                    yield place, line, _decision(row, categories)
                except ValueError as error:
                    raise InputError(place, f"{error}. Correct the row; nothing was brought in.", line) from error
    if not usable:
        raise InputError(path, f"no sheet has the columns {', '.join(_NEEDED)}. Start from `enrich -o FILE.xlsx`.")


def _decision(row: dict[str, str], categories: Collection[str]) -> Decision:
    decision = _SPELLINGS.get(row["decision"].lower() or REJECT)
    if decision is None:
        raise ValueError(f'"{row["decision"]}" is neither {ACCEPT} nor {REJECT}')
    stated = row.get("category", "")
    category = next((name for name in categories if name.lower() == stated.lower()), None)
    if stated and decision != REJECT:
        raise ValueError("the pair is accepted, but has an error category")
    if stated and not category:
        raise ValueError(f'"{stated}" is not one of the categories {", ".join(categories)}')
    try:
        score = round(float(row.get("score", "").replace(",", ".")), 4)
    except ValueError:
        score = None
    if decision == ACCEPT and row.get("score") == "":  # A row that the reviewer wrote.
        decision = ADD
    words = {side: [row.get(column_name(side, detail), "") for detail in Word._fields] for side in SIDES}
    return decision_from({"decision": decision, **words, "category": category, "score": score})
