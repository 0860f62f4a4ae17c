"""Where the SPARQL files are."""

from pathlib import Path

from ontolex_infer.errors import InputError
from ontolex_infer.files import StrPath, reading

_PACKAGE = Path(__file__).parent
# A wheel holds `queries/` inside the package, and a checkout beside it.
QUERIES = _PACKAGE / "queries" if (_PACKAGE / "queries").is_dir() else _PACKAGE.parent / "queries"


def read_query(path: StrPath) -> str:
    try:
        with reading(path) as file:
            return file.read().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(path, "a SPARQL query must be in UTF-8. Save it again as that.") from error


def queries_in(folder: str) -> dict[str, str]:
    """The queries of `queries/read` or `queries/stored`, by name."""
    return {path.stem: read_query(path) for path in sorted((QUERIES / folder).glob("*.rq"))}
