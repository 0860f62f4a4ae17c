"""A store that holds all the inputs' statements."""

from collections.abc import Iterator
from typing import Any

from pyoxigraph import DefaultGraph, Quad, Store

from ontolex_infer import progress
from ontolex_infer.read.sources import Inputs
from ontolex_infer.tasks.convert import statements_in


def store_of(inputs: Inputs, **reading: Any) -> Store:
    store = Store()
    with progress.task("Loading the store"):
        store.bulk_extend(_also_in_default_graph(statements_in(inputs, **reading)))
    return store


def _also_in_default_graph(quads: Iterator[Quad]) -> Iterator[Quad]:
    """A query sees named graphs only if it asks for them, and their union would repeat rows."""
    for quad in quads:
        yield quad
        if type(quad.graph_name) is not DefaultGraph:
            yield Quad(quad.subject, quad.predicate, quad.object)
