"""From the store's terms to rdflib's."""

from collections.abc import Iterable
from functools import lru_cache

import rdflib
from pyoxigraph import BlankNode, Literal, NamedNode, Quad, Triple

from ontolex_infer.write.vocabulary import PREFIXES

_PLAIN = NamedNode("http://www.w3.org/2001/XMLSchema#string")


@lru_cache(4096)
def to_term(term: object) -> rdflib.term.Identifier:
    if isinstance(term, NamedNode):
        return rdflib.URIRef(term.value)
    if isinstance(term, BlankNode):
        return rdflib.BNode(term.value)
    if not isinstance(term, Literal):
        return rdflib.Literal(str(term))  # rdflib has no triple terms.
    datatype = None if term.language or term.datatype == _PLAIN else term.datatype.value
    return rdflib.Literal(term.value, lang=term.language, datatype=datatype)


def to_graph(statements: Iterable[Quad | Triple]) -> rdflib.Graph:
    graph = rdflib.Graph()
    for name, iri in PREFIXES.items():
        graph.bind(name, iri, replace=True)
    for statement in statements:
        graph.add((to_term(statement.subject), to_term(statement.predicate), to_term(statement.object)))
    return graph
