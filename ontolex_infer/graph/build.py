"""From the inputs' records to the numbered graph."""

from collections.abc import Iterable
from dataclasses import replace

import polars as pl

from ontolex_infer.graph.graph import SCORED, WORD_DETAILS, WORD_KEY, TranslationGraph, Word, distinct_edges
from ontolex_infer.graph.records import SIDES, Records, from_rows, tidy, with_all
from ontolex_infer.graph.spelling import fold_all

MOST_NOTES = 12  # Glosses, or examples, kept for one word.


def graph_of(pairs: Iterable[tuple[Word, Word]]) -> TranslationGraph:
    """The graph of these translations.

    >>> graph_of([(Word("bank", "noun", "en"), Word("banco", "noun", "es"))])
    <TranslationGraph: 1 translations in 2 languages>
    """
    names = [f"{side}{suffix}" for side in SIDES for suffix in ("", "_pos", "_language")]
    rows = pl.DataFrame([(*source, *target) for source, target in pairs], dict.fromkeys(names, pl.String), orient="row")
    return build_graph(tidy(from_rows(rows)))


def build_graph(records: Records, *, trust_scored: bool = False) -> TranslationGraph:
    """Merge tidy records. A link with a score is not evidence, unless it is trusted."""
    records = _join_words_without_pos(records)
    stated = records.words.with_row_index("row")
    used = pl.repeat(False, len(stated), eager=True).scatter(pl.concat(records.links[side] for side in SIDES), True)
    stated = stated.filter(used)
    stated = stated.with_columns(key=stated.select(WORD_KEY).hash_rows())
    stated = stated.with_columns(first=pl.col("row").first().over("key"))
    words = stated.select("row", *WORD_KEY).filter(stated["row"] == stated["first"])
    # One key sorts faster than three. A clean lemma has no character below the space.
    words = words.sort(pl.concat_str(WORD_KEY, separator="\0"))

    ids = pl.zeros(len(used), pl.Int32, eager=True).scatter(words["row"], pl.int_range(len(words), eager=True))
    stated = stated.with_columns(id=ids.gather(stated["first"]))
    ids.scatter(stated["row"], stated["id"])
    links = records.links.with_columns(ids.gather(records.links[side]).alias(side) for side in SIDES)

    unscored = pl.lit(True) if trust_scored or "score" not in links.columns else pl.col("score").is_null()
    stated_edges = links.filter(unscored).select(SIDES).to_numpy().reshape(-1, 2)
    edges = distinct_edges(stated_edges)
    words = words.select(*WORD_KEY, folded=fold_all(words["lemma"]), **_details(stated, len(words)))
    known = pl.DataFrame(edges, list(SIDES), orient="row")
    graph = TranslationGraph(
        with_all(words, WORD_DETAILS).select(*WORD_KEY, "folded", *WORD_DETAILS).rechunk(),
        edges,
        _best_scores(links.filter(~unscored), known),
        skipped=dict(records.skipped),
    )
    backwards = graph.count_by_languages(stated_edges[stated_edges[:, 0] > stated_edges[:, 1]])
    return replace(
        graph, backwards=frozenset(pair for pair, count in backwards.items() if 2 * count > graph.dictionaries[pair])
    )


def _join_words_without_pos(records: Records) -> Records:
    """Move the links of a word without a part of speech to the same lemma with one.

    Where the lemma has several, the link takes those that its other end has too, or failing that, all.
    """
    if not (records.words["pos"] == "").any():
        return records
    words = records.words.with_row_index("row")
    linked = words.filter(pl.col("row").is_in(pl.concat(records.links[side] for side in SIDES).implode()))
    tagged = linked.filter(pl.col("pos") != "").select(WORD_KEY).unique()
    joined = linked.filter(pl.col("pos") == "").drop("pos").join(tagged, on=["language", "lemma"])
    if joined.is_empty():
        return records
    # Such a word keeps its glosses. Its IRIs go: the entry would otherwise be given a part of speech, or two.
    joined = joined.drop("entry", "form", strict=False).with_row_index("choice", offset=len(words))
    all_words = pl.concat([records.words, joined.drop("row", "choice")], how="diagonal")
    links = records.links.with_row_index("link")
    for side in SIDES:
        links = links.join(joined.select("row", "choice"), left_on=side, right_on="row", how="left")
        links = links.with_columns(pl.coalesce("choice", side).alias(side)).drop("choice")
    links = links.with_columns(
        agree=all_words["pos"].gather(links["source"]) == all_words["pos"].gather(links["target"])
    )
    links = links.filter(pl.col("agree") | ~pl.col("agree").any().over("link")).drop("link", "agree")
    return replace(records, words=all_words, links=links)


def _details(stated: pl.DataFrame, count: int) -> dict[str, pl.Series]:
    """Each word's details, chosen so that the order of the inputs does not matter."""

    def by_word(rows: pl.DataFrame, name: str, choice: pl.Expr) -> pl.Series:
        """Most words have only one value, so the choice is made for the others alone."""
        rows = rows.select("id", name).drop_nulls()
        values = pl.repeat(None, count, dtype=pl.String, eager=True).scatter(rows["id"], rows[name])
        disputed = rows["id"].filter(rows[name] != values.gather(rows["id"]))
        chosen = rows.filter(pl.col("id").is_in(disputed.implode())).group_by("id").agg(choice)
        return values.scatter(chosen["id"], chosen[name])

    details = {}
    if "entry" in stated.columns:
        details["entry"] = by_word(stated, "entry", pl.col("entry").min())
    if "form" in stated.columns and "entry" in details:
        of_entry = stated.select("id", "form").filter(stated["entry"] == details["entry"].gather(stated["id"]))
        details["form"] = by_word(of_entry, "form", pl.col("form").min())
    if "tags" in stated.columns:
        details["tags"] = by_word(stated, "tags", pl.col("tags").max())
    for name in {"glosses", "examples"} & set(stated.columns):
        notes = stated.select("id", name).drop_nulls().unique().sort(name)
        notes = notes.with_columns(pl.col(name).str.split("\n")).explode(name).filter(pl.col(name) != "")
        details[name] = by_word(notes, name, pl.col(name).unique(maintain_order=True).head(MOST_NOTES).str.join("\n"))
    return details


def _best_scores(scored: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    if scored.is_empty():
        return SCORED.to_frame()
    pairs = scored.select(source=pl.min_horizontal(SIDES), target=pl.max_horizontal(SIDES), score="score")
    return pairs.group_by(SIDES).max().join(known, on=SIDES, how="anti").sort(SIDES).cast(SCORED)
