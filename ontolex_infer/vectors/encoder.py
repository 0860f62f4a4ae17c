"""Vectors for the words of any language, from a pretrained sentence-transformers model."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import polars as pl

from ontolex_infer import cache, progress
from ontolex_infer.errors import Error, needs_extra
from ontolex_infer.vectors.neighbours import Matrix, unit

RECOMMENDED = "sentence-transformers/LaBSE"
BATCH = 128
SAVED_EVERY = 2048  # An interruption loses at most this many words.

_one_at_a_time = Lock()  # So that threads neither load a model twice nor encode a word twice.


def encode(lemmas: Iterable[str], encoder: str) -> Matrix:
    """A unit vector for each lemma, in order. `encoder` is a hub name or a folder.

    Each lemma is encoded once for each model, and then cached. The model is loaded only if there are new ones.
    """
    given = lemmas if isinstance(lemmas, pl.Series) else pl.Series(list(lemmas), dtype=pl.String)
    if given.is_empty():
        return encode(["a"], encoder)[:0]
    with _one_at_a_time:
        shelf = _Shelf(_identity(encoder))
        wanted = given.unique().sort()
        parts = list(shelf.holding(wanted))
        missing = wanted.filter(~wanted.is_in(pl.concat(parts)["lemma"].implode())) if parts else wanted
        for part in _encoded(missing.to_list(), encoder):
            shelf.add(part)
            parts.append(part)
    found = pl.concat(parts).unique("lemma", keep="first")
    rows = given.to_frame("lemma").join(found, on="lemma", how="left", maintain_order="left")
    return unit(rows["vector"].to_numpy().view(np.float16))


class _Shelf:
    """One model's vectors in the cache, in numbered parts.

    A part's lemmas are kept apart from its vectors, so that a small request reads little.
    """

    def __init__(self, identity: str) -> None:
        self.identity = identity
        self.parts: list[pl.Series] = []
        for number in count():
            if not (listed := cache.fetch(cache.key(identity, number))):
                break
            self.parts.append(listed["lemmas"].to_series())

    def holding(self, wanted: pl.Series) -> Iterator[pl.DataFrame]:
        for lemmas in self.parts:
            needed = lemmas.is_in(wanted.implode())
            if needed.any() and (kept := cache.fetch(cache.key(self.identity, lemmas.to_list()))):
                yield kept["vectors"].filter(needed)

    def add(self, part: pl.DataFrame) -> None:
        cache.keep(cache.key(self.identity, part["lemma"].to_list()), {"vectors": part})
        number = len(self.parts)
        while cache.fetch(cache.key(self.identity, number)):  # Another run may have added parts meanwhile.
            number += 1
        cache.keep(cache.key(self.identity, number), {"lemmas": part.select("lemma")})
        self.parts.append(part["lemma"])


def _encoded(lemmas: list[str], encoder: str) -> Iterator[pl.DataFrame]:
    """Tables of lemmas and their vectors, as the bits of half-precision numbers."""
    if not lemmas:
        return
    model = _load(encoder, _identity(encoder))
    tokens = getattr(model.tokenizer, "tokenize", list)
    lemmas = sorted(lemmas, key=lambda lemma: len(tokens(lemma)))  # Batches of one length need no padding.
    with progress.task(f"Encoding {len(lemmas):,} words on {model.device}", len(lemmas)) as advance:
        for start in range(0, len(lemmas), SAVED_EVERY):
            part, vectors = lemmas[start : start + SAVED_EVERY], []
            for batch in (part[at : at + BATCH] for at in range(0, len(part), BATCH)):
                vectors.append(
                    model.encode(batch, batch_size=BATCH, normalize_embeddings=True, show_progress_bar=False)
                )
                advance(len(batch))
            yield pl.DataFrame({"lemma": part, "vector": np.concatenate(vectors).astype(np.float16).view(np.uint16)})


def _identity(encoder: str) -> str:
    """A key that changes when the model does: from a folder's content, or a hub model's revision."""
    folder = Path(encoder)
    if folder.is_dir():
        if not any((folder / name).is_file() for name in ("modules.json", "config.json")):
            raise Error(f"the folder {encoder} holds no model. Name one that sentence-transformers saved.")
        files = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
        visible = [path for path in files if not any(part.startswith(".") for part in path.parts)]
        return cache.key("encoder", [(path, cache.checksum(folder / path)) for path in visible])
    if folder.is_absolute() or encoder.startswith((".", "~")):
        raise Error(f"there is no folder {encoder}. Give a model's folder, or a hub name such as {RECOMMENDED}.")
    if not _revision(encoder):
        _load(encoder, None)  # This downloads it.
    return cache.key("encoder", _revision(encoder) or encoder)


def _revision(name: str) -> str | None:
    """The commit of the hub model's copy on this computer, if there is one."""
    with needs_extra("encoder"):
        from huggingface_hub import try_to_load_from_cache
    try:
        path = try_to_load_from_cache(name if "/" in name else f"sentence-transformers/{name}", "config.json")
    except ValueError:
        return None
    return Path(path).parent.name if isinstance(path, str) else None


@lru_cache(maxsize=1)
def _load(encoder: str, identity: str | None) -> Any:
    """The model, on a GPU if there is one. `identity` keeps a changed folder from being served from memory."""
    with needs_extra("encoder"), progress.task(f"Loading {encoder}"):
        import torch
        from sentence_transformers import SentenceTransformer
        from transformers.utils.logging import disable_progress_bar

        disable_progress_bar()
        revision = None if Path(encoder).is_dir() else _revision(encoder)
        try:
            model = SentenceTransformer(encoder, revision=revision, trust_remote_code=False)
        except Exception as error:  # The hub, torch, safetensors and the tokenizers each raise their own.
            reason = str(error).strip().partition("\n")[0].rstrip(".")
            raise Error(
                f"cannot load the encoder {encoder} ({reason}). "
                f"Give a model's folder, or a hub name such as {RECOMMENDED}, and check the connection."
            ) from error
    # Where the processor has 16-bit arithmetic, it is several times faster, and moves a cosine by about 0.001.
    capabilities: dict[str, bool] = getattr(torch.cpu, "get_capabilities", dict)()
    if model.device.type == "cpu" and (capabilities.get("avx512_bf16") or capabilities.get("amx_bf16")):
        model.to(torch.bfloat16)
    return model
