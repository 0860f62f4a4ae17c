"""Refusing queries that would change the store or call other servers.

SERVICE has too many spellings to find with a pattern, such as `service:q` and `SERVICESILENT<...>`, and the word is
harmless in a string or a name. So the store's own parser is asked: with the word misspelt throughout, a query parses
only if it was nowhere a keyword.
"""

import re
import secrets

from pyoxigraph import Store

from ontolex_infer.errors import Error

READ_ONLY = "This endpoint is read-only. It takes SELECT, ASK, CONSTRUCT and DESCRIBE queries."
_ESCAPED_LETTER = re.compile(r"\\\\|\\(?:u00|U000000)([46][1-9A-Fa-f]|[57][0-9Aa])")
_SERVICE = re.compile("(?<=ser)(?=vice)", re.IGNORECASE)
_UPDATE = re.compile(r"(?:^|[\s>])(?:INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|COPY|MOVE|ADD)\b", re.IGNORECASE)
_FORM = re.compile(r"\b(?:SELECT|ASK|CONSTRUCT|DESCRIBE)\b", re.IGNORECASE)


class Refused(Error):
    """A query that gets no answer, with the HTTP status that says why."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(status, reason)
        self.status, self.reason = status, reason

    def __str__(self) -> str:
        return self.reason


def refuse_service(query: str, prefixes: dict[str, str]) -> None:
    plain = _ESCAPED_LETTER.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else escape[0], query)
    misspelt, count = _SERVICE.subn(f"x{secrets.token_hex(8)}", plain)  # Random, so no name in the query matches it.
    if not count:
        return
    try:
        Store().query(misspelt + "\n", prefixes=prefixes)
        return
    except SyntaxError as error:
        failure = error
    try:
        Store().query(plain + "\n!", prefixes=prefixes)  # This can never parse, so it never runs.
    except SyntaxError as error:
        if not _line(failure) < _line(error) == plain.count("\n") + 2:
            raise invalid(query, error) from error
    raise Refused(403, "SERVICE is refused: this endpoint does not call other servers.")


def invalid(query: str, error: SyntaxError) -> Refused:
    if _UPDATE.search(query) and not _FORM.search(query):
        return Refused(403, READ_ONLY)
    problem = " ".join(str(error).split())
    return Refused(400, f"This is not a valid SPARQL query: {problem[:200]}{'...' * (len(problem) > 200)}")


def _line(error: SyntaxError) -> int:
    place = re.search(r"at (\d+):\d+", str(error))
    return int(place[1]) if place else 0
