from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from ontolex_infer.vectors.files import write_vectors
from ontolex_infer.vectors.neighbours import nearest_by_csls

SIZE, DIMENSIONS, SHARED, TRAIN = 600, 12, 120, 400


@dataclass
class World:
    """Two made-up languages with one geometry, in which source[n] translates as target[n].

    The target space is larger, rotated and noisy. The first words are spelt alike in both.
    """

    folder: Path
    source: list[str]
    target: list[str]

    def __truediv__(self, name):
        return self.folder / name

    @property
    def files(self):
        return self / "eu.vec", self / "oc.vec"

    @property
    def vectors(self):
        return dict(zip(("eu", "oc"), self.files, strict=True))

    @property
    def truth(self):
        return dict(zip(self.source, self.target, strict=True))

    def precision(self, source, target):
        """P@1 of two aligned sets of vectors, on the words that the training dictionary lacks."""
        best = nearest_by_csls(source.matrix, target.matrix, 1).rows[:, 0]
        return np.mean([target.words[best[source.rows[word]]] == self.truth[word] for word in self.source[TRAIN:]])


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    random, folder = np.random.default_rng(0), tmp_path_factory.mktemp("world")

    def words(letters):
        return ["".join(word) for word in random.choice(list(letters), (SIZE, 8))]

    source, target = words("abcdefghi"), words("mnoprstuv")
    target[:SHARED] = source[:SHARED]
    centres = random.normal(size=(8, DIMENSIONS)) * np.geomspace(2, 0.7, DIMENSIONS)
    left = centres[random.choice(8, SIZE, p=np.arange(1, 9) / 36)] + random.normal(0, 0.8, (SIZE, DIMENSIONS))
    rotation = np.linalg.qr(random.normal(size=(20, DIMENSIONS))).Q.T
    right, order = left @ rotation + random.normal(0, 0.15, (SIZE, 20)), random.permutation(SIZE)
    write_vectors(folder / "eu.vec", source, left)
    write_vectors(folder / "oc.vec", [target[row] for row in order], right[order])
    write_vectors(folder / "noise.vec", target, random.normal(size=(SIZE, 20)))
    lines = [f"{one} {other}\n" for one, other in zip(source, target, strict=True)]
    for name, part in (("train", lines[:TRAIN]), ("test", lines[TRAIN:]), ("few", lines[SHARED : SHARED + 15])):
        (folder / f"{name}.eu-oc.txt").write_text("".join(part))
    return World(folder, source, target)
