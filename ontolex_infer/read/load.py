"""Reading inputs into a translation graph."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from ontolex_infer.graph.graph import WORD_DETAILS, WORD_KEY, TranslationGraph, distinct_edges
from ontolex_infer.graph.languages import language_tag
from ontolex_infer.graph.spelling import clean, fold_all


def load(inputs: Any, **reading: Any) -> TranslationGraph:
    """Read four-cell word lists named xx-yy.tsv, or folders of them."""
    paths = [Path(path) for path in ([inputs] if isinstance(inputs, str | Path) else inputs)]
    sides: list[list[pl.DataFrame]] = [[], []]
    for file in (file for path in paths for file in (sorted(path.iterdir()) if path.is_dir() else [path])):
        rows = pl.read_csv(file, separator="\t", has_header=False, quote_char=None, infer_schema=False).fill_null("")
        for side, language in enumerate(file.name.split(".")[0].split("-")[-2:]):
            tag = pl.lit(language_tag(language))
            sides[side].append(rows.select(language=tag, lemma=clean(pl.nth(2 * side)), pos=pl.nth(2 * side + 1)))
    left, right = (pl.concat(side) for side in sides)
    words = pl.concat([left, right]).unique().sort(WORD_KEY)
    words = words.with_columns(folded=fold_all(words["lemma"]), **dict.fromkeys(WORD_DETAILS, pl.lit(None, pl.String)))
    graph = TranslationGraph(words, np.empty((0, 2), np.int32))
    return TranslationGraph(words, distinct_edges(np.column_stack([graph.ids_of(left), graph.ids_of(right)])))
