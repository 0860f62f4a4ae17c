"""Translation equivalents from word vectors, where no dictionary connects a headword."""

from ontolex_infer.infer.nearest.method import Nearest

__all__ = ["Nearest"]
