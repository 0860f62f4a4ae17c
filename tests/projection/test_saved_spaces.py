import zipfile
from pathlib import Path

import numpy as np
import pytest

from ontolex_infer.errors import Error, InputError
from ontolex_infer.tasks.embed import cognates, embed
from ontolex_infer.vectors import space_files
from ontolex_infer.vectors.space_files import is_space, open_space, write_space


@pytest.fixture
def space(graph_from, vector_file):
    graph = graph_from(
        *("en:night es:noche", "en:night ru:ночь", "en:night fr:nuit", "en:evening fr:soir", "en:niche fr:niche"),
        *("en:night:adjective es:nocturno:adjective", "en:unknown es:ignoto", 'en:niche es:"un"@es_\\_2.5'),
    )
    return embed(graph, vectors={"en": vector_file(night=[2, 0], evening=[4, 3], niche=[0.1, 1])})


def test_neighbours_come_from_each_other_language(space):
    rows = space.neighbours("noche", top=1).select("target_language", "target", "target_pos", "score").rows()
    assert rows == [("en", "night", "noun", 1), ("fr", "nuit", "noun", 1), ("ru", "ночь", "noun", 1)]
    assert space.neighbours("noche", target="FRA")["target"].to_list() == ["nuit", "soir", "niche"]
    assert space.neighbours("nuit", target="fr", top=1)["target"].to_list() == ["soir"]
    assert space.neighbours("night", target="es", top=1)["target"].to_list() == ["nocturno", "noche"]
    assert space.neighbours("ignoto").is_empty()
    with pytest.raises(Error, match=r"no words in de. Its languages are en, es, fr, ru"):
        space.neighbours("noche", target="de")


@pytest.mark.parametrize("name", ["saved.space", "saved", "saved.txt", "saved.vec.gz"])
def test_a_space_reads_back(space, tmp_path, name):
    write_space(space, tmp_path / name)
    first = (tmp_path / name).read_bytes()
    assert is_space(tmp_path / name)
    opened = open_space(tmp_path / name)
    assert set(opened.graph.words["lemma"]) == set(space.graph.words["lemma"]) - {"unknown", "ignoto"}
    assert opened.neighbours("noche", target="fr")["target", "score"].equals(
        space.neighbours("noche", target="fr")["target", "score"]
    )
    write_space(opened, tmp_path / name)
    assert (tmp_path / name).read_bytes() == first


def test_the_text_form_is_the_papers(space, tmp_path):
    write_space(space, tmp_path / "space.txt")
    assert (tmp_path / "space.txt").read_text("utf-8").splitlines()[:4] == [
        '"evening"@en 4.00000 3.00000',
        '"niche"@en 0.10000 1.00000',
        '"night"@en 2.00000 0.00000',
        r'"\"un\"@es \\ 2.5"@es 0.10000 1.00000',
    ]


def test_format_1_still_opens():
    space = open_space(Path(__file__).with_name("version-1.space"))
    assert space.neighbours("perro").select("target", "target_pos", "score").rows() == [("dog", "noun", 1)]


def test_a_newer_format_is_refused(space, tmp_path, monkeypatch):
    with monkeypatch.context() as newer:
        newer.setattr(space_files, "VERSION", 2)
        write_space(space, tmp_path / "new.space")
    with pytest.raises(InputError, match=r"format 2.*Upgrade"):
        open_space(tmp_path / "new.space")


def test_damage_is_reported(space, tmp_path):
    path = tmp_path / "saved.space"
    write_space(space, path)
    whole = path.read_bytes()
    for damaged in (whole[:-40], whole.replace(np.float32(0.1).tobytes(), bytes(4))):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match="damaged or cut short"):
            open_space(path)
    path.write_text('"dog"@en 0.1 0.2\nperro 0.1 0.2\n')
    with pytest.raises(InputError, match="line 2: expected a word with its language"):
        open_space(path)


def test_other_inputs_are_not_spaces(tmp_path, vector_file):
    (tmp_path / "table.tsv").write_text('"dog"@en\t<http://example.org/dog>\t"perro"@es\n')
    with zipfile.ZipFile(tmp_path / "dictionary.zip", "w") as archive:
        archive.writestr("en-es.ttl", "")
    others = [tmp_path / "table.tsv", tmp_path / "dictionary.zip", vector_file(dog=[0.1, 0.2])]
    assert not any(map(is_space, [*others, tmp_path, tmp_path / "absent", "https://example.org/sparql"]))
    with pytest.raises(InputError, match="not a saved space"):
        open_space(others[1])


def test_cognates_are_alike_in_meaning_and_in_form(space):
    found = cognates("noche", space, source="es")
    # "noch'" is one edit from "noche". So nearly is "niche", which means something else.
    assert found.select("target", "cosine", "spelling", "score").row(0) == ("ночь", 1, 0.8, pytest.approx(8 / 9, 1e-4))
    assert found["score"].is_sorted(descending=True)
    cosine, spelling = found["cosine"], found["spelling"]
    assert np.allclose(found["score"], 2 * cosine * spelling / (cosine + spelling), atol=1e-4)
    assert "es" not in found["target_language"]
    assert cognates("noche", space, source="es", target="fr", top=1)["target"].to_list() == ["nuit"]


def test_words_without_a_vector_are_named(space, caplog):
    assert set(cognates(["ignoto", "noche"], space, source="es")["source"]) == {"noche"}
    assert 'no vector for "ignoto" in es' in caplog.text
    with pytest.raises(Error, match='no vector for "ignoto" in es'):
        cognates("ignoto", space, source="es")
