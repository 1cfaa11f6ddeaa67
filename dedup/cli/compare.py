"""`dedup compare`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dedup.cli import options
from dedup.cli.output import plain, print_json

if TYPE_CHECKING:
    from dedup.commands.compare import Comparison

_CONTEXT = 60  # characters of unchanged text on each side of a change
_WEIGHTS = {
    "index": "with the index's weights",
    "equal": "with equal weights for all words, as there is no index; a scan's score may differ",
}


@click.command(short_help="Score and differences of two documents.")
@click.argument("a")
@click.argument("b")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option(
    "--merge-draft",
    type=click.Path(path_type=Path),
    metavar="OUT.docx",
    help="Write a Word file with the differences as tracked changes.",
)
@options.config
@options.state
@options.ocr
def compare(a: str, b: str, as_json: bool, merge_draft: Path | None, **flags: Any) -> None:
    """Show how B differs from A: [-removed-] words in red, {+added+} ones in green.

    \b
    Example:
      dedup compare policy.docx "policy (old).pdf" --merge-draft merged.docx
    """
    from dedup.commands.compare import compare_files

    first, second = options.absolute_names([a, b])
    result = compare_files(first, second, options.settings_from(**flags))
    if merge_draft:
        from dedup.actions.merge_draft.documents import write_draft

        write_draft(merge_draft, result.a.document, result.a.text, result.b.document, result.b.text)
    if as_json:
        print_json(result.as_dict())
        return
    click.echo(f"A: {plain(first)}\nB: {plain(second)}\n")
    click.secho(f"{result.relation or 'no match'}, {result.similarity:.2%}", bold=True, nl=False)
    click.echo(f" (TF-IDF cosine {_WEIGHTS[result.weights]})\nB against A: {plain(result.differences)}")
    if result.judgement:
        click.echo(f"B is {plain(result.judgement)}")
    if result.relation != "identical":
        click.echo(f"\n{_word_diff(result)}")
    if merge_draft:
        click.echo(f"\nMerge draft: {plain(str(merge_draft))}")


def _word_diff(result: Comparison) -> str:
    from dedup.findings.word_diff import stretches

    found, shown = stretches(result.a.text, result.b.text), []
    for at, stretch in enumerate(found):
        if stretch.equal:
            shown.append(_elide_middle(stretch.b, at == 0, at == len(found) - 1))
            continue
        for text, marks, colour in ((stretch.a, "[-{}-]", "red"), (stretch.b, "{{+{}+}}", "green")):
            if words := text.rstrip():
                shown.append(click.style(marks.format(words), fg=colour))
        either = stretch.b or stretch.a
        shown.append(either[len(either.rstrip()) :])
    return "".join(shown)


def _elide_middle(text: str, first: bool, last: bool) -> str:
    if len(text) < 3 * _CONTEXT:
        return text
    head = "" if first else text[:_CONTEXT].rsplit(" ", 1)[0] + " …"
    tail = "" if last else "… " + text[-_CONTEXT:].split(" ", 1)[-1]
    return "\n\n".join(filter(None, [head, tail]))
