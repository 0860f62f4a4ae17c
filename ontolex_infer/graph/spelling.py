"""How lemmas are cleaned, and folded for comparison."""

import polars as pl
from anyascii import anyascii


def clean(lemma: pl.Expr) -> pl.Expr:
    """Trimmed and in NFC. A tab or a line break inside becomes a space, and other control characters go."""
    spaced = lemma.str.replace_all(r"\s*[\t\n\r\x0B\x0C\x{85}\x{2028}\x{2029}]\s*", " ")
    return spaced.str.replace_all(r"[\p{Cc}\x{FEFF}\x{FFFE}\x{FFFF}]", "").str.strip_chars().str.normalize("NFC")


def clean_all(lemmas: pl.Series) -> pl.Series:
    """Like `clean`, but it passes over the many lemmas that cannot need it."""
    doubtful = lemmas.str.contains(r"[^ -~\xA1-\x{2FF}]|^ | $").arg_true()
    return lemmas.clone().scatter(doubtful, pl.select(clean(pl.lit(lemmas.gather(doubtful)))).to_series())


def clean_text(lemma: str) -> str:
    return str(pl.select(clean(pl.lit(lemma))).item())


def fold(lemma: str) -> str:
    """In lower-case ASCII, so that spellings compare across accents and scripts.

    >>> fold("Canción"), fold("Москва")
    ('cancion', 'moskva')
    """
    return anyascii(lemma).lower()


def fold_all(lemmas: pl.Series) -> pl.Series:
    accented = lemmas.str.contains(r"[^\x00-\x7F]").arg_true()
    folded = pl.Series([fold(lemma) for lemma in lemmas.gather(accented).to_list()], dtype=pl.String)
    return lemmas.str.to_lowercase().scatter(accented, folded)
