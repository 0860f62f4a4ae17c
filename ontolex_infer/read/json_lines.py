"""JSON Lines: Wiktionary as kaikki.org extracts it, or the rows that we write."""

import codecs
from typing import Any

import orjson

from ontolex_infer.errors import InputError
from ontolex_infer.graph.parts_of_speech import APERTIUM_TAG_OF_GENDER
from ontolex_infer.graph.records import INVALID, NO_TRANSLATION, Records
from ontolex_infer.read import limits
from ontolex_infer.read.collector import Collector
from ontolex_infer.read.documents import Document
from ontolex_infer.read.settings import Reading

Entry = dict[str, Any]


def read_json_lines(document: Document, reading: Reading) -> Records:
    collector = Collector()
    with document.open() as stream:
        for number, line in enumerate(iter(lambda: stream.readline(limits.JSON_LINE), b""), 1):
            if len(line) == limits.JSON_LINE:
                problem = f"the line is over {limits.JSON_LINE:,} bytes long. Put one entry on each line."
                raise InputError(document.name, problem, number)
            if line.isspace():
                continue
            try:
                entry = orjson.loads(line.removeprefix(codecs.BOM_UTF8))
                (_add_our_row if "source" in entry and "target" in entry else _add_kaikki_entry)(entry, collector)
            except (ValueError, AttributeError, TypeError, KeyError) as error:
                if not reading.skip_invalid:
                    problem = f"not valid JSON ({error.msg})" if hasattr(error, "msg") else "not a dictionary entry"
                    raise InputError(
                        document.name, f"{problem}. Correct it, or pass --skip-invalid.", number
                    ) from error
                collector.skipped[INVALID] += 1
    return collector.records()


def _add_our_row(row: Entry, collector: Collector) -> None:
    get = row.get
    score = None if get("score") is None else float(row["score"])
    collector.add(
        (row["source"], get("source_pos"), get("source_language"), None, get("source_entry"), None, None),
        [(row["target"], get("target_pos"), get("target_language"), None, get("target_entry"), score)],
    )


def _add_kaikki_entry(entry: Entry, collector: Collector) -> None:
    senses, pos = entry.get("senses") or (), entry.get("pos")
    targets = [
        (each.get("word"), pos, each.get("lang_code") or each.get("code"), _gender(each), None, None)
        for holder in (entry, *senses)
        for each in holder.get("translations") or ()
    ]
    if not targets:
        collector.skipped[NO_TRANSLATION] += 1
        return
    # The last gloss is the sense's own, and those before it are its parents'.
    glosses = [gloss for sense in senses for gloss in (sense.get("glosses") or ())[-1:]]
    examples = [each.get("text", "") for sense in senses for each in (sense.get("examples") or ())[:1]]
    notes = ("\n".join(" ".join(text.split()) for text in texts) if texts else None for texts in (glosses, examples))
    collector.add((entry.get("word"), pos, entry.get("lang_code"), _gender(entry), None, *notes), targets)


def _gender(entry: Entry) -> str | None:
    if "tags" not in entry:
        return None
    genders = [APERTIUM_TAG_OF_GENDER[tag] for tag in entry["tags"] or () if tag in APERTIUM_TAG_OF_GENDER]
    return genders[0] if len(genders) == 1 else None
