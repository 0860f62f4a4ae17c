import tracemalloc
from unittest.mock import patch

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ontolex_infer.vectors import neighbours
from ontolex_infer.vectors.neighbours import nearest, nearest_by_csls, unit


@given(st.integers(0, 20), st.integers(0, 300), st.sampled_from([1, 2, 5, 100]), st.integers(0, 99))
def test_tiles_give_what_a_full_sort_gives(query_count, key_count, k, seed):
    # Small whole numbers: the products are exact, and full of ties.
    random = np.random.default_rng(seed)
    queries, keys = (random.integers(-2, 3, (count, 4)).astype(np.float32) for count in (query_count, key_count))
    with patch.multiple(neighbours, QUERIES_AT_ONCE=7, KEYS_AT_ONCE=90):
        rows, scores = nearest(queries, keys, k)
    products = queries @ keys.T
    assert np.array_equal(rows, np.argsort(-products, axis=1, kind="stable")[:, :k])
    assert np.array_equal(scores, np.take_along_axis(products, rows, axis=1))


def test_csls_follows_its_formula():
    random = np.random.default_rng(0)
    queries, keys = unit(random.standard_normal((40, 6))), unit(random.standard_normal((70, 6)))
    cosines = queries @ keys.T
    csls = 2 * cosines - np.sort(cosines, 1)[:, -10:].mean(1)[:, None] - np.sort(cosines, 0)[-10:].mean(0)
    rows, scores = nearest_by_csls(queries, keys, 3)
    assert np.array_equal(rows, np.argsort(-csls, axis=1)[:, :3])
    assert np.allclose(scores, np.take_along_axis(csls, rows, axis=1), atol=1e-5)


def test_memory_is_far_below_the_table_of_all_products():
    vectors = unit(np.random.default_rng(0).standard_normal((100_000, 4)))
    tracemalloc.start()
    rows = nearest(vectors[:1000], vectors, 5).rows
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert rows[:, 0].tolist() == list(range(1000))
    assert peak < 1000 * 100_000 * 4 / 10


def test_a_zero_vector_stays_zero():
    assert np.allclose(unit([[0, 0], [3, 4]]), [[0, 0], [0.6, 0.8]])
