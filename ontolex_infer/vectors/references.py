"""The vectors that a projection starts from: a vector file's, or an encoder's, for one language's lemmas."""

from threading import Lock

import numpy as np
import polars as pl
from scipy import sparse

from ontolex_infer.errors import InputError
from ontolex_infer.files import StrPath
from ontolex_infer.vectors.files import Vectors, read_vectors
from ontolex_infer.vectors.neighbours import Matrix


class VectorFile:
    """A file that is read again only for words not yet asked for: leave-one-out asks for nearly the same each time."""

    def __init__(self, path: StrPath) -> None:
        self.path = path
        self._asked: set[str] = set()
        self._found: Vectors | None = None
        self._lock = Lock()

    def vectors_of(self, lemmas: pl.Series) -> Matrix:
        """A row for each lemma: its own vector, or else the sum of its words', each falling back to lower case.

        The row is zero if the file has none of the words.
        """
        whole = lemmas.to_frame("token").with_row_index("lemma")
        parts = whole.with_columns(pl.col("token").str.extract_all(r"\S+")).filter(pl.col("token").list.len() > 1)
        parts = parts.explode("token")
        tokens = pl.concat([whole["token"], parts["token"]])
        found = self._read({*tokens.to_list(), *tokens.str.to_lowercase().to_list()})

        def with_rows(table: pl.DataFrame) -> pl.DataFrame:
            rows = [found.rows.get(token, found.rows.get(token.lower())) for token in table["token"].to_list()]
            return table.with_columns(row=pl.Series(rows, dtype=pl.Int32)).drop_nulls("row")

        whole = with_rows(whole)
        terms = pl.concat([whole, with_rows(parts.join(whole, on="lemma", how="anti", maintain_order="left"))])
        if terms.is_empty():
            problem = f'it has none of the dictionaries\' words, such as "{lemmas[len(lemmas) // 2]}".'
            raise InputError(self.path, f"{problem} Check the language given for it.")
        cells = terms["lemma"].to_numpy(), terms["row"].to_numpy()
        sums = sparse.csr_array((np.ones(len(terms), np.float32), cells), shape=(len(lemmas), len(found)))
        return np.asarray(sums @ found.matrix)

    def _read(self, tokens: set[str]) -> Vectors:
        with self._lock:
            if self._found is None or not tokens <= self._asked:
                self._found = read_vectors(self.path, wanted=self._asked | tokens)
                self._asked |= tokens
            return self._found
