import json

import pytest

import ontolex_infer as oi
from ontolex_infer.evaluation.categories import error_categories, read_categories
from ontolex_infer.evaluation.gold import read_gold
from ontolex_infer.graph.build import graph_of
from ontolex_infer.tasks.audit import audit

CASES = {
    ("dog", "chien"): "correct",
    ("dog", "chiens"): "inflected",
    ("dog", "собака"): "wrong-language",
    ("dog", "dog"): "wrong-language",
    ("summer", "été"): "correct",  # A form of être, but a lemma in the lexicon.
    ("Monday", "lundi"): "correct",
    ("smith", "forgeron"): "correct",
    ("potato", "pomme de terre"): "correct",
    ("table", "table"): "same-word",
    ("barbara", "barbara"): "proper-name",
    ("Spain", "Espagne"): "proper-name",
    ("DNA", "ADN"): "abbreviation",
    ("please", "svp"): "abbreviation",
    ("student", "etudiant"): "non-word",
    ("=1+1", "deux"): "non-word",
    ("weak", "faiblesse"): "part-of-speech",
}


@pytest.fixture
def gold(tmp_path):
    (tmp_path / "en-fr.tsv").write_text("".join(f"{one}\t{other}\n" for one, other in CASES), encoding="utf-8")
    return tmp_path / "en-fr.tsv"


def categories_of(result):
    return {(one, other): name for one, other, name in result.pairs.select("source", "target", "category").iter_rows()}


def test_each_fault_is_found(gold):
    lexicon = graph_of(
        [
            (oi.Word("weak", "adjective", "en"), oi.Word("débil", "adjective", "es")),
            (oi.Word("été", "noun", "fr"), oi.Word("verano", "noun", "es")),
            (oi.Word("faiblesse", "noun", "fr"), oi.Word("debilidad", "noun", "es")),
        ]
    )
    assert categories_of(audit(gold, lexicon)) == CASES


def test_capitals_do_not_make_german_nouns_names(tmp_path):
    (tmp_path / "de-en.tsv").write_text("Schmied\tsmith\nHund\tdog\n")
    assert set(categories_of(audit(tmp_path / "de-en.tsv")).values()) == {"correct"}


def test_a_language_without_a_lemmatiser_is_not_all_non_words(run, tmp_path):
    (tmp_path / "eu-oc.tsv").write_text("etxe\tostal\ntxakur\tcan\nhotel\thotel\n")
    result = run("audit", tmp_path / "eu-oc.tsv", "--json")
    assert "no lemmatiser for eu" in result.stderr
    assert {name: count for name, count in json.loads(result.stdout)["categories"].items() if count} == {
        "correct": 2,
        "same-word": 1,
    }


@pytest.mark.parametrize("name", ["audit.csv", "audit.tsv"])
def test_evaluate_reads_the_words_and_weights(run, gold, tmp_path, name):
    printed = run("audit", gold, "-o", tmp_path / name).stdout
    assert "16 pairs" in printed and "13 headwords" in printed
    [read] = read_gold(tmp_path / name)
    weights = {(one, other): weight for one, other, weight in read.pairs.select("source", "target", "weight").rows()}
    assert set(weights) == set(CASES)
    assert weights["dog", "chien"] == 1 and weights["table", "table"] == pytest.approx(0.3)
    assert "'=1+1" in (tmp_path / name).read_text(encoding="utf-8")


def test_equivalents_per_headword(gold):
    assert audit(gold).equivalents == {1: 12, 4: 1}


def test_the_gold_file_is_not_overwritten(run, gold):
    assert "also an input" in run("audit", gold, "-o", gold, status=1).output
    assert ".csv or .tsv" in run("audit", gold, "-o", gold.with_suffix(".ttl"), status=1).output


def test_the_users_table_replaces_ours(gold, tmp_path):
    table = tmp_path / "ours.csv"
    table.write_text("\ufeffCategory;Weight\r\nsame-word;0,9\r\n\r\narchaic;0.5\r\n", encoding="utf-8")
    result = audit(gold, categories=table)
    assert result.counts == {"correct": 13, "same-word": 3, "archaic": 0}
    assert set(result.pairs["weight"]) == {1, 0.9}
    assert [category.name for category in error_categories(table)] == ["same-word", "archaic"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"", "line 1: the header"),
        (b"category,weight\n", "no category"),
        (b"category,weight\nrare,2\n", "line 2: .* not a weight"),
        (b"category,weight\nrare,nan\n", "line 2: .* not a weight"),
        (b"category,weight\nrare\n", "line 2: .* not a weight"),
        (b"category,weight\nrare,1\nrare,0.5\n", "line 3: .* no name of its own"),
        (b"category,weight\n\xe9,1\n", "not UTF-8"),
    ],
)
def test_a_faulty_table_is_named(tmp_path, text, message):
    (tmp_path / "table.csv").write_bytes(text)
    with pytest.raises(oi.Error, match=message):
        read_categories(tmp_path / "table.csv")
