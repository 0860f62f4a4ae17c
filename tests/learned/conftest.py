import random

import pytest

import ontolex_infer as oi


def made_up(dictionaries, *, concepts=300, seed=0):
    """Languages with a word for each concept. A tenth of the words serve two concepts, and a half are cognates."""
    chance = random.Random(seed)

    def spell():
        return "".join(chance.choice("bdglmnprst") + chance.choice("aeiou") for _ in range(4))

    roots, words = [spell() for _ in range(concepts)], {}
    for language in sorted({language for name in dictionaries for language in name.split("-")}):
        lemmas = [root + chance.choice("aeo") if chance.random() < 0.5 else spell() for root in roots]
        lemmas = [chance.choice(lemmas) if chance.random() < 0.1 else lemma for lemma in lemmas]
        words[language] = [oi.Word(lemma, "noun", language) for lemma in lemmas]
    pairs = [
        pair
        for first, second in (name.split("-") for name in dictionaries)
        for pair in zip(words[first], words[second], strict=True)
        if chance.random() < 0.85
    ]
    return oi.graph_of(pairs), words


@pytest.fixture(scope="session")
def invent():
    return made_up
