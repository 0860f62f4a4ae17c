"""FreeDict's TEI, and TEI Lex-0."""

import re
from dataclasses import replace
from functools import cache

import polars as pl

from ontolex_infer.graph.parts_of_speech import APERTIUM_TAG_OF_GENDER
from ontolex_infer.graph.records import NO_TRANSLATION, Records, combine
from ontolex_infer.read.collector import Collector, Row
from ontolex_infer.read.documents import Document
from ontolex_infer.read.file_languages import required_languages
from ontolex_infer.read.settings import Reading
from ontolex_infer.read.xml import Element, discard, elements

Grammar = tuple[str | None, str | None]  # Part of speech and gender.

_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_TRANSLATIONS = ("trans", "translation", "translationEquivalent")
_GENDERS = {name[0]: tag for name, tag in APERTIUM_TAG_OF_GENDER.items()}
_LONGEST_EQUIVALENT = 4  # Words. A longer piece of a <def> is a definition.


def read_tei(document: Document, reading: Reading) -> Records:
    """Equivalents are in <cit>. Some dictionaries have them in <def>, which counts only if most entries are so."""
    cited, defined = Collector(), Collector()
    licences: list[str] = []
    entries = by_cit = by_def = 0
    for element in elements(document, "{*}entry", "{*}availability"):
        if _name(element.tag) == "availability":
            licences += [link.get("target") for link in element.iter("{*}ref", "{*}licence") if link.get("target")][:1]
            continue
        entry = _Entry(element)
        entries += 1
        by_cit += entry.add_to(cited, entry.cited, entry.glosses)
        if not entry.cited:
            by_def += entry.add_to(defined, entry.defined, [])
        if entries % 64 == 0 and _name(element.getparent().tag) not in ("entry", "sense"):
            discard(element)
    used = [cited.records(licences), *([defined.records()] if by_def > by_cit else [])]
    records = combine(used)
    records.skipped[NO_TRANSLATION] = entries - by_cit - (by_def if by_def > by_cit else 0)
    if records.words["language"].has_nulls():
        source, target = required_languages(document.name, reading)
        is_target = pl.int_range(pl.len()).is_in(records.links["target"].implode())
        named = pl.when(is_target).then(pl.lit(target)).otherwise(pl.lit(source))
        return replace(records, words=records.words.with_columns(pl.col("language").fill_null(named)))
    return records


class _Entry:
    """One walk over an entry. Grammar applies from where it stands to the end of its sense."""

    def __init__(self, element: Element) -> None:
        self.language = element.get(_LANG)
        self.headwords: list[str] = []
        self.glosses: list[str] = []
        self.examples: list[str] = []
        self.cited: dict[Grammar, list[Row]] = {}
        self.defined: dict[Grammar, list[Row]] = {}
        self.walk(element, (None, None))

    def add_to(self, collector: Collector, targets: dict[Grammar, list[Row]], glosses: list[str]) -> bool:
        notes = "\n".join(glosses) or None, "\n".join(self.examples) or None
        for headword in self.headwords:
            for (pos, gender), rows in targets.items():
                collector.add((headword, pos, self.language, gender, None, *notes), rows)
        return bool(self.headwords and targets)

    def walk(self, parent: Element, grammar: Grammar) -> None:
        for child in parent:
            name = _name(child.tag)
            if name == "cit" and child.get("type") in _TRANSLATIONS:
                self.add_cited(child, grammar)
            elif name in ("sense", "hom"):
                self.walk(child, grammar)
            elif name == "form" and child.get("type") not in ("infl", "inflected"):
                self.language = child.get(_LANG) or self.language
                self.headwords += [_text(orth) for orth in child if _name(orth.tag) == "orth"]
                grammar = _grammar(child, grammar) if len(child) > 1 else grammar
            elif name == "gramGrp":
                grammar = _grammar(child, grammar)
            elif name == "cit":
                self.examples += map(_text, child.iterchildren("{*}quote"))
            elif name == "def":
                self.add_defined(child, grammar)

    def add_cited(self, cit: Element, grammar: Grammar) -> None:
        pos, gender = _grammar(cit, (grammar[0], None)) if len(cit) > 1 else (grammar[0], None)
        for child in cit:
            if (name := _name(child.tag)) in ("quote", "form"):
                word = _text(next(child.iterchildren("{*}orth"), child) if name == "form" else child)
                language = cit.get(_LANG) or child.get(_LANG)
                self.cited.setdefault(grammar, []).append((word, pos, language, gender, None, _score(cit.get("cert"))))

    def add_defined(self, definition: Element, grammar: Grammar) -> None:
        self.glosses.append(_text(definition))
        if not self.cited:
            text = (
                "".join(definition.xpath("text() | *[local-name() != 'note']//text()"))
                if len(definition)
                else self.glosses[-1]
            )
            for words in map(str.split, re.split("[,;]", re.sub(r"\([^()]*\)", "", text))):
                if 0 < len(words) <= _LONGEST_EQUIVALENT:
                    row = " ".join(words), grammar[0], definition.get(_LANG), None, None, None
                    self.defined.setdefault(grammar, []).append(row)


@cache
def _name(tag: str) -> str:
    return str(tag).rpartition("}")[2]


def _grammar(parent: Element, inherited: Grammar) -> Grammar:
    pos, gender = inherited
    for child in parent:
        name = _name(child.tag)
        kind = child.get("type") if name == "gram" else name
        if kind == "pos":
            pos = _text(child)
        elif kind in ("gen", "gender"):
            gender = _GENDERS.get(_text(child)[:1].lower())
        elif kind == "gramGrp":
            pos, gender = _grammar(child, (pos, gender))
    return pos, gender


def _score(certainty: str | None) -> float | None:
    """A number is a machine's score, as we write it. An editor's "high" or "low" is not."""
    return float(certainty) if certainty and re.fullmatch(r"\d(\.\d+)?", certainty) else None


def _text(element: Element) -> str:
    return " ".join(("".join(element.itertext()) if len(element) else element.text or "").split())
