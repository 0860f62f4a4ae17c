"""Words and links as the inputs state them: what every reader gives, before words are merged."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import polars as pl

from ontolex_infer.graph.graph import WORD_DETAILS, WORD_KEY
from ontolex_infer.graph.languages import standard_language
from ontolex_infer.graph.parts_of_speech import standard_pos
from ontolex_infer.graph.spelling import clean_all

SIDES = ("source", "target")
LINK_IRIS = ["source_sense", "translation", "target_sense"]
_LINK_DETAILS = ["score", "weight", *LINK_IRIS]

INVALID = "invalid statements or rows"
NO_TRANSLATION = "entries with no translation"
NO_WORD = "links with no word on one side"
NO_LANGUAGE = "links to a word with no language"
ONE_LANGUAGE = "links within one language"
UNKNOWN_POS = "unknown parts of speech, on words that are kept without one"


@dataclass(frozen=True)
class Records:
    """`words` has WORD_KEY and any of WORD_DETAILS, and may repeat a word.

    `links` has `source` and `target`, which are rows of `words`, and any of score, weight and LINK_IRIS.
    """

    words: pl.DataFrame = field(default_factory=pl.Schema(dict.fromkeys(WORD_KEY, pl.String)).to_frame)
    links: pl.DataFrame = field(default_factory=pl.Schema(dict.fromkeys(SIDES, pl.UInt32)).to_frame)
    skipped: Counter[str] = field(default_factory=Counter)
    licences: tuple[str, ...] = ()


def column_name(side: str, detail: str) -> str:
    """In a table with a row for each link, the lemmas are `source` and `target`, and the rest is prefixed."""
    return side if detail == "lemma" else f"{side}_{detail}"


def from_rows(rows: pl.DataFrame, skipped: Counter[str] | None = None, licences: Sequence[str] = ()) -> Records:
    """From a table with a row for each link."""

    def side_of(side: str) -> pl.DataFrame:
        names = {detail: column_name(side, detail) for detail in (*WORD_KEY, *WORD_DETAILS)}
        return rows.select(**{detail: name for detail, name in names.items() if name in rows.columns})

    words = pl.concat([Records().words, *map(side_of, SIDES)], how="diagonal_relaxed")
    place = pl.int_range(len(rows), dtype=pl.UInt32, eager=True)
    links = pl.DataFrame({"source": place, "target": place + len(rows)})
    links = links.with_columns(rows[name] for name in _LINK_DETAILS if name in rows.columns)
    return Records(words, links, +Counter(skipped or {}), tuple(licences))


def to_rows(words: pl.DataFrame, links: pl.DataFrame, details: Sequence[str] = WORD_KEY) -> pl.DataFrame:
    """A table with a row for each link: these details of both words, then the link's own columns."""
    wanted = with_all(words, details).select(details)
    sides = [wanted[links[side]].rename({detail: column_name(side, detail) for detail in details}) for side in SIDES]
    return pl.DataFrame([column for table in (*sides, links.drop(SIDES)) for column in table])


def with_all(table: pl.DataFrame, names: Sequence[str]) -> pl.DataFrame:
    """The table, with an empty text column for each name that it lacks."""
    return table.with_columns(pl.lit(None, pl.String).alias(name) for name in names if name not in table.columns)


def combine(parts: Sequence[Records]) -> Records:
    links, start = [Records().links], 0
    for part in parts:
        links.append(part.links.with_columns(pl.col(SIDES) + start))
        start += len(part.words)
    return Records(
        pl.concat([Records().words, *(part.words for part in parts)], how="diagonal_relaxed"),
        pl.concat(links, how="diagonal_relaxed"),
        sum((part.skipped for part in parts), Counter()),
        tuple(sorted({licence for part in parts for licence in part.licences})),
    )


def tidy(records: Records) -> Records:
    """Put lemmas, languages and parts of speech in the one scheme, and count out the links that are no use."""
    words = records.words.with_columns(
        lemma=clean_all(records.words["lemma"].fill_null("")),
        language=map_distinct(records.words["language"], standard_language),
        pos=map_distinct(records.words["pos"].fill_null(""), standard_pos),
    )
    skipped = records.skipped + Counter({UNKNOWN_POS: words["pos"].null_count()})
    ends = words.select(unwritten=pl.col("lemma") == "", language="language")
    source, target = (ends[records.links[side]] for side in SIDES)
    dropped = pl.repeat(False, len(records.links), eager=True)
    for reason, fault in {
        NO_WORD: source["unwritten"] | target["unwritten"],
        NO_LANGUAGE: source["language"].is_null() | target["language"].is_null(),
        ONE_LANGUAGE: source["language"].eq_missing(target["language"]),
    }.items():
        skipped[reason] += int((fault & ~dropped).sum())
        dropped |= fault
    return Records(
        words.with_columns(pl.col("pos").fill_null("")), records.links.filter(~dropped), +skipped, records.licences
    )


def map_distinct(values: pl.Series, change: Callable[[str], str | None]) -> pl.Series:
    """Call `change` once for each distinct value."""
    changes = {value: change(value) for value in values.drop_nulls().unique().to_list()}
    if all(old == new for old, new in changes.items()):
        return values
    return values.replace_strict(changes, default=None, return_dtype=pl.String)
