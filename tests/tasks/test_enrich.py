import json
import zipfile
from itertools import product

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ontolex_infer as oi
from lexicons import PREFIXES, lemma_pairs, word_lists, write


@pytest.fixture
def banks(tmp_path):
    return word_lists(
        tmp_path / "in",
        en_es="bank banco, bank orilla, bench banco, dog perro, moon luna",
        es_fr="banco banque, banco banc, orilla rive, perro chien",
    )


LANGUAGES = ("ca", "en", "es", "fr")
WORDS = st.builds(oi.Word, st.sampled_from("abc"), st.sampled_from(["noun", "verb"]), st.sampled_from(LANGUAGES))


@given(st.lists(st.tuples(WORDS, WORDS), min_size=15, max_size=60))
def test_otic_agrees_with_its_definition(links):
    dog = [oi.Word("dog", "noun", language) for language in LANGUAGES]
    links = {pair for link in [*links, *product(dog, dog[1:2])] for pair in (link, link[::-1])}

    def pivots(word, language):
        return {other for one, other in links if one == word and other.language == language}

    expected = {}
    for source, target in product({word for word, _ in links}, repeat=2):
        if source.language < target.language and source.pos == target.pos and (source, target) not in links:
            for language in set(LANGUAGES) - {source.language, target.language}:
                left, right = pivots(source, language), pivots(target, language)
                if left & right:
                    score = round(2 * len(left & right) / (len(left) + len(right)), 4)
                    expected[source, target] = max(score, expected.get((source, target), 0))
    found = list(oi.enrich(oi.graph_of(links), method="otic", threshold=0))
    assert len(found) == len(expected)
    assert {(each.source, each.target): each.score for each in found} == pytest.approx(expected)


def test_threshold_top_and_direction(banks):
    def found(**choices):
        return lemma_pairs(oi.enrich(banks, method="otic", **choices))

    assert found(threshold=0.9) == {("bench", "banc"), ("bench", "banque"), ("dog", "chien")}
    assert found(source="ENG", top=1) == {("bank", "banc"), ("bench", "banc"), ("dog", "chien")}
    assert found(source="fr", top=1) == {("banc", "bench"), ("banque", "bench"), ("rive", "bank"), ("chien", "dog")}
    assert found(top=1) == found(source="en", top=1) | {pair[::-1] for pair in found(source="fr", top=1)}
    assert found(target="en") == {pair[::-1] for pair in found()}


def test_no_flags_writes_each_new_pair_once(example):
    graph = oi.load(example)
    known = {frozenset(map(graph.word, edge)) for edge in graph.edges}
    found = [frozenset(each[:2]) for each in oi.enrich(graph)]
    assert len(found) == len(set(found)) > 100
    assert not known & set(found)
    assert {frozenset(word.language for word in pair) for pair in found} >= {
        frozenset(("en", "fr")),
        frozenset(("en", "pt")),
    }


def test_pos_and_pivot(example):
    assert {each.source.pos for each in oi.enrich(example, pos=["VERB", "adj"])} == {"verb", "adjective"}
    through = {
        pivot: lemma_pairs(oi.enrich(example, source="en", target="fr", method="paths", pivot=pivot))
        for pivot in ("es", "cat", None)
    }
    assert through["es"] != through["cat"]
    assert through["es"] | through["cat"] == through[None]


def test_headwords_and_missing(run, banks, tmp_path):
    headwords = write(tmp_path / "list.txt", "\ufeffdog \r\n\r\nmoon\r\nunheard-of\r\n")
    out, missing = tmp_path / "out.tsv", tmp_path / "missing.txt"
    result = run(
        "enrich", banks, "-o", out, "--method", "otic", "--source", "en", "--headwords", headwords, "--missing", missing
    )
    assert out.read_text() == "dog\tchien\tnoun\t1.0000\n"
    assert missing.read_text() == "moon\nunheard-of\n"
    assert "en-fr" in result.stdout


def test_explain_names_the_pivots(banks, tmp_path):
    oi.enrich(banks, method="otic", headwords=["chien"], explain=True, output=tmp_path / "out.jsonl")
    row = json.loads((tmp_path / "out.jsonl").read_text())
    assert (row["source"], row["target_language"], row["pivots"]) == ("dog", "fr", "perro (es)")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            ["--source", "en", "--target", "de"],
            "no chain of dictionaries joins en and de. Add a dictionary for en-nl or de-es",
        ),
        (
            ["--source", "en", "--target", "fr", "--method", "otic", "--pivot", "de"],
            "Add a dictionary for en-de and fr-de",
        ),
        (["--source", "fi"], "no words in fi"),
        (["--source", "English!"], "not a language code"),
        (["--pivot", "es"], "Use --method otic or paths"),
        (["--pos", "nown"], "not a part of speech"),
        (["--base-iri", "my words"], "cannot be a base IRI"),
        (["--headwords", "absent.txt"], "absent.txt: no such file"),
    ],
)
def test_a_run_that_cannot_work_says_why(options, message, run, banks, tmp_path):
    word_lists(banks, de_nl="Hund hond")
    assert message in run("enrich", banks, "-o", tmp_path / "out.ttl", *options, status=1).stderr
    assert not (tmp_path / "out.ttl").exists()


def test_an_empty_result_says_why(run, tmp_path):
    folder = word_lists(tmp_path / "in", en_es="bank banco, bank orilla", es_fr="banco banque")
    assert (
        "Try a lower --threshold"
        in run("enrich", folder, "-o", tmp_path / "o.csv", "--method", "otic", "--threshold", 1).stderr
    )


def test_an_input_is_never_overwritten(run, banks, tmp_path):
    before = (banks / "en-es.tsv").read_text()
    (tmp_path / "link.tsv").symlink_to(banks / "en-es.tsv")
    for outputs in (
        ["-o", banks / "en-es.tsv"],
        ["-o", tmp_path / "link.tsv"],
        ["-o", tmp_path / "o.ttl", "--missing", banks / "en-es.tsv"],
    ):
        assert "also an input" in run("enrich", banks, *outputs, status=1).stderr
    assert "also an input" in run("convert", banks, "-o", banks / "en-es.tsv", status=1).stderr
    assert (banks / "en-es.tsv").read_text() == before


def test_a_word_with_thousands_of_translations_is_left_out_and_reported(run, tmp_path):
    folder = word_lists(
        tmp_path / "in",
        en_es=", ".join(["dog perro", *(f"e{n} cosa" for n in range(5000))]),
        es_fr=", ".join(["perro chien", *(f"cosa f{n}" for n in range(5000))]),
    )
    result = run("enrich", folder, "-o", tmp_path / "out.tsv", "--source", "en", "--target", "fr", "--threshold", 0)
    assert "over 100 translations into one language took no part: cosa (es)" in result.stderr
    assert (tmp_path / "out.tsv").read_text().startswith("dog\tchien")


def test_four_formats_in_one_run_each_needed(tmp_path):
    """The one path from dog to chien goes through all four files."""
    dix = '<dictionary><e><p><l>dog<s n="n"/></l><r>perro<s n="n"/></r></p></e></dictionary>'
    tei = '<TEI><entry><form><orth>perro</orth></form><cit type="trans"><quote>Hund</quote></cit></entry></TEI>'
    with zipfile.ZipFile(tmp_path / "rdf.zip", "w") as archive:
        archive.writestr(
            "a.ttl", PREFIXES + ':a rdfs:label "Hund"@deu ; vartrans:translatableAs :b . :b rdfs:label "koira"@fi .'
        )
    book = openpyxl.Workbook()
    book.active.append(["Finnish", "French"])
    book.active.append(["koira", "chien"])
    book.save(tmp_path / "mine.xlsx")
    inputs = [
        write(tmp_path / "en-es.dix", dix),
        write(tmp_path / "spa-deu.tei", tei),
        tmp_path / "rdf.zip",
        tmp_path / "mine.xlsx",
    ]

    assert ("dog", "chien") in lemma_pairs(oi.enrich(inputs, threshold=0))
    for left_out in inputs:
        assert ("dog", "chien") not in lemma_pairs(
            oi.enrich([path for path in inputs if path != left_out], threshold=0)
        )
