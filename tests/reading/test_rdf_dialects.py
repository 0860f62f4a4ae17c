import zipfile

import pytest
import rdflib

import ontolex_infer as oi
from lexicons import PREFIXES, pairs_in, turtle, write
from ontolex_infer.read.rdf import store

ENTRIES = """
:dog ontolex:canonicalForm [ ontolex:writtenRep "dog"@en ] ; lexinfo:partOfSpeech lexinfo:noun ; ontolex:sense :s1 ;
  ontolex:lexicalForm [ ontolex:writtenRep "dogs"@en ] .
:perro ontolex:lexicalForm [ ontolex:writtenRep " perro "@spa ] ; lexinfo:partOfSpeech lexinfo:commonNoun .
:s2 ontolex:isSenseOf :perro .
"""
DOG = {"dog@en/noun perro@es/noun"}
LEMON = "@prefix lemon: <http://www.lemon-model.net/lemon#> . @prefix tr: <http://purl.org/net/translation#> .\n"
V1_ENTRIES = """
:a lemon:lexicalForm :af ; lexinfo:partOfSpeech lexinfo:noun . :af lemon:writtenRep "dog"@en . :s1 lemon:isSenseOf :a .
:b lemon:lexicalForm :bf ; lexinfo:partOfSpeech lexinfo:noun . :bf lemon:writtenRep "perro"@es . :b lemon:sense :s2 .
"""
DBNARY = """@prefix dbnary: <http://kaiko.getalp.org/dbnary#> . @prefix lexvo: <http://lexvo.org/id/iso639-3/> .
:n ontolex:canonicalForm [ ontolex:writtenRep "fly"@en ] ; lexinfo:partOfSpeech lexinfo:noun ; ontolex:sense :s .
:v ontolex:canonicalForm [ ontolex:writtenRep "fly"@en ] ; lexinfo:partOfSpeech lexinfo:verb .
:page dbnary:describes :n, :v .
"""
WIKIDATA = """@prefix wikibase: <http://wikiba.se/ontology#> . @prefix wd: <http://www.wikidata.org/entity/> .
@prefix wdt: <http://www.wikidata.org/prop/direct/> .
wd:L1 wikibase:lemma "dog"@en ; rdfs:label "dog"@en ; dct:language wd:Q1860 ; wikibase:lexicalCategory wd:Q1084 ;
  ontolex:sense wd:L1-S1 ; ontolex:lexicalForm wd:L1-F1 . wd:L1-F1 ontolex:representation "dogs"@en .
wd:L2 wikibase:lemma "perro"@es ; wikibase:lexicalCategory wd:Q1084 ; ontolex:sense wd:L2-S1 .
wd:L1-S1 rdfs:label "a barking animal"@en, "animal qui aboie"@fr .
"""
CASES = {
    "translation node": (ENTRIES + "[] a vartrans:Translation ; vartrans:source :s1 ; vartrans:target :s2 .", DOG),
    "untyped node in a set": (ENTRIES + ":set vartrans:trans [ vartrans:source :s1 ; vartrans:target :s2 ] .", DOG),
    "relates": (ENTRIES + "[] a vartrans:Translation ; vartrans:relates :s1, :s2 .", DOG),
    "between senses": (ENTRIES + ":s1 vartrans:translation :s2 .", DOG),
    "between entries": (ENTRIES + ":dog vartrans:translatableAs :perro . :perro vartrans:translatableAs :dog .", DOG),
    "Apertium v1": (
        LEMON + V1_ENTRIES + ":t a tr:Translation ; tr:translationSource :s1 ; tr:translationTarget :s2 .",
        DOG,
    ),
    "Apertium v1, undirected": (LEMON + V1_ENTRIES + ":t a tr:Translation ; tr:translationSense :s1, :s2 .", DOG),
    "raw Apertium tags": (
        """@prefix tag: <http://wiki.apertium.org/wiki/Bidix#> .
        :a ontolex:lexicalForm [ ontolex:writtenRep "dog"@en ] ; lexinfo:morphosyntacticProperty tag:sg, tag:n .
        <lexiconES/perro-n-es> ontolex:lexicalForm [ ontolex:writtenRep "perro"@es ] ;
          lexinfo:partOfSpeech lexinfo:adjective, lexinfo:noun ; vartrans:translatableAs :a .""",
        DOG,
    ),
    "terminology": (
        """@prefix li3: <http://www.lexinfo.net/ontology/3.0/lexinfo#> . :all ontolex:writtenRep "dog", "perro" .
        :a lime:language "en" ; ontolex:lexicalForm :all, [ ontolex:writtenRep "dog" ] ; li3:partOfSpeech li3:noun .
        :b dct:language <http://lexvo.org/id/iso639-3/spa> ; ontolex:lexicalForm :all, [ ontolex:writtenRep "perro" ] ;
          li3:partOfSpeech li3:noun ; vartrans:translatableAs :a .""",
        DOG,
    ),
    "sense on the form, and a label": (
        """:a ontolex:canonicalForm :f ; rdfs:label "The entry for perro"@es .
        :f ontolex:writtenRep "perro"@es ; lexinfo:partOfSpeech lexinfo:noun ; ontolex:sense :s1 .
        :b rdfs:label "dog"@en ; ontolex:sense :s2 . :s1 vartrans:translation :s2 .""",
        {"dog@en perro@es/noun"},
    ),
    "DBnary": (
        DBNARY
        + """[] dbnary:isTranslationOf :v ; dbnary:targetLanguage lexvo:spa ; dbnary:writtenForm "volar" .
        [] dbnary:isTranslationOf :s ; dbnary:targetLanguageCode "fr" ; dbnary:writtenForm "mouche"@fr .""",
        {"fly@en/verb volar@es/verb", "fly@en/noun mouche@fr/noun"},
    ),
    "DBnary page of two entries": (
        DBNARY + '[] dbnary:isTranslationOf :page ; dbnary:writtenForm "mosca"@it .',
        {"fly@en mosca@it"},
    ),
    "ACoLi's FreeDict": (
        """:a ontolex:lexicalForm [ ontolex:writtenRep "dog"@eng ] .
        :s a ontolex:Sense ; ontolex:isSenseOf :a ; rdfs:label "perro"@spa, "can"@spa .""",
        {"dog@en perro@es", "dog@en can@es"},
    ),
    "Wikidata": (WIKIDATA + "wd:L1-S1 wdt:P5972 wd:L2-S1, wd:L9-S1 . wd:L9-S1 rdfs:label 'gloss'@de .", DOG),
}


@pytest.mark.parametrize("batch", [1, store.BATCH])
@pytest.mark.parametrize("case", CASES)
def test_dialect_is_read_however_its_statements_are_batched(case, batch, tmp_path, monkeypatch):
    monkeypatch.setattr(store, "BATCH", batch)
    body, expected = CASES[case]
    assert pairs_in(turtle(tmp_path / "a.ttl", body)) == expected


@pytest.mark.parametrize(
    ("suffix", "syntax"), {"nt": "nt", "nq": "nquads", "trig": "trig", "owl": "xml", "jsonld": "json-ld"}.items()
)
def test_every_syntax_and_named_graphs(suffix, syntax, tmp_path):
    dataset = rdflib.Dataset()
    graph = dataset.graph("https://example.org/g").parse(data=PREFIXES + CASES["translation node"][0])
    text = (dataset if suffix in ("nq", "trig") else graph).serialize(format=syntax)
    assert pairs_in(write(tmp_path / f"a.{suffix}", "\ufeff" + text)) == pairs_in(dataset) == pairs_in(graph) == DOG


@pytest.mark.parametrize("encoding", ["utf-8", "iso-8859-1", "utf-16"])
def test_panlex_with_relative_iris_and_entities(encoding, tmp_path):
    def panlex(word, translation):
        return f"""<?xml version="1.0" encoding="{encoding}"?>
        <!DOCTYPE rdf:RDF [<!ENTITY lemon "http://www.w3.org/ns/lemon/">]>
        <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
          xmlns:o="&lemon;ontolex#" xmlns:v="&lemon;vartrans#">
        <o:LexicalEntry rdf:about="#1"><v:translatableAs rdf:resource="#2"/><o:lexicalForm><o:Form rdf:about="#3">
          <o:writtenRep xml:lang="eng">{word}</o:writtenRep></o:Form></o:lexicalForm></o:LexicalEntry>
        <o:LexicalEntry rdf:about="#2"><o:lexicalForm><o:Form rdf:about="#4">
          <o:writtenRep xml:lang="fra">{translation}</o:writtenRep></o:Form></o:lexicalForm></o:LexicalEntry>
        </rdf:RDF>""".encode(encoding)

    write(tmp_path / "one" / "source.rdf", panlex("summer", "été"))
    write(tmp_path / "two" / "source.rdf", panlex("tea", "thé"))
    assert pairs_in(tmp_path) == {"summer@en été@fr", "tea@en thé@fr"}


def test_a_dictionary_in_three_zipped_files(tmp_path):
    files = {
        "en.ttl": ':dog ontolex:lexicalForm _:f . _:f ontolex:writtenRep "dog"@en .',
        "es.ttl": ':perro ontolex:lexicalForm _:f . _:f ontolex:writtenRep "perro"@es .',
        "set.ttl": ":s1 ontolex:isSenseOf :dog ; vartrans:translation :s2 . :s2 ontolex:isSenseOf :perro .",
    }
    with zipfile.ZipFile(tmp_path / "en-es.zip", "w") as archive:
        archive.writestr("README.txt", "Not a word list")
        for name, body in files.items():
            archive.writestr(f"en-es/{name}", PREFIXES + body)
    assert pairs_in(tmp_path / "en-es.zip") == {"dog@en perro@es"}
    with pytest.raises(oi.Error, match=r"set\.ttl .*no written form here: 1.*pass the whole zip"):
        oi.load(turtle(tmp_path / "set.ttl", files["set.ttl"]))


def test_other_relations_never_count(tmp_path):
    body = ENTRIES + "[] a ontolex:Sense ; vartrans:source :s1 ; vartrans:target :s2 ; vartrans:category :derivation ."
    with pytest.raises(oi.Error, match="not translations, such as hypernymy: 1"):
        oi.load(turtle(tmp_path / "a.ttl", body), concepts=True)


@pytest.mark.parametrize(
    "body",
    [
        ENTRIES + ":dog ontolex:evokes :c . :s2 ontolex:isLexicalizedSenseOf :c .",
        ENTRIES + "@prefix wn: <https://globalwordnet.github.io/schemas/wn#> . :s1 ontolex:reference :c1 . "
        ":s2 ontolex:reference :c2 . :c1 wn:ili :i . :c2 wn:ili :i .",
        WIKIDATA + "wd:L1-S1 wdt:P5137 wd:Q144 . wd:L2-S1 wdt:P5137 wd:Q144 .",
    ],
)
def test_concepts_count_only_when_asked(body, tmp_path):
    path = turtle(tmp_path / "a.ttl", body)
    assert pairs_in(path, concepts=True) == DOG
    with pytest.raises(oi.Error, match="Pass --concepts"):
        oi.load(path)


def test_a_users_query_may_join_statements(tmp_path):
    path = turtle(tmp_path / "a.ttl", ':row :english "dog"@en ; :spanish "perro"@es .')
    query = "PREFIX : <https://example.org/t/> SELECT {} {{ ?row :english ?from ; :spanish ?to }}"
    assert pairs_in(path, extract=[write(tmp_path / "q.rq", query.format("*"))]) == {"dog@en perro@es"}
    with pytest.raises(oi.Error, match=r"q\.rq: it fills no relation"):
        oi.load(path, extract=[write(tmp_path / "q.rq", query.format("?row"))])


def test_scored_links_are_not_evidence_unless_trusted(tmp_path):
    link = "[] a vartrans:Translation ; vartrans:source :s1 ; vartrans:target :s2 ; lexinfo:translationConfidence 0.5 ."
    path = turtle(tmp_path / "a.ttl", ENTRIES + link)
    assert pairs_in(path) == set()
    assert oi.load(path).scored["score"].to_list() == [0.5]
    assert pairs_in(path, trust_scored=True) == DOG


def test_glosses_and_examples_are_kept(tmp_path):
    notes = ':s1 vartrans:translation :s2 ; skos:definition [ rdf:value "it barks" ] ; skos:example "Good\\ndog!" .'
    [entry] = oi.lookup("dog", turtle(tmp_path / "a.ttl", ENTRIES + notes), method="otic")
    assert (entry.glosses, entry.examples) == (["it barks"], ["Good dog!"])


def test_invalid_statement_fails_by_line_or_is_counted(tmp_path):
    path = turtle(tmp_path / "a.ttl", ":x cc:license :y .\n" + CASES["between senses"][0])
    with pytest.raises(oi.Error, match=r"a\.ttl, line 6: .*cc:.*--skip-invalid"):
        oi.load(path)
    assert pairs_in(path, skip_invalid=True) == DOG
    assert oi.load(path, skip_invalid=True).skipped == {"invalid statements or rows": 1}
