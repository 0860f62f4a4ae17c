"""Candidates for a language pair, and the evidence for each. No feature names a language or a word."""

from collections.abc import Iterator
from functools import lru_cache, cached_property
from typing import NamedTuple
import numpy as np
import polars as pl
from numpy.typing import NDArray
from rapidfuzz import distance, process

from ontolex_infer.graph.graph import Ids, TranslationGraph
from ontolex_infer.infer.classifier import Floats, Rivals
from ontolex_infer.infer.learned.parts_of_speech import KINDS, PartsOfSpeech, join_twins
from ontolex_infer.infer.learned.spelling import Spellings, alphabetical_neighbours
from ontolex_infer.infer.learned.walks import Route, Walker, Walks

LEAST_LIKENESS = 0.66
SIDES = ("source", "target")


class Evidence(NamedTuple):
    sources: Ids
    targets: Ids
    features: dict[str, Floats]


def pair_keys(sources, targets):
    return sources.astype(np.int64) << 32 | targets


def distinct(keys):
    keys = np.sort(keys)
    return keys[np.diff(keys, prepend=-1) != 0]


def unpack(keys):
    return (keys >> 32).astype(np.int32), (keys & 0xFFFFFFFF).astype(np.int32)


class Survey:
    def __init__(self, graph: TranslationGraph) -> None:
        self.pos = PartsOfSpeech(graph)
        self.graph = join_twins(graph, self.pos)
        self.walker = Walker(self.graph)
        self.spellings = lru_cache(maxsize=32)(self._spellings)

    def _spellings(self, language):
        span = self.graph.spans[language]
        return Spellings(self.graph.words["folded"][span], span.start)

    def tally(self, starts, route):
        parts = []
        codes = self.graph.language_codes
        for walks in self.walker.walk(starts, route):
            keys = pair_keys(walks.start, walks.end)
            order = np.flatnonzero(self.pos.agree(walks.start, walks.end))
            order = order[np.argsort(keys[order], kind="stable")]
            walks, keys = walks.take(order), keys[order]
            opens = np.diff(keys, prepend=-1) != 0
            at = np.flatnonzero(opens)
            group = np.cumsum(opens) - 1
            fw, bw = 1 / walks.forward, 1 / walks.backward
            both = np.sqrt(fw * bw)
            def nd(v):
                return np.bincount(distinct(group << 32 | v) >> 32).astype(np.float32)
            parts.append(dict(key=keys[at], count=np.diff(at, append=len(keys)).astype(np.float32),
                source=np.add.reduceat(fw, at), target=np.add.reduceat(bw, at), both=np.add.reduceat(both, at),
                best=np.maximum.reduceat(both, at), source_words=nd(walks.first), target_words=nd(walks.last),
                source_languages=nd(codes[walks.first]), target_languages=nd(codes[walks.last])))
        out = {k: np.concatenate([p[k] for p in parts]) for k in parts[0]}
        keep = np.maximum(out["source"], out["target"]) > 0.021
        return {k: v[keep] for k, v in out.items()}

    def evidence(self, source, target):
        g = self.graph
        span = g.spans[source]
        starts = np.arange(span.start, span.stop, dtype=np.int32)
        routes = self.walker.routes(source, target)
        short, long = (self.tally(starts, r) for r in routes)
        A, B = self.spellings(source), self.spellings(target)
        a, b = alphabetical_neighbours(A, B, self.pos.classes)
        d, c = alphabetical_neighbours(B, A, self.pos.classes)
        alike = distinct(np.concatenate([pair_keys(a, b), pair_keys(c, d)]))
        a, b = unpack(alike)
        def sim(a, b, scorer=distance.Indel.normalized_similarity):
            return process.cpdist(A.softened(a), B.softened(b), scorer=scorer, dtype=np.float32)
        alike = alike[(sim(a, b) >= LEAST_LIKENESS) & (A.lengths(a) > 0)]
        known = pair_keys(*g.edges_between(source, target).T)
        keys = distinct(np.concatenate([short["key"], long["key"], alike, known]))
        s, t = unpack(keys)
        f = {}
        def spread(k, v):
            out = np.zeros(len(keys), np.float32)
            out[np.searchsorted(keys, k)] = v
            return out
        def spread_all(w):
            at = np.searchsorted(keys, w["key"])
            res = {}
            for k, v in w.items():
                if k != "key":
                    res[k] = np.zeros(len(keys), np.float32)
                    res[k][at] = v
            return res
        short, long = spread_all(short), spread_all(long)
        L = np.log1p
        f["known"] = spread(known, 1)
        f["length"] = np.full(len(s), len(routes[0].through) > 1, np.float32)
        rivals = {"source": Rivals(s), "target": Rivals(t)}
        for n, w in (("short", short), ("long", long)):
            f[f"{n} any"] = (w["count"] > 0).astype(np.float32)
            f[f"{n} count"] = L(w["count"])
            f[f"{n} both"] = L(10 * w["both"])
            f[f"{n} best"] = w["best"]
            for side, r in rivals.items():
                f[f"{side} {n} walk"] = L(10 * w[side])
                f[f"{side} {n} total"] = L(r.total(w[side]))
                f[f"{side} {n} share"] = r.share(w[side])
                f[f"{side} {n} ratio"] = r.ratio(w["both"])
                f[f"{side} {n} countratio"] = r.ratio(w["count"])
                f[f"{side} {n} other"] = L(10 * r.best_other(w["both"]))
        f["short languages"] = L(short["source_languages"])
        like = f["likeness"] = sim(s, t)
        lem = g.words["lemma"]
        ls, lt = lem.gather(s).to_list(), lem.gather(t).to_list()
        f["edit"] = process.cpdist(ls, lt, scorer=distance.Levenshtein.normalized_similarity, dtype=np.float32)
        f["same"] = (f["edit"] == 1).astype(np.float32)
        f["prefix"] = sim(s, t, distance.Prefix.normalized_similarity)
        f["postfix"] = sim(s, t, distance.Postfix.normalized_similarity)
        f["jaro"] = sim(s, t, distance.Jaro.normalized_similarity)
        linked = ((short["count"] + long["count"]) > 0).astype(np.float32)
        tables = {}
        for side, ids, lang, other, sp in (("source", s, source, target, A), ("target", t, target, source, B)):
            r = rivals[side]
            u = distinct(ids).astype(np.int32)
            place = np.zeros(g.spans[lang].stop, np.intp); place[u] = np.arange(len(u)); at = place[ids]
            table = self.walker.translations_by_language(u)
            kn = table[g.languages.index(other)].copy()
            table[[g.languages.index(other), g.languages.index(lang)]] = 0
            tables[side] = table, at
            deg, nl = table.sum(0), (table > 0).sum(0, dtype=np.float32)
            f[f"{side} known"] = L(kn)[at]
            f[f"{side} degree"] = L(deg)[at]
            f[f"{side} languages"] = L(nl)[at]
            f[f"{side} pivotlanguages"] = L((table[routes[0].through[0 if side == "source" else -1]] > 0).sum(0, dtype=np.float32))[at]
            f[f"{side} letters"] = L(sp.lengths(u).astype(np.float32))[at]
            l = lem.gather(u)
            f[f"{side} spaces"] = L(l.str.count_matches(" ", literal=True).to_numpy().astype(np.float32))[at]
            f[f"{side} capital"] = l.str.contains(r"^\p{Lu}").to_numpy().astype(np.float32)[at]
            f[f"{side} rivals"] = L(r.total(linked))
            f[f"{side} likeness other"] = r.best_other(like)
            f[f"{side} likeness linked"] = r.best_other(like * linked)
            f[f"{side} edit other"] = r.best_other(f["edit"])
            f[f"{side} long words"] = long[f"{side}_words"] / np.maximum(deg + kn, 1)[at]
            f[f"{side} long languages"] = long[f"{side}_languages"] / np.maximum(nl + (kn > 0), 1)[at]
            f[f"{side} short words"] = short[f"{side}_words"] / np.maximum(deg, 1)[at]
            f[f"{side} untagged"] = (self.pos.kinds[ids] == 0).astype(np.float32)
        common, ds, dt = (np.zeros(len(s), np.float32) for _ in range(3))
        (ta, aa), (tb, ab) = tables.values()
        for p in np.flatnonzero(ta.any(1) & tb.any(1)):
            x, y = ta[p][aa], tb[p][ab]
            both = (x * y) > 0
            common += both; ds += x * both; dt += y * both
        f["common"] = L(common)
        f["agreeing"] = np.minimum(short["source_languages"] / np.maximum(common, 1), 1)
        f["dice"] = np.minimum(2 * short["count"] / np.maximum(ds + dt, 1), 1)
        f["source overlap"] = np.minimum(short["count"] / np.maximum(ds, 1), 1)
        f["target overlap"] = np.minimum(short["count"] / np.maximum(dt, 1), 1)
        kind = np.maximum(self.pos.kinds[s], self.pos.kinds[t])
        for k in range(2, len(KINDS) + 1):
            f[f"kind {k}"] = (kind == k).astype(np.float32)
        return Evidence(s, t, f)
