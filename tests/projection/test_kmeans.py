import numpy as np
import pytest
from sklearn.cluster import KMeans

from ontolex_infer.vectors.kmeans import kmeans, lloyd, spread_out


def senses(problems, size, k, noise):
    """Points around k meanings, as a word's translations lie."""
    random = np.random.default_rng(size)
    meanings = random.standard_normal((problems, k, 8))
    return (meanings[:, np.arange(size) % k] + noise * random.standard_normal((problems, size, 8))).astype(np.float32)


@pytest.mark.parametrize(("size", "k"), [(1, 1), (5, 1), (4, 4), (7, 2), (30, 4)])
def test_from_the_same_start_it_is_scikit_learns_kmeans(size, k):
    points = senses(20, size, k, noise=2)
    starts = spread_out(points, k, 0)
    ours = lloyd(points, starts)
    for problem, start in enumerate(starts):
        reference = KMeans(k, init=start, n_init=1, tol=0).fit(points[problem])
        assert np.array_equal(ours.labels[problem], reference.labels_)
        assert np.allclose(ours.centres[problem], reference.cluster_centers_, atol=1e-5)
        assert ours.inertia[problem] == pytest.approx(reference.inertia_, rel=1e-4, abs=1e-5)


def test_its_own_starts_are_nearly_as_good_as_ten_of_scikit_learns():
    points = senses(40, 10, 3, noise=0.7)
    reference = sum(KMeans(3, n_init=10, random_state=0).fit(problem).inertia_ for problem in points)
    assert kmeans(points, 3).inertia.sum() < 1.03 * reference


def test_a_problem_does_not_depend_on_its_batch():
    points = senses(30, 9, 3, noise=2)
    alone = [kmeans(problem[None], 3).labels[0] for problem in points]
    assert np.array_equal(kmeans(points, 3).labels, alone)


def test_equal_points_leave_a_centre_empty():
    clusters = kmeans(np.ones((1, 3, 2), np.float32), 2)
    assert clusters.labels.tolist() == [[0, 0, 0]]
    assert np.array_equal(clusters.centres, np.ones((1, 2, 2)))
