import json
import shutil

import pytest
import rdflib

import ontolex_infer as oi


@pytest.fixture
def vectors(example):
    return "--vectors", f"en={example.with_name('en.vec')}"


@pytest.mark.parametrize("name", ["saved.space", "saved.txt"])
def test_a_saved_space_stands_in_for_the_dictionaries(run, example, vectors, tmp_path, name):
    saved = tmp_path / name
    assert "with a vector" in run("embed", example, *vectors, "-o", saved).stdout
    search = "--source", "en", "--top", 3, "--json"
    direct, stored = (
        json.loads(run("cognates", "night", *given, *search).stdout) for given in ([example, *vectors], [saved])
    )
    assert [row["target"] for row in stored] == [row["target"] for row in direct] == ["nit", "noche", "nuit"]
    assert "chien" in run("lookup", "dog", saved, "--target", "fr", "--top", 1).stdout


def test_cognates_takes_a_file_of_words(run, example, vectors, tmp_path):
    words = tmp_path / "words.txt"
    words.write_text("nation\nzzz\nnight\n")
    result = run("cognates", example, *vectors, "--headwords", words, "--source", "en", "--target", "es", "--top", 1)
    assert [line.split() for line in result.stdout.splitlines()[2:]] == [
        ["nation", "noun", "es", "nación", "noun", "1.000", "0.833", "0.909"],
        ["night", "noun", "es", "noche", "noun", "1.000", "0.400", "0.571"],
    ]
    assert 'no vector for "zzz"' in result.stderr


def test_mistaken_commands_are_explained(run, example, vectors, tmp_path):
    saved, copy = tmp_path / "saved.space", shutil.copy(example.with_name("en.vec"), tmp_path)
    run("embed", example, *vectors, "-o", saved)
    assert "also an input" in run("embed", example, "--vectors", f"en={copy}", "-o", copy, status=1).stderr
    assert "used as it is" in run("cognates", "dog", saved, *vectors, "--source", "en", status=1).stderr
    assert "Give it alone" in run("cognates", "dog", saved, example, "--source", "en", status=1).stderr
    assert "Name two" in run("cognates", "dog", saved, "--source", "en", "--target", "eng", status=1).stderr
    assert "Give a WORD" in run("cognates", saved, "--source", "en", status=2).stderr


def test_the_translations_of_one_cluster_share_a_source_sense(run, example, vectors, tmp_path):
    run("enrich", example, *vectors, "--method", "senses", "--source", "en", "--target", "fr", "-o", tmp_path / "o.ttl")
    query = """
        PREFIX o: <http://www.w3.org/ns/lemon/ontolex#>
        PREFIX v: <http://www.w3.org/ns/lemon/vartrans#>
        SELECT ?word ?sense {
            ?sense o:isSenseOf <https://example.org/lexicon/en/bank-n> .
            ?translation v:source ?sense ; v:target/o:isSenseOf/o:lexicalForm/o:writtenRep ?word
        }"""
    senses = {str(word): sense for word, sense in rdflib.Graph().parse(tmp_path / "o.ttl").query(query)}
    assert senses["banc"] == senses["banque"] != senses["rive"]


def test_the_published_method_scores_what_an_independent_rebuild_does(real_data):
    data = real_data / "data"
    vectors = {"en": data / "vectors/glove.6B.50d.txt.gz"}
    report = oi.evaluate(data / "apertium", gold=data / "gold/en-fr.tsv.gz", method="projection", vectors=vectors)
    assert report.results[0].figures["f1"] == pytest.approx(0.338, abs=0.01)
