"""Infer the missing translations in bilingual dictionaries, and write them as OntoLex-Lemon."""

import lazy_loader

# The names are listed in __init__.pyi, and imported on first use, so that `--help` does not wait for numpy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
