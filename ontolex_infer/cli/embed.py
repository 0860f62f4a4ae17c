from pathlib import Path
from typing import Any

import click

from ontolex_infer.cli import display, options
from ontolex_infer.files import refuse_overwriting

projection = click.option(
    "--method",
    type=click.Choice(["projection", "projection-plus"]),
    help="How to project: as published (the default), or with the steps that place more words, and better.",
)
projection_settings = options.method_settings("vectors", "encoder", "extensions")


@click.command()
@options.inputs
@options.output("The space: text if it ends in .txt, .vec or .gz, else a form that opens at once.", metavar="SPACE")
@projection
@projection_settings
@options.reading
def embed(
    inputs: tuple[str, ...], output: Path, method: str | None, settings: dict[str, Any], reading: dict[str, Any]
) -> None:
    """Project one language's word vectors to all the others, and save the space.

    `lookup` and `cognates` take the saved space in place of dictionaries.

    Example: ontolex-infer embed apertium/ --vectors en=glove.txt -o apertium.space
    """
    from ontolex_infer.infer import projection
    from ontolex_infer.read.load import load
    from ontolex_infer.vectors.space_files import write_space

    refuse_overwriting(output, [*inputs, *settings["vectors"].values()])
    with display.showing_progress():
        space = projection.embed(load(inputs, **reading), method=method or "projection", **settings)
        write_space(space, output)
    counts = [(name, span.stop - span.start, len(space.ids(name))) for name, span in space.graph.spans.items()]
    display.print_table(("language", "words", "with a vector"), counts)
    display.note(f"Wrote {space.placed.sum():,} vectors of {space.matrix.shape[1]} dimensions to {output}.")
