"""Choosing a media type by the Accept header."""

from collections.abc import Sequence

HTML, TURTLE, N_TRIPLES = "text/html", "text/turtle", "application/n-triples"
GRAPH_TYPES = (TURTLE, N_TRIPLES, "application/ld+json", "application/rdf+xml")
TABLE_TYPES = (
    "application/sparql-results+json",
    "application/sparql-results+xml",
    "text/csv",
    "text/tab-separated-values",
)
_ALSO_KNOWN_AS = {
    "application/json": (TABLE_TYPES[0], "application/ld+json"),
    "application/xml": (TABLE_TYPES[1], "application/rdf+xml"),
    "application/x-turtle": (TURTLE,),
    "application/turtle": (TURTLE,),
    "text/n3": (TURTLE,),
    "text/plain": (N_TRIPLES,),
}


def best_type(accept: str | None, offered: Sequence[str]) -> str | None:
    """The offered type that the client likes best; of equals, one that it names, and then the first.

    >>> best_type("text/*;q=0.5, text/html;q=0, */*;q=0.1", [HTML, N_TRIPLES, TURTLE])
    'text/turtle'
    """
    ranges = dict(_range(part) for part in (accept or "*/*").lower().split(","))

    def liking(offer: str) -> tuple[float, int]:
        aliases = [alias for alias, meant in _ALSO_KNOWN_AS.items() if offer in meant]
        names = [offer, *aliases, offer.partition("/")[0] + "/*", "*/*"]
        return next(
            ((ranges[name], name.count("*") * -2 - (name != offer)) for name in names if name in ranges), (0, 0)
        )

    best = max(offered, key=liking)
    return best if liking(best)[0] > 0 else None


def _range(part: str) -> tuple[str, float]:
    name, *parameters = (piece.strip() for piece in part.split(";"))
    try:
        return name, next((float(each[2:]) for each in parameters if each.startswith("q=")), 1)
    except ValueError:
        return name, 0
