import sys
from contextlib import contextmanager
from importlib.util import find_spec

import numpy as np
import polars as pl
import pytest

import ontolex_infer as oi
from ontolex_infer import progress
from ontolex_infer.vectors import encoder
from ontolex_infer.vectors.encoder import encode

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WORDS = ["dog", "chien", "house", "maison", "ice cream", "собака"]

needs_extra = pytest.mark.skipif(not find_spec("sentence_transformers"), reason='needs the extra "encoder"')


@pytest.fixture(autouse=True)
def _empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOLEX_INFER_CACHE", str(tmp_path / "cache"))


@contextmanager
def counting(stop_after=None):
    """Lists the sizes of the batches that are encoded, and presses Ctrl-C after some."""
    batches = []

    def advance(amount):
        batches.append(amount)
        if len(batches) == stop_after:
            raise KeyboardInterrupt

    @contextmanager
    def listener(description, total):
        yield advance

    with progress.listening(listener):
        yield batches


@needs_extra
def test_translations_are_close_and_each_word_is_encoded_once():
    with counting() as batches:
        vectors = encode([*WORDS[:4], "dog"], MODEL)
        again = encode(WORDS[::-1], MODEL)
    assert batches == [4, 2]
    assert np.array_equal(vectors[:4], again[::-1][:4]) and np.array_equal(vectors[0], vectors[4])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert vectors[0] @ vectors[1] > 0.8 > vectors[0] @ vectors[3]
    assert encode([], MODEL).shape == (0, 384)


@needs_extra
def test_an_interrupted_run_goes_on_where_it_stopped(monkeypatch):
    monkeypatch.setattr(encoder, "SAVED_EVERY", 2)
    with counting(stop_after=3), pytest.raises(KeyboardInterrupt):
        encode(WORDS, MODEL)
    with counting() as batches:
        encode(WORDS, MODEL)
    assert batches == [2]


@needs_extra
def test_a_damaged_cache_changes_nothing(tmp_path):
    before = encode(WORDS, MODEL)
    largest = max((tmp_path / "cache").rglob("*.zip"), key=lambda path: path.stat().st_size)
    largest.write_bytes(largest.read_bytes()[:500])
    assert np.array_equal(encode(WORDS, MODEL), before)


@needs_extra
def test_nearest_with_an_encoder(example, tmp_path):
    oi.enrich(example, source="en", target="fr", method="nearest", encoder=MODEL, output=tmp_path / "out.csv")
    found = pl.read_csv(tmp_path / "out.csv").select("source", "target").rows()
    assert {("dog", "chien"), ("house", "maison")} <= set(found) and len(found) < 100


@needs_extra
def test_a_folder_is_encoded_anew_when_its_model_changes(tmp_path):
    from sentence_transformers import SentenceTransformer, models

    def vectors(vocabulary):
        SentenceTransformer(modules=[models.BoW(vocabulary)]).save(str(tmp_path / "model"), create_model_card=False)
        return encode(["dog"], str(tmp_path / "model")).tolist()

    assert vectors(["dog", "cat"]) == [[1, 0]]
    assert vectors(["cat", "dog"]) == [[0, 1]]


@needs_extra
def test_a_broken_model_is_named(tmp_path):
    (tmp_path / "modules.json").write_text("{")
    with pytest.raises(oi.Error, match="cannot load the encoder"):
        encode(WORDS, str(tmp_path))


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(oi.Error, match="holds no model"):
        encode(WORDS, str(tmp_path))
    with pytest.raises(oi.Error, match="no folder"):
        encode(WORDS, str(tmp_path / "absent"))


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    with pytest.raises(oi.Error, match=r"\[encoder\]"):
        encode(WORDS, MODEL)
