"""MUSE (Conneau et al. 2018): Procrustes, refined on mutual CSLS neighbours."""

from ontolex_infer import progress
from ontolex_infer.vectors.alignment.adversarial import adversarial_maps
from ontolex_infer.vectors.alignment.geometry import FREQUENT, Maps, Pairs, mean_cosine, mutual_pairs, procrustes
from ontolex_infer.vectors.neighbours import Matrix

REFINEMENTS = 5
CRITERION_WORDS = 10_000


def supervised(source: Matrix, target: Matrix, pairs: Pairs) -> Maps:
    return _refined(source, target, procrustes(source, target, pairs))


def unsupervised(source: Matrix, target: Matrix) -> Maps:
    return _refined(source, target, adversarial_maps(source, target))


def _refined(source: Matrix, target: Matrix, start: Maps) -> Maps:
    """The best of the start and its refinements, by the paper's criterion."""
    source, target, tried = source[:FREQUENT], target[:FREQUENT], [start]
    with progress.task("Refining", REFINEMENTS) as advance:
        for _ in range(REFINEMENTS):
            tried.append(procrustes(source, target, mutual_pairs(*tried[-1](source, target))))
            advance(1)
        return max(tried, key=lambda maps: mean_cosine(*maps(source[:CRITERION_WORDS], target)))
