"""JSON Lines: Wiktionary as kaikki.org extracts it, or the rows that we write."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

import polars as pl

from ontolex_infer.errors import InputError
from ontolex_infer.graph.parts_of_speech import APERTIUM_TAG_OF_GENDER
from ontolex_infer.graph.records import INVALID, NO_TRANSLATION, SIDES, Records, from_rows
from ontolex_infer.read import limits
from ontolex_infer.read.documents import Document
from ontolex_infer.read.entry_iris import valid_iris
from ontolex_infer.read.settings import Reading

_DETAILS = ("", "_pos", "_language", "_tags", "_entry", "_glosses", "_examples")
_SCHEMA = pl.Schema({**{side + detail: pl.String() for side in SIDES for detail in _DETAILS}, "score": pl.Float64()})
_ROWS_AT_ONCE = 100_000

Row = tuple[Any, ...]


def read_json_lines(document: Document, reading: Reading) -> Records:
    skipped: Counter[str] = Counter()
    rows, tables = _rows(document, reading, skipped), [_SCHEMA.to_frame()]
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        tables.append(pl.DataFrame(batch, _SCHEMA, orient="row", strict=False))
    return from_rows(pl.concat(tables).with_columns(valid_iris(pl.col("source_entry", "target_entry"))), skipped)


def _rows(document: Document, reading: Reading, skipped: Counter[str]) -> Iterator[Row]:
    with document.open() as stream:
        for number, line in enumerate(iter(lambda: stream.readline(limits.JSON_LINE), b""), 1):
            if len(line) == limits.JSON_LINE:
                raise InputError(
                    document.name,
                    f"the line is over {limits.JSON_LINE:,} bytes long. Put one entry on each line.",
                    number,
                )
            if line.isspace():
                continue
            try:
                entry = json.loads(line)
                if b"\\ud" in line or b"\\uD" in line:
                    json.dumps(entry, ensure_ascii=False).encode()  # Fails on half a surrogate pair.
                rows = [_our_row(entry)] if "target" in entry and "source" in entry else _kaikki_rows(entry)
            except (ValueError, RecursionError, AttributeError, TypeError) as error:
                if not reading.skip_invalid:
                    problem = (
                        f"not valid JSON ({error.msg})"
                        if isinstance(error, json.JSONDecodeError)
                        else "not a dictionary entry in UTF-8"
                    )
                    raise InputError(
                        document.name, f"{problem}. Correct it, or pass --skip-invalid.", number
                    ) from error
                skipped[INVALID] += 1
                continue
            skipped[NO_TRANSLATION] += not rows
            yield from rows


def _our_row(entry: dict[str, Any]) -> Row:
    score = entry.get("score")
    return *(entry.get(side + detail) for side in SIDES for detail in _DETAILS), None if score is None else float(score)


def _kaikki_rows(entry: dict[str, Any]) -> list[Row]:
    senses = entry.get("senses") or ()
    translations = [each for holder in (entry, *senses) for each in holder.get("translations") or ()]
    if not translations:
        return []
    glosses = "\n".join(" ".join(gloss.split()) for sense in senses for gloss in (sense.get("glosses") or ())[-1:])
    examples = "\n".join(
        " ".join(each.get("text", "").split()) for sense in senses for each in (sense.get("examples") or ())[:1]
    )
    pos = entry.get("pos")
    source = entry.get("word"), pos, entry.get("lang_code"), _gender(entry), None
    rows: list[Row] = [
        (
            *source,
            None,
            None,
            each.get("word"),
            pos,
            each.get("lang_code") or each.get("code"),
            _gender(each),
            None,
            None,
            None,
            None,
        )
        for each in translations
    ]
    rows[0] = (*source, glosses or None, examples or None, *rows[0][len(_DETAILS) :])  # Once is enough for a word.
    return rows


def _gender(entry: dict[str, Any]) -> str | None:
    genders = [APERTIUM_TAG_OF_GENDER[tag] for tag in entry.get("tags") or () if tag in APERTIUM_TAG_OF_GENDER]
    return genders[0] if len(genders) == 1 else None
