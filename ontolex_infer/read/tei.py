"""FreeDict's TEI, and TEI Lex-0."""

import re
from collections import Counter
from collections.abc import Iterator

import polars as pl

from ontolex_infer.graph.parts_of_speech import APERTIUM_TAG_OF_GENDER
from ontolex_infer.graph.records import NO_TRANSLATION, Records, from_rows
from ontolex_infer.read.documents import Document
from ontolex_infer.read.file_languages import languages_of, required_languages
from ontolex_infer.read.settings import Reading
from ontolex_infer.read.xml import Element, discard, elements

_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_TRANSLATIONS = ("trans", "translation", "translationEquivalent")
_GENDERS = {name[0]: tag for name, tag in APERTIUM_TAG_OF_GENDER.items()}
_LONGEST_EQUIVALENT = 4  # Words. A longer <def> is a definition.
_COLUMNS = (
    "source",
    "source_pos",
    "source_tags",
    "source_language",
    "source_glosses",
    "source_examples",
    "target",
    "target_pos",
    "target_tags",
    "target_language",
    "score",
    "from_def",
)


def read_tei(document: Document, reading: Reading) -> Records:
    rows: list[tuple[str | None, ...]] = []
    licences: list[str] = []
    entries = 0
    for element in elements(document, "{*}entry", "{*}availability"):
        if element.tag.endswith("availability"):
            licences += [link.get("target") for link in element.iter("{*}ref", "{*}licence") if link.get("target")][:1]
            continue
        entries += 1
        rows += ((str(entries), *row) for row in _Entry(element).rows())
        if entries % 64 == 0 and not element.getparent().tag.endswith(("entry", "sense")):
            discard(element)
    table = pl.DataFrame(rows, dict.fromkeys(("entry", *_COLUMNS), pl.String), orient="row")
    # The Swahili dictionaries give equivalents in <def>. Where a file mostly uses <cit>, a <def> is a definition.
    from_def = pl.col("from_def").is_not_null()
    if 2 * table["from_def"].count() > len(table):
        table = table.with_columns(pl.when(~from_def).then("source_glosses"))
    else:
        table = table.filter(~from_def)
    skipped = Counter({NO_TRANSLATION: entries - table["entry"].n_unique()})
    stated = ("source_language", "target_language")
    if languages := languages_of(document.name, reading):
        table = table.with_columns(pl.col(name).fill_null(tag) for name, tag in zip(stated, languages, strict=True))
    elif any(table[name].has_nulls() for name in stated):
        required_languages(document.name, reading)
    return from_rows(table.with_columns(pl.col("score").cast(pl.Float64, strict=False)), skipped, licences)


class _Entry:
    """One walk over an entry. Grammar applies from where it stands to the end of its sense."""

    def __init__(self, element: Element) -> None:
        self.language = element.get(_LANG)
        self.headwords: list[str] = []
        self.glosses: list[str] = []
        self.examples: list[str] = []
        self.targets: list[tuple[str | None, ...]] = []
        self.walk(element, None, None)

    def rows(self) -> Iterator[tuple[str | None, ...]]:
        notes = "\n".join(self.glosses) or None, "\n".join(self.examples) or None
        for headword in self.headwords:
            for pos, gender, *target in self.targets:
                yield headword, pos, gender, self.language, *notes, *target

    def walk(self, parent: Element, pos: str | None, gender: str | None) -> None:
        for child in parent:
            kind = child.tag.rpartition("}")[2]
            if kind == "form":
                if child.get("type") not in ("infl", "inflected"):
                    self.language = child.get(_LANG) or self.language
                    self.headwords += (_text(orth) for orth in child if orth.tag.endswith("orth"))
                    pos, gender = _grammar(child, pos, gender) if len(child) > 1 else (pos, gender)
            elif kind in ("sense", "hom"):
                self.walk(child, pos, gender)
            elif kind == "cit" and child.get("type") in _TRANSLATIONS:
                self.add_translations(child, pos, gender)
            elif kind == "cit":
                self.examples += (_text(quote) for quote in child.iterchildren("{*}quote"))
            elif kind == "gramGrp":
                pos, gender = _grammar(child, pos, gender)
            elif kind == "def":
                self.glosses.append(_text(child))
                pieces = (
                    piece.strip() for piece in re.split("[,;]", re.sub(r"\([^)]*\)", "", _text(child, notes=False)))
                )
                short = (piece for piece in pieces if 0 < len(piece.split()) <= _LONGEST_EQUIVALENT)
                self.targets += ((pos, gender, piece, pos, None, child.get(_LANG), None, "def") for piece in short)

    def add_translations(self, cit: Element, pos: str | None, gender: str | None) -> None:
        own_pos, own_gender = _grammar(cit, pos, None) if len(cit) > 1 else (pos, None)
        for child in cit:
            if child.tag.endswith(("quote", "form")):
                word = _text(child.find("{*}orth") if len(child) and child.tag.endswith("form") else child)
                self.targets.append(
                    (pos, gender, word, own_pos, own_gender, child.get(_LANG) or cit.get(_LANG), cit.get("cert"), None)
                )


def _grammar(parent: Element, pos: str | None, gender: str | None) -> tuple[str | None, str | None]:
    for element in parent.iter("{*}pos", "{*}gen", "{*}gram"):
        kind = element.get("type") if element.tag.endswith("gram") else element.tag.rpartition("}")[2]
        if kind == "pos":
            pos = _text(element)
        elif kind in ("gen", "gender"):
            gender = _GENDERS.get(_text(element)[:1].lower())
    return pos, gender


def _text(element: Element, *, notes: bool = True) -> str:
    if element is None:
        return ""
    if not len(element):
        return " ".join((element.text or "").split())
    pieces = element.itertext() if notes else element.xpath("text() | *[local-name() != 'note']//text()")
    return " ".join("".join(pieces).split())
