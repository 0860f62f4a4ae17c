"""Words of different languages that look alike."""

from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ontolex_infer.graph.graph import Ids

# Letters that stand for one another from one language to the next, and marks that come and go.
_DIGRAPHS = {b"ph": b"f", b"qu": b"c"}
_ALIKE = bytes.maketrans(b"yjkqzxwv", b"iiccssbb")
_SILENT = bytes(set(range(256)) - set(b"\nabcdefgijklmnopqrstuvwxyz0123456789"))
KEY_LETTERS = 8
NEIGHBOURS = 1


class Spellings:
    """One language's words, softened so that cognates come closer. Words are given by their ids in the graph.

    >>> Spellings(pl.Series(["philosophy", "co-operazzione"]), 0).softened(np.arange(2))
    ['filosofi', 'coperasione']
    """

    def __init__(self, folded: pl.Series, first_id: int) -> None:
        text = folded.str.replace_all("\n", "", literal=True).str.join("\n").item().encode() + b"\n"
        for digraph, letter in _DIGRAPHS.items():
            text = text.replace(digraph, letter)
        letters = np.frombuffer(text.translate(_ALIKE, _SILENT), np.uint8)
        letters = letters[(letters != np.roll(letters, 1)) | (letters < ord("a"))]
        self.first_id = first_id
        self.ends = np.flatnonzero(letters == ord("\n"))
        self.starts = np.append(0, self.ends[:-1] + 1)
        self.text = letters.tobytes() + bytes(2 * KEY_LETTERS)

    @cached_property
    def _words(self) -> NDArray[np.object_]:
        return np.array(self.text.decode().split("\n"), object)

    def softened(self, ids: Ids) -> list[str]:
        return list(self._words[ids - self.first_id].tolist())

    def lengths(self, ids: Ids) -> NDArray[np.intp]:
        return self.ends[ids - self.first_id] - self.starts[ids - self.first_id]

    def beginnings(self, ids: Ids, skip: int = 0) -> NDArray[np.uint64]:
        """The first letters as one number, which sorts as they do."""
        return self._letters(self.starts[ids - self.first_id] + skip, np.clip(self.lengths(ids) - skip, 0, KEY_LETTERS))

    def endings(self, ids: Ids, count: int) -> NDArray[np.uint64]:
        counts = np.minimum(self.lengths(ids), count)
        return self._letters(self.ends[ids - self.first_id] - counts, counts)

    def _letters(self, starts: NDArray[np.intp], counts: NDArray[np.intp]) -> NDArray[np.uint64]:
        windows = np.ndarray(len(self.text) - KEY_LETTERS + 1, ">u8", self.text, strides=(1,))
        unwanted = (8 * (KEY_LETTERS - counts)).astype(np.uint64)
        return np.asarray(windows[starts].astype(np.uint64) >> unwanted << unwanted)

    @cached_property
    def alphabetical(self) -> tuple[Ids, NDArray[np.uint64]]:
        """The ids in the order of their softened spelling, and keys that sort the same way."""
        ids = np.arange(self.first_id, self.first_id + len(self.ends), dtype=np.int32)
        keys = np.zeros(len(ids), np.uint64)
        for skip, count in ((0, 8), (8, 4)):
            letters = self.beginnings(ids, skip)
            for place in range(count):
                keys = keys << 5 | letters >> 56 - 8 * place & 31
        order = np.argsort(keys, kind="stable")
        return ids[order], keys[order]


def alphabetical_neighbours(first: Spellings, second: Spellings, classes: Ids) -> tuple[Ids, Ids]:
    """Each word of `first` with the words of `second` that would stand next to it, among those of its class."""
    (ids, keys), (other_ids, other_keys) = first.alphabetical, second.alphabetical
    own, others = classes[ids], classes[other_ids]
    found = [(ids[:0], ids[:0])]
    for word_class in np.flatnonzero(np.bincount(own)):
        asking = np.flatnonzero(own == word_class)
        offered = np.flatnonzero((others == word_class) | (others == 0) | (word_class == 0))
        places = np.searchsorted(other_keys[offered], keys[asking])
        for shift in range(-NEIGHBOURS, NEIGHBOURS + 1):
            inside = np.flatnonzero((places + shift >= 0) & (places + shift < len(offered)))
            found.append((ids[asking[inside]], other_ids[offered[places[inside] + shift]]))
    return np.concatenate([pair[0] for pair in found]), np.concatenate([pair[1] for pair in found])
