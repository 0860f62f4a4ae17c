from dataclasses import is_dataclass
from typing import TYPE_CHECKING, Any

import click

from ontolex_infer.cli import options
from ontolex_infer.cli.display import print_json, print_table, printable, showing_progress

if TYPE_CHECKING:
    from ontolex_infer.infer.findings import Finding
    from ontolex_infer.tasks.lookup import Entry

_MOST_NOTES = 4


@click.command()
@click.argument("word")
@options.inputs
@options.source
@options.target
@options.method
@options.threshold
@options.top
@options.review
@options.as_json
@options.method_settings()
@options.reading
def lookup(
    word: str, inputs: tuple[str, ...], as_json: bool, settings: dict[str, Any], reading: dict[str, Any], **choices: Any
) -> None:
    """Show a word's known and inferred translations, and why.

    INPUT may also be one space saved by `embed`, for the word's nearest neighbours.
    """
    from ontolex_infer.tasks.lookup import lookup

    with showing_progress():
        entries = lookup(word, inputs, **choices, **settings, **reading)
    if as_json:
        print_json(_plain(entries))
        return
    for place, entry in enumerate(entries):
        click.echo("\n" * bool(place), nl=False)
        _print_entry(entry)


def _print_entry(entry: "Entry") -> None:
    word = entry.word
    click.secho(printable(f"{word.lemma} ({', '.join(filter(None, (word.language, word.pos)))})"), bold=True)
    for line in (*entry.glosses[:_MOST_NOTES], *(f"“{example}”" for example in entry.examples[:_MOST_NOTES])):
        click.echo(f"  {printable(line)}")
    rows = [_row(finding) for finding in entry.findings]
    if not rows:
        click.echo("  No translation is known or found.")
        return
    header = ("", "translation", "", "score", "through", "rivals", "gloss")
    filled = [place for place in range(len(header)) if any(row[place] is not None and row[place] != "" for row in rows)]
    print_table([header[place] for place in filled], ([row[place] for place in filled] for row in rows))


def _row(finding: "Finding") -> tuple[object, ...]:
    lemma, pos, language = finding.translation
    return (
        language,
        lemma if pos in ("", finding.word.pos) else f"{lemma} ({pos})",
        finding.status,
        finding.score,
        ", ".join(" > ".join(f"{pivot.lemma} ({pivot.language})" for pivot in path) for path in finding.paths),
        ", ".join(
            f"{rival.lemma}{f' ({rival.language})' * (rival.language != language)} {score:.2f}"
            for rival, score in finding.rivals
        ),
        next(iter(finding.glosses), ""),
    )


def _plain(value: Any) -> Any:
    """For JSON, in which a word should have its fields' names."""
    if hasattr(value, "_asdict"):
        return value._asdict()
    if is_dataclass(value):
        return {name: _plain(each) for name, each in vars(value).items()}
    return [_plain(each) for each in value] if isinstance(value, list | tuple) else value
