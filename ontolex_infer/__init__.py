"""Infer the missing translations in bilingual dictionaries, and write them as OntoLex-Lemon."""

from importlib import import_module
from typing import Any

from ontolex_infer.version import __version__

# Imported on first use, so that `--help` does not wait for numpy.
_HOMES = {
    "Error": "errors",
    "Word": "graph.graph",
    "TranslationGraph": "graph.graph",
    "graph_of": "graph.build",
    "load": "read.load",
    "enrich": "tasks.enrich",
    "lookup": "tasks.lookup",
    "inspect": "tasks.inspect",
    "convert": "tasks.convert",
    "evaluate": "tasks.evaluate",
    "query": "sparql.queries",
    "Dictionary": "write.dictionary",
    "Translation": "write.dictionary",
    "Report": "evaluation.report",
    "embed": "tasks.embed",
    "cognates": "tasks.embed",
    "Space": "vectors.space",
    "open_space": "vectors.space_files",
    "write_space": "vectors.space_files",
    "align": "vectors.alignment.align",
    "compare_alignments": "evaluation.alignments",
    "audit": "evaluation.audit",
    "read_vectors": "vectors.files",
}

__all__ = ["__version__", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
