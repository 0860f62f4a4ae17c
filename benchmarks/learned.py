"""Rebuild the shipped model from a folder of dictionaries, and cross-validate its design.

    python benchmarks/learned.py [--out FOLDER] [STEP...]

validate   judge each dictionary by a model that never saw it, in labels or in features
ship       fit to everything, and write the package's model.json
ablate     leave out each group of evidence in turn (small networks, and two folds of labels alone)

It needs ONTOLEX_INFER_DATA, and the dict-freedict-* packages that learned_data.py names. FOLDER keeps the examples,
the folds' models, and the predictions as TIAD submissions. Empty it after changing the evidence.
"""

import argparse
from pathlib import Path
from statistics import fmean

import polars as pl
from common import DATA, print_table
from learned_data import FOLDS, SIX_CASES, Course, pair_of

import ontolex_infer as oi
from ontolex_infer.evaluation.gold import Gold, dictionary_as_gold, read_gold
from ontolex_infer.evaluation.measures import judge
from ontolex_infer.evaluation.report import Report, Result, result_of
from ontolex_infer.infer.learned.model import SHIPPED, THRESHOLD, Model, read_model
from ontolex_infer.training.validation import predictions, results

MEASURES = ("precision", "source_precision", "recall", "f1")


def tested(course: Course, test: str, graph: oi.TranslationGraph, gold: Gold) -> Result:
    [(_, rows)] = predictions(graph, gold, {"learned": course.model_without(pair_of(gold.name))})
    submission = rows.filter(pl.col("score") >= 0.05).select("source", "target", "source_pos", "score")
    submission.write_csv(
        course.out / f"{test}-{gold.name}.tsv", separator="\t", include_header=False, quote_style="never"
    )
    return result_of(judge(rows, gold, graph), gold.name, "learned", "probability", THRESHOLD)


def show(title: str, found: list[Result]) -> Result:
    [mean] = Report(found).means
    rows = [
        (each.gold, *(f"{each.figures[name]:.4f}" for name in MEASURES))
        for each in [*found, mean][: len(found) + (len(found) > 1)]
    ]
    print(f"\n{title}")
    print_table(("gold", *MEASURES), rows)
    print_table(
        ("threshold", *MEASURES), [[row[name] for name in ("threshold", *MEASURES)] for row in mean.sweep[2:9]], 4
    )
    return mean


def gaps(course: Course) -> None:
    """Additions that people judged, with their dictionary present."""
    tables = []
    for path in sorted((DATA / "gold").glob("judged-*.tsv")):
        name, columns = path.stem.removeprefix("judged-"), ["source", "source_pos", "target", "target_pos"]
        judged = pl.read_csv(path, separator="\t", has_header=False, quote_char=None, new_columns=[*columns, "verdict"])
        judged = judged.with_columns(pl.all().str.strip_chars())
        [(_, rows)] = predictions(
            course.graph, Gold(*name.split("-"), judged), {"": course.model_without(pair_of(name))}
        )
        tables.append(judged.join(rows, on=columns, how="left"))
    judged = pl.concat(tables).select(right=pl.col("verdict") == "Y", score=pl.col("score").fill_null(0))
    rows = []
    for threshold in sorted({0.2, 0.3, 0.35, 0.4, 0.5, THRESHOLD}):
        kept = judged.filter(pl.col("score") >= threshold)["right"]
        rows.append((threshold, kept.mean(), kept.sum() / judged["right"].sum()))
    print("\nGaps judged by people")
    print_table(("threshold", "right", "kept of the right"), rows)


def validate(course: Course) -> None:
    graph = course.graph
    found = [
        tested(course, "whole", graph.without(*pair), dictionary_as_gold(graph, *pair))
        for pair in graph.stated_directions
    ]
    mean = show(f"Each dictionary from the others, in {FOLDS} folds", found)
    print_table(("k", "f1"), [(row["k"], row["f1"]) for row in mean.fixed_k])
    print_table(list(mean.reliability[0]), [list(row.values()) for row in mean.reliability])
    found = [
        tested(course, "two", graph.only(map(pair_of, inputs)), dictionary_as_gold(graph, *gold.split("-")))
        for gold, *inputs in map(str.split, SIX_CASES)
    ]
    show("Two dictionaries and one pivot", found)
    show("A new dictionary, against FreeDict", [tested(course, "new", graph, *read_gold(DATA / "gold/en-fr.tsv.gz"))])
    gaps(course)


def ship(course: Course) -> None:
    course.model_without(None).write(SHIPPED)


def ablate(course: Course) -> None:
    graph, scores = course.graph, {}
    names = read_model().network.features
    groups = ["nothing", *dict.fromkeys(name.split()[0] for name in names)]
    for half in (list(graph.dictionaries)[start::2] for start in (0, 1)):
        cases = [case for case in course.cases if case.pair not in half]
        models: dict[str, Model] = {
            group: course.fit(cases, [name for name in names if name.split()[0] != group], every=6) for group in groups
        }
        for pair in (pair for pair in graph.stated_directions if pair_of("-".join(pair)) in half):
            for result in results(graph.without(*pair), dictionary_as_gold(graph, *pair), models):
                scores.setdefault(result.method, []).append(result.recommended["f1"])
    print_table(("left out", "best f1"), [(group, f"{fmean(each):.4f}") for group, each in scores.items()])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("steps", nargs="*", default=["validate", "ship"], metavar="STEP")
    parser.add_argument("--dictionaries", type=Path, help="by default, data/apertium")
    parser.add_argument("--out", type=Path, default=Path("build/learned"), metavar="FOLDER")
    arguments = parser.parse_args()
    steps = [{"validate": validate, "ship": ship, "ablate": ablate}[name] for name in arguments.steps]
    course = Course(oi.load(arguments.dictionaries or DATA / "apertium"), arguments.out)
    for step in steps:
        step(course)
