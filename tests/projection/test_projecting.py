import numpy as np
import polars as pl
import pytest

from ontolex_infer.errors import Error
from ontolex_infer.infer import projection
from ontolex_infer.infer.method import make_methods
from ontolex_infer.tasks.embed import embed
from ontolex_infer.vectors.neighbours import unit
from ontolex_infer.vectors.projection import whitened


def vector(space, language, lemma):
    return space.matrix[space.graph.find(lemma, language)[0]].tolist()


def found(graph, source, target, method="projection", **settings):
    """The rows after the source and target lemmas: the score, and any sense."""
    rows = make_methods([method], **settings)[0].scorer(graph)(source, target, None).rows()
    return {(graph.word(left).lemma, graph.word(right).lemma): rest for left, right, *rest in rows}


def test_lemmas_fall_back_to_lower_case_and_to_their_words(graph_from, vector_file):
    graph = graph_from(*(f"en:{lemma} es:x" for lemma in ("Paris", "Ice", "ice_Cream", "ice_floe", "floe")))
    space = embed(graph, vectors={"en": vector_file(paris=[1, 2], Ice=[9, 9], ice=[1, 0], cream=[0, 3])})
    assert vector(space, "en", "Paris") == [1, 2]
    assert vector(space, "en", "Ice") == [9, 9]
    assert vector(space, "en", "ice Cream") == [1, 3]
    assert vector(space, "en", "ice floe") == [1, 0]
    assert space.find("floe") == []


def test_languages_are_added_by_levels_and_never_updated(graph_from, vector_file):
    graph = graph_from(
        *("en:bank es:banco", "es:banco en:bench", "ca:banc en:bank"),
        *("es:banco ca:banc", "es:escaño ca:banc"),  # Within one level.
        *("pt:banco es:banco", "pt:banco ca:banc", "de:Bank nl:bank"),
    )
    space = embed(graph, vectors={"en": vector_file(bank=[2, 0], bench=[0, 1])})
    assert vector(space, "en", "bank") == vector(space, "ca", "banc") == [2, 0]
    assert vector(space, "es", "banco") == [2, 1]
    assert vector(space, "pt", "banco") == [4, 1]
    assert vector(space, "es", "escaño") == vector(space, "de", "Bank") == [0, 0]


def test_candidates_are_the_n_nearest_with_the_same_part_of_speech(graph_from, vector_file):
    graph = graph_from(
        *("en:dog es:perro", "en:dog fr:chien", "en:cat fr:chat", "en:idea fr:idée"),
        *("en:dog:verb fr:suivre:verb", "en:hound fr:limier:"),
    )
    vectors = {"en": vector_file(dog=[1, 0], hound=[4, 3], cat=[3, 4], idea=[-1, 0])}
    expected = {("perro", "chien"): [1], ("perro", "limier"): [pytest.approx(0.8)]}
    assert found(graph, "es", "fr", vectors=vectors, neighbours=2) == expected
    assert found(graph, "es", "fr", vectors=vectors) == expected | {("perro", "chat"): [pytest.approx(0.6)]}
    assert ("limier", "perro") in found(graph, "fr", "es", vectors=vectors)


@pytest.mark.parametrize("name", ["projection", "projection-plus", "senses"])
def test_headwords_get_the_rows_of_a_whole_run(graph_from, vector_file, name):
    random = np.random.default_rng(0)
    pairs = [("en", "es"), ("en", "fr"), ("es", "pt")]
    graph = graph_from(*(f"{a}:w{i} {b}:w{j}" for a, b in pairs for i, j in random.integers(0, 30, (70, 2))))
    path = vector_file(**{f"w{row}": random.standard_normal(8) for row in range(30)})
    score = make_methods([name], vectors={"en": path})[0].scorer(graph)
    whole = score("es", "fr", None)
    headwords = np.unique(whole["source"])[::3]
    part, expected = score("es", "fr", headwords), whole.filter(pl.col("source").is_in(headwords))
    assert not whole.select("source", "target").is_duplicated().any()
    assert part.drop("score").equals(expected.drop("score"))
    assert np.allclose(part["score"], expected["score"], atol=2e-5)
    assert score("es", "fr", headwords[:0]).schema == whole.schema


def test_gaps_are_filled_however_far_they_lie(graph_from, vector_file):
    chain = [f"{a}:w{step} {b}:w{step + 1}" for step, (a, b) in enumerate([("es", "en"), ("en", "es")] * 4)]
    graph, vectors = graph_from("en:dog es:w0", *chain), {"en": vector_file(dog=[0, 2])}
    assert embed(graph, vectors=vectors).find("w8") == []
    assert vector(embed(graph, vectors=vectors, extensions=["fill-gaps"]), "es", "w8") == [0, 1]


def test_all_dictionaries_count_within_a_level_too(graph_from, vector_file):
    graph = graph_from("en:car es:coche", "en:auto ca:cotxe", "es:coche ca:cotxe")
    vectors = {"en": vector_file(car=[1, 0], auto=[0, 1])}
    assert found(graph, "es", "ca", vectors=vectors) == {}
    assert found(graph, "es", "ca", vectors=vectors, extensions=["all-dictionaries"])["coche", "cotxe"][0] > 0.9


def test_own_directions_part_synonyms_and_place_the_unreached(graph_from, vector_file):
    synonyms = "en:car es:coche", "en:car es:auto", "es:coche ca:cotxe", "es:auto ca:auto"
    names = "es:Pedro fr:Pierre", "fr:Pierre ca:Pere", "es:Juan fr:Jean", "fr:Jean ca:Joan"
    graph, vectors = graph_from(*synonyms, *names), {"en": vector_file(car=[1, 0])}
    published, plus = (found(graph, "es", "ca", name, vectors=vectors) for name in ("projection", "projection-plus"))
    assert published["coche", "cotxe"] == published["coche", "auto"]
    assert plus["coche", "cotxe"] > plus["coche", "auto"]
    assert ("Pedro", "Pere") not in published
    assert [pair for pair, (score,) in plus.items() if pair[0] == "Pedro" and score > 0.8] == [("Pedro", "Pere")]

    # A word's direction is its own, whatever else the graph holds.
    larger = found(graph_from("ca:a es:a", *synonyms, *names), "es", "ca", "projection-plus", vectors=vectors)
    assert larger["coche", "auto"] == pytest.approx(plus["coche", "auto"], abs=2e-5)


def test_whitening_takes_out_what_all_words_share():
    vectors = np.random.default_rng(0).standard_normal((500, 10), np.float32) + 5
    vectors[0] = 0
    before, after = unit(vectors)[1:], whitened(vectors)
    assert (before @ before.T).mean() > 0.9
    assert abs((after @ after.T).mean()) < 0.1
    assert not after[0].any()
    assert whitened(vectors[1:2]).any()


def test_references_are_concatenated(graph_from, vector_file):
    vectors = {"fr": vector_file("fr", chien=[0, 0, 5]), "en": vector_file(dog=[2, 0])}
    space = embed(graph_from("en:dog es:perro", "es:perro fr:chien"), vectors=vectors)
    assert vector(space, "es", "perro") == [0, 0, 1, 1, 0]


def test_a_learned_matrix_places_words_that_no_dictionary_leads_to(graph_from, vector_file):
    graph = graph_from("en:dog fr:chien", "en:cat fr:chat", "fr:toutou es:perrito")
    vectors = {
        "en": vector_file(dog=[1, 0], cat=[0, 1]),
        "fr": vector_file("fr", chien=[0, 0, 1], chat=[1, 0, 0], toutou=[0, 1, 4]),
    }
    space = embed(graph, vectors=vectors, extensions=["matrix", "fill-gaps"])
    assert vector(space, "fr", "toutou") == vector(space, "es", "perrito") == pytest.approx([1, 0])


def test_an_encoder_gives_the_reference_vectors(graph_from, monkeypatch):
    monkeypatch.setattr(projection, "encode", lambda lemmas, name: np.float32([[len(x), 1] for x in lemmas]))
    assert vector(embed(graph_from("en:dog es:perro"), encoder="model"), "es", "perro") == [3, 1]
    assert vector(embed(graph_from("fr:toutou es:perro", "es:perro pt:cão"), encoder="model"), "pt", "cão") == [5, 1]


def test_a_file_is_read_again_only_for_new_words(graph_from, vector_file):
    path = vector_file(dog=[1, 0], cat=[0, 1])
    (method,) = make_methods(["projection"], vectors={"en": path})
    method.space(graph_from("en:dog es:perro"))
    assert vector(method.space(graph_from("en:cat es:gato")), "es", "gato") == [0, 1]
    path.unlink()
    assert vector(method.space(graph_from("en:dog es:can")), "es", "can") == [1, 0]


def test_each_sense_gets_its_own_translations(graph_from, vector_file):
    graph = graph_from(
        *("es:banco en:bank", "es:banco en:bench", "es:banco ca:escó", "ca:escó en:seat"),
        *("fr:banque en:bank", "fr:banc en:bench", "fr:siège en:seat", "fr:caisse en:till"),
    )
    vectors = {"en": vector_file(bank=[1, 0, 0], till=[9, 0, 1], bench=[0, 1, 0], seat=[0, 12, 5])}
    assert max(found(graph, "es", "fr", vectors=vectors).values()) < [0.97]

    # Two English translations make k = 2, and n = 3 gives each cluster two words.
    rows = {
        target: row for (_, target), row in found(graph, "es", "fr", "senses", vectors=vectors, neighbours=3).items()
    }
    assert rows["banque"][1] == rows["caisse"][1] != rows["banc"][1] == rows["siège"][1]
    # The centre lies between bench and seat, but the sense vector is a word's own.
    assert sorted([rows["banc"][0], rows["siège"][0]]) == pytest.approx([12 / 13, 1], abs=1e-5)
    assert len(found(graph, "es", "fr", "senses", vectors=vectors, neighbours=2)) == 2


def test_a_sense_vector_may_be_any_word_of_any_language(graph_from, vector_file):
    graph = graph_from("es:x en:a", "es:x ca:b", "ca:b en:b", "pt:between en:c", "fr:a en:a")
    vectors = {"en": vector_file(a=[1, 0], b=[0, 1], c=[4, 3])}
    assert found(graph, "es", "fr", "senses", vectors=vectors) == {("x", "a"): [pytest.approx(0.8), 0]}


@pytest.mark.parametrize(
    ("language", "settings", "message"),
    [
        (None, {}, "needs word vectors"),
        ("en", {"extensions": ["magic"]}, "Choose from whiten"),
        ("en", {"extensions": ["matrix"]}, "Pass --vectors twice"),
        ("en", {"extensions": ["own-directions"]}, "Add that too"),
        ("en", {"neighbours": 0}, "1 or more"),
        ("en", {"method": "otic"}, "makes no space"),
        ("de", {}, "vectors for de, but no dictionary"),
        ("es", {}, 'none of the dictionaries\' words, such as "perro"'),
    ],
)
def test_mistakes_name_their_remedy(graph_from, vector_file, language, settings, message):
    vectors = {language: vector_file(dog=[1, 0])} if language else {}
    with pytest.raises(Error, match=message):
        embed(graph_from("en:dog es:perro"), vectors=vectors, **settings)


def test_a_pair_must_be_joined_to_the_vectors(graph_from, vector_file):
    graph = graph_from("en:dog es:perro", "de:Hund nl:hond")
    (method,) = make_methods(["projection"], vectors={"en": vector_file(dog=[1, 0])})
    assert method.obstacle(graph, "es", "en") is None
    assert "--vectors de=FILE" in method.obstacle(graph, "de", "nl")
