"""Review decisions, applied to the statements that are to be published."""

from dataclasses import replace

import numpy as np
import polars as pl

from ontolex_infer import progress
from ontolex_infer.errors import Error
from ontolex_infer.files import StrPath
from ontolex_infer.graph.graph import WORD_KEY, TranslationGraph, row_keys
from ontolex_infer.graph.languages import standard_language
from ontolex_infer.graph.parts_of_speech import standard_pos
from ontolex_infer.graph.records import SIDES, map_distinct
from ontolex_infer.graph.spelling import clean_all
from ontolex_infer.publishing.statements import is_minted, pairs, subject, table_of, value, written_forms
from ontolex_infer.review.verdicts import places_of, with_verdicts
from ontolex_infer.write.dictionary import REVIEWED, Dictionary, Part, Run
from ontolex_infer.write.rdf import quads_of


def with_decisions(
    table: pl.DataFrame, graph: TranslationGraph, decisions: StrPath, base: str
) -> tuple[pl.DataFrame, TranslationGraph]:
    """Rejected translations go, and accepted ones stand as reviewed in place of the scored ones.

    Decisions on language pairs that the inputs lack are passed over.
    """
    reviewed, verdicts = with_verdicts(graph, decisions)
    before = graph.with_words(reviewed.words)
    known, scored = before.edges, before.scored.select(SIDES).to_numpy().reshape(-1, 2)
    present = before.count_by_languages(np.concatenate([known, scored]))
    decided = verdicts.links_in(reviewed)
    decided = decided.with_columns(
        reviewed.words["language"].gather(decided[side]).alias(f"{side}_language") for side in SIDES
    )
    languages = decided.select("source_language", "target_language").rows()
    decided = decided.filter(pl.Series([tuple(sorted(pair)) in present for pair in languages], dtype=pl.Boolean))
    decided = decided.with_columns(key=row_keys(decided.select(SIDES).to_numpy()))
    stands = pl.col("accepted") & pl.col("key").is_in(pl.Series(row_keys(known)).implode())
    changed = decided.filter(~stands)

    nodes = _translations(table, reviewed).join(changed, on="key", how="semi")
    _refuse_what_stays(changed, nodes, pl.Series(row_keys(np.concatenate([known, scored]))), reviewed)
    table = _without(table, nodes["node"], base)

    accepted = changed.filter("accepted").sort(SIDES).with_columns(score=pl.lit(None, pl.Float64))
    groups = accepted.partition_by("source_language", "target_language", as_dict=True)
    parts = [
        Part(source, target, REVIEWED, links.select(*SIDES, "score")) for (source, target), links in groups.items()
    ]
    if parts:
        words = _with_iris_moved(reviewed.words, table)
        dictionary = Dictionary(words, list(groups), parts, Run(reviewed.sources, {"method": REVIEWED}, base))
        terms = table.schema["subject"]
        assert isinstance(terms, pl.Categorical)
        table = pl.concat([table, table_of(quads_of(dictionary), terms)])
    rejected = progress.counted(nodes.join(accepted, on="key", how="anti")["key"].n_unique(), "rejected translation")
    progress.log.info("Left out %s, and marked %s as reviewed.", rejected, f"{len(accepted):,}")
    shown = reviewed.edges[np.isin(row_keys(reviewed.edges), np.append(row_keys(known), accepted["key"]))]
    return table, replace(reviewed, edges=shown)


def _translations(table: pl.DataFrame, graph: TranslationGraph) -> pl.DataFrame:
    """Each translation `node`, with the `key` of its two words."""
    words = written_forms(table).join(pairs(table, "lexinfo:partOfSpeech", "entry", "pos"), on="entry", how="left")
    words = words.with_columns(
        lemma=clean_all(words["lemma"]),
        language=map_distinct(words["language"], standard_language),
        pos=map_distinct(words["pos"].cast(pl.String).str.strip_chars("<>"), standard_pos).fill_null(""),
    )
    places = places_of(words.select(WORD_KEY), graph)
    entries = places.select("id", entry=words["entry"].gather(places["row"]))
    senses = [pairs(table, "ontolex:isSenseOf", "sense", "entry"), pairs(table, "ontolex:sense", "entry", "sense")]
    ids = pl.concat(senses, how="diagonal").join(entries, on="entry")
    sources, targets = (
        pairs(table, f"vartrans:{side}", "node", "sense").join(ids, on="sense").select("node", **{side: "id"})
        for side in SIDES
    )
    links = sources.join(targets, on="node")
    return links.select("node", key=row_keys(links.select(SIDES).to_numpy().reshape(-1, 2)))


def _refuse_what_stays(changed: pl.DataFrame, nodes: pl.DataFrame, stated: pl.Series, graph: TranslationGraph) -> None:
    left = changed.filter(~pl.col("accepted"), pl.col("key").is_in(stated.implode())).join(nodes, on="key", how="anti")
    if len(left):
        words = " – ".join(graph.word(left[side][0]).lemma for side in SIDES)
        raise Error(
            f"the rejected pair {words} is stated in a dialect that it cannot be taken out of. "
            "Write that input as .ttl with `convert`, and publish the result."
        )


def _without(table: pl.DataFrame, gone: pl.Series, base: str) -> pl.DataFrame:
    """Without these nodes, and then without the minted senses, entries and forms that only they led to."""
    for _ in ("translations", "senses", "entries", "forms"):
        led_to = table.filter(subject.is_in(gone.implode())).select("value").unique().filter(is_minted(value, [base]))
        table = table.filter(~subject.is_in(gone.implode()), ~value.is_in(gone.implode()))
        gone = led_to.join(table, on="value", how="anti")["value"]
    return table


def _with_iris_moved(words: pl.DataFrame, table: pl.DataFrame) -> pl.DataFrame:
    """The graph has the entries' IRIs as they were read. Those that have moved or gone are minted again."""
    described = table["subject"].unique().cast(pl.String).implode()
    stays = pl.format("<{}>", "entry").is_in(described)
    return words.with_columns(pl.when(stays).then(name) for name in ("entry", "form"))
