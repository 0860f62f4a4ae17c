import gzip
import tracemalloc

import numpy as np
import pytest

from ontolex_infer.errors import InputError
from ontolex_infer.files import replacing
from ontolex_infer.vectors import files
from ontolex_infer.vectors.files import read_vectors, write_vectors

WORDS = ["the", "été", "dog"]
MATRIX = np.array([[0.5, -1, 2], [0.25, 0, 0.001], [3, 4, 5]], np.float32)
GLOVE = "the 0.5 -1 2\nété 0.25 0 1e-3\ndog 3 4 5\n"


def binary(words=WORDS, matrix=MATRIX, end=b"\n"):
    rows = (word.encode() + b" " + row.astype("<f4").tobytes() + end for word, row in zip(words, matrix, strict=True))
    return b"%d %d\n" % matrix.shape + b"".join(rows)


@pytest.fixture
def saved(tmp_path):
    def save(content, name="vectors"):
        with replacing(tmp_path / name) as file:
            file.write(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


FORMS = {
    "glove": GLOVE,
    "size line": "3 3\n" + GLOVE,
    "trailing spaces": "3 3\n" + GLOVE.replace("\n", " \n"),
    "windows": "\ufeff3 3\r\n" + GLOVE.replace("\n", "\r\n"),
    "tabs": GLOVE.replace(" ", "\t"),
    "runs of spaces": GLOVE.replace(" ", "  "),
    "blank lines": "\n" + GLOVE.replace("\n", "\n\n"),
    "no last line break": GLOVE.rstrip(),
    "decomposed": GLOVE.replace("é", "e\u0301"),
    "binary": binary(),
    "binary without line breaks": binary(end=b""),
}


@pytest.mark.parametrize("suffix", ["", ".gz", ".bz2", ".xz"])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_vectors(saved, form, suffix):
    vectors = read_vectors(saved(FORMS[form], "vectors" + suffix))
    assert vectors.words == WORDS
    assert np.array_equal(vectors.matrix, MATRIX)


def test_tokens_may_hold_spaces(saved):
    words = ["a", "\xa0", "10\xa0000", ". . .", "at name@example.org", "route 66", "at", '"', "1.5", "nan"]
    vectors = read_vectors(saved("".join(f"{word} {row} 0.5 \n" for row, word in enumerate(words))))
    assert vectors.words == words
    assert vectors.matrix[:, 0].tolist() == list(range(len(words)))


@pytest.mark.parametrize("form", ["glove", "size line", "binary"])
def test_kept_rows_remember_their_rank(saved, form):
    path = saved(FORMS[form])
    vectors = read_vectors(path, wanted={"dog", "été", "cat"})
    assert (vectors.words, vectors.ranks.tolist()) == (["été", "dog"], [1, 2])
    assert read_vectors(path, wanted={"dog", "été"}, limit=2).words == ["été"]
    assert read_vectors(path, wanted=()).matrix.shape == (0, 3)


def test_the_first_of_a_repeated_word_counts(saved):
    assert read_vectors(saved("a 1 2\na 3 4\n")).matrix.tolist() == [[1, 2]]


@pytest.mark.parametrize("row", ["cat 1 2", "cat", "cat 0.1 0.2 0.3 0.4", "cat 1 x 3", "cat 1 nan 3", "cat 1,5 2 3"])
def test_a_malformed_row_is_reported_by_line(saved, row):
    with pytest.raises(InputError, match=r"line 5: .*Mend or remove"):
        read_vectors(saved(f"5 3\n{GLOVE}{row}\nfox 1 2 3\n"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "expected a word and its numbers"),
        ("<html><p>Not found</p>", "expected a word and its numbers"),
        ("2 3\ncat 1 2\ndog 1 2 3\n", "line 2: expected a word and 3 numbers, but found 2"),
        (binary()[:-5], "line 4: this binary row is damaged or cut short"),
        (bytes.fromhex("ba164f2f0c000000"), "fastText model"),
        (GLOVE.replace("\n", "\r"), "carriage return"),
        (GLOVE.encode("utf-16"), "UTF-16"),
    ],
)
def test_other_files_are_refused(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_vectors(saved(content))


def test_a_cut_archive_is_an_error(tmp_path):
    (tmp_path / "cut.gz").write_bytes(gzip.compress(GLOVE.encode())[:-12])
    with pytest.raises(InputError, match="cut short"):
        read_vectors(tmp_path / "cut.gz")


def test_missing_and_garbled_rows_are_warned_of(saved, caplog):
    assert read_vectors(saved(b"9 3\n" + GLOVE.encode("latin-1"))).words == ["the", "dog"]
    assert "3 of the 9 rows" in caplog.text
    assert "not UTF-8" in caplog.text


def test_binary_rows_may_straddle_reads(saved, monkeypatch):
    monkeypatch.setattr(files, "LONGEST_LINE", 100)
    matrix = np.random.default_rng(0).standard_normal((200, 7), np.float32)
    assert np.array_equal(read_vectors(saved(binary([f"w{row}" for row in range(200)], matrix))).matrix, matrix)


def test_unwanted_rows_take_no_memory(saved):
    path = saved("".join(f"w{row}{' 0.12345' * 100}\n" for row in range(20_000)))
    tracemalloc.start()
    vectors = read_vectors(path, wanted={"w19999"})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert vectors.ranks.tolist() == [19_999]
    assert peak < path.stat().st_size / 4


def test_what_is_written_reads_back(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "ROWS_AT_ONCE", 2)
    words = ["ice cream", '"', "été"]
    write_vectors(tmp_path / "out.vec.gz", words, MATRIX)
    vectors = read_vectors(tmp_path / "out.vec.gz")
    assert vectors.words == words
    assert np.array_equal(vectors.matrix, MATRIX)
