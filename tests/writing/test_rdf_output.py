import shutil
import subprocess
from pathlib import Path

import pyshacl
import pytest
import rdflib
from rdflib.compare import isomorphic
from rdflib.namespace import DCTERMS, PROV

import ontolex_infer as oi
from lexicons import command, pairs_in, word_lists

VARTRANS = rdflib.Namespace("http://www.w3.org/ns/lemon/vartrans#")
SYNTAXES = {"ttl": "turtle", "nt": "ntriples", "nq": "nquads", "trig": "trig", "rdf": "rdfxml", "jsonld": None}


@pytest.fixture(scope="module")
def found(example):
    return oi.enrich(example, source="en", target=["fr", "pt"], explain=True)


def conforms(graph):
    return pyshacl.validate(graph, shacl_graph=str(Path(__file__).with_name("shapes.ttl")))[0]


def test_output_conforms_to_the_shapes(found, example):
    graph = found.to_rdflib()
    assert conforms(graph)
    assert conforms(oi.convert(example, source="en", target="es").to_rdflib())
    graph.remove((None, VARTRANS.target, None))
    assert not conforms(graph)


@pytest.mark.parametrize("suffix", SYNTAXES)
def test_other_parsers_read_the_same_graph(suffix, found, tmp_path):
    found.write(path := tmp_path / f"out.{suffix}")
    dataset = rdflib.Dataset()
    dataset.parse(path)
    expected = found.to_rdflib()
    assert {quad[:3] for quad in dataset.quads()} == set(expected)
    if SYNTAXES[suffix] and shutil.which("rapper"):
        triples = subprocess.run(["rapper", "-q", "-i", SYNTAXES[suffix], path], capture_output=True, check=True).stdout
        assert isomorphic(rdflib.Graph().parse(data=triples, format="nt"), expected)


@pytest.mark.parametrize("name", ["out.ttl.gz", "out.xlsx"])
def test_a_rerun_gives_the_same_bytes_with_any_number_of_workers(name, example, tmp_path, monkeypatch):
    outputs = []
    for workers in ("1", "3"):
        monkeypatch.setenv("ONTOLEX_INFER_WORKERS", workers)
        assert command("enrich", example, "-o", tmp_path / name, "--explain", "--include-input").returncode == 0
        outputs.append((tmp_path / name).read_bytes())
    assert outputs[0] == outputs[1]


def test_provenance_and_the_inputs_own_iris(found, example):
    graph = found.to_rdflib()
    [run] = graph.subjects(rdflib.RDF.type, PROV.Activity)
    [used] = graph.objects(run, PROV.used)
    assert str(graph.value(run, rdflib.URIRef("urn:ontolex-infer:method"))) == "learned"
    assert str(graph.value(used, DCTERMS.title)) == "input.ttl"
    assert str(graph.value(run, DCTERMS.license)) == "https://opensource.org/license/mit"
    assert rdflib.URIRef("https://example.org/lexicon/fr/chien-n") in set(graph.subjects())
    assert str(example.parent) not in graph.serialize()


def test_iris_survive_a_changed_input_and_differ_by_method(tmp_path):
    def translations(method):
        graph = oi.enrich(tmp_path, method=method, base_iri="https://example.org/mine").to_rdflib()
        return {str(each) for each in graph.objects(None, VARTRANS.trans)}

    word_lists(tmp_path, en_es="dog perro", es_fr="perro chien")
    first = translations("otic")
    assert first == {"https://example.org/mine/en/do/#dog_noun:otic:fr_chien_noun:translation"}
    word_lists(tmp_path, en_es="cat gato, dog perro", es_fr="gato chat, perro chien")
    assert first < translations("otic")
    assert not first & translations("paths")


@pytest.mark.parametrize("name", ["out.ttl", "out.nt", "out.csv"])
def test_output_read_back_is_no_evidence_but_an_included_input_is(name, example, tmp_path):
    found = oi.enrich(example, method="otic", output=tmp_path / name)
    assert list(oi.enrich([example, tmp_path / name], method="otic")) == list(found)
    oi.enrich(example, method="otic", output=tmp_path / name, include_input=True)
    assert pairs_in(tmp_path / name) == pairs_in(example)
    assert len(oi.load(tmp_path / name).scored) == len(found)


def test_format_version_1_opens_whole():
    graph = oi.load(Path(__file__).with_name("version-1.ttl"))
    [(source, target, score)] = graph.scored.rows()
    assert (graph.word(source), graph.word(target), score) == (("dog", "noun", "en"), ("chien", "noun", "fr"), 1)
