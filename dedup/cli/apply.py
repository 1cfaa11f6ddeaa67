"""`dedup apply` and `dedup undo`."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dedup.cli import options
from dedup.cli.output import plain, size
from dedup.cli.progress import progress_display
from dedup.errors import ExitCode
from dedup.sources.names import file_of

if TYPE_CHECKING:
    from dedup.actions.plan import DecidedPair, HeldBack, Move, Plan

Shortener = Callable[[str], str]


@click.command(short_help="Carry out the decisions: archive copies, write merge drafts.")
@click.option("--archive", required=True, metavar="DIR", help="Where archived copies and the run's records go.")
@click.option("--yes", is_flag=True, help="Carry the plan out. Without this, it is only shown.")
@click.option("--shortcuts/--no-shortcuts", default=None, help="Leave shortcuts to keepers and between variants.")
@options.config
@options.out
@options.state
def apply(archive: str, yes: bool, shortcuts: bool | None, **flags: Any) -> int:
    """Show what the reviewers' decisions come to, and with --yes carry them out.

    Nothing is deleted or overwritten, and `dedup undo` puts a run back.

    \b
    Example:
      dedup apply --archive /srv/archive
      dedup apply --archive /srv/archive --yes
    """
    from dedup.actions.manifest import MANIFEST, TO_DO
    from dedup.commands.apply import apply_decisions

    flags["review.shortcuts"] = shortcuts
    settings = options.settings_from(**flags)
    with progress_display() as progress:
        plan, run, interrupted, notices = apply_decisions(settings, options.absolute_names([archive])[0], yes, progress)
    for name in interrupted:
        notices.append(f"Run {name} was interrupted. " + ("It is in order now." if yes else "--yes will finish it."))
    for notice in notices:
        click.secho(plain(notice), fg="yellow")
    _print_plan(plan, yes)
    if run:
        click.echo(f"Manifest: {plain(str(run / MANIFEST))}")
        if plan.to_do:
            click.echo(f"To do:    {plain(str(run / TO_DO))}")
        if plan.moves or plan.merges or plan.variants:
            click.echo("`dedup undo` puts this run back.")
    elif plan.has_work:
        click.secho("Nothing has been changed. Add --yes to carry this out.", bold=True)
    else:
        click.echo("Nothing was moved." if plan.held else "No decision is waiting to be carried out.")
    return ExitCode.FAILED if yes and plan.held else ExitCode.FINISHED


@click.command(short_help="Put back what a run of apply did.")
@click.argument("run", required=False)
@click.option("--archive", metavar="DIR", help="The run's archive.  [default: those that the index knows]")
@click.option("--dry-run", is_flag=True, help="Only show what would be put back.")
@click.option("--yes", is_flag=True, hidden=True, expose_value=False)  # people who come from apply will type it
@options.config
@options.state
def undo(run: str | None, archive: str | None, dry_run: bool, **flags: Any) -> int:
    """Put back the latest run of `dedup apply`, or the one named RUN. A newer file is never overwritten.

    \b
    Example:
      dedup undo
      dedup undo 2026-03-14_093000 --archive /srv/archive
    """
    from dedup.commands.undo import undo_apply

    settings, folder = options.settings_from(**flags), options.absolute_names([archive])[0] if archive else None
    with progress_display() as progress:
        result = undo_apply(settings, folder, run, dry_run, progress)
    if result is None:
        click.echo("There is no run to undo." + ("" if archive else " If the index is new, add --archive DIR."))
        return ExitCode.FINISHED
    run_folder, undone = result
    short = _print_common_folder([*undone.restored, *(held.name for held in undone.held)])
    for title, names in (
        ("To put back" if dry_run else "Put back", undone.restored),
        ("Shortcuts and merge drafts " + ("to remove" if dry_run else "removed"), undone.removed),
        ("Kept, because someone has edited them", undone.kept),
        ("Kept in the archive too, as the share cannot confirm that it has them", undone.copied),
    ):
        _print_section(title, len(names), [f"  {short(name)}" for name in sorted(names)])
    _print_held("Not put back", undone.held, short)
    ending = "Nothing has been changed." if dry_run else "It is undone in part." if undone.held else "It is undone."
    click.echo(f"Run {plain(run_folder.name)}: {ending}")
    return ExitCode.FAILED if undone.held and not dry_run else ExitCode.FINISHED


def _print_plan(plan: Plan, done: bool) -> None:
    from dedup.model.decisions import Choice

    pairs = [it.decided for it in plan.moves] + [it.decided for it in plan.merges]
    pairs += [it.decided for it in plan.variants] + plan.to_do
    names = [side.name for pair in pairs for side in (pair.copy, pair.keeper)]
    short = _print_common_folder(names + [held.name for held in plan.held])
    for choice, title in (
        (Choice.ARCHIVE, "Archived" if done else "To archive"),
        (Choice.MARK_AS_DRAFT, "Moved to drafts" if done else "To move to drafts"),
    ):
        moves = [move for move in plan.moves if move.decided.decision.choice is choice]
        archive_folders = " and ".join(sorted({plain(move.archive_folder.path) for move in moves}))
        aside = f"{size(sum(move.decided.copy.size for move in moves))}, into {archive_folders}"
        _print_section(title, len(moves), [line for move in moves for line in _move_lines(move, short)], aside)
    lines = [
        line for it in plan.merges for line in (*_decided_lines(it.decided, short), _detail("draft", plain(it.target)))
    ]
    _print_section("Merge drafts written" if done else "Merge drafts to write", len(plan.merges), lines)
    shortcuts = sorted(f"  {short(shortcut.path)}" for it in plan.variants for shortcut in it.shortcuts)
    _print_section("Shortcuts between variants", len(shortcuts), shortcuts)
    lines = [line for decided in plan.to_do for line in _decided_lines(decided, short)]
    _print_section("To do by hand", len(plan.to_do), lines, "in a wiki, an archive file or on the web")
    _print_held("Held back", plan.held, short)


def _move_lines(move: Move, short: Shortener) -> list[str]:
    lines = _decided_lines(move.decided, short)
    if (name := Path(move.target).name) != Path(move.decided.copy.name).name:
        lines.append(_detail("renamed", f"{plain(name)}, as its name is taken there"))
    return [*lines, _detail("shortcut", plain(Path(move.shortcut.path).name))] if move.shortcut else lines


def _decided_lines(decided: DecidedPair, short: Shortener) -> list[str]:
    decision, copy, keeper = decided
    reviewer = f" by {decision.reviewer}" if decision.reviewer else ""
    approver = f", approved by {decision.approver}" if decision.approved else ""
    note = f": “{' '.join(decision.note.split())}”" if decision.note else ""
    return [
        f"  {short(copy.name)}",
        _detail("keeper", short(keeper.name) + (" (same bytes)" if copy.digest == keeper.digest != "" else "")),
        _detail("decided", plain(f"{decision.choice}{reviewer}{approver}{note}")),
    ]


def _print_held(title: str, held: Sequence[HeldBack], short: Shortener) -> None:
    by_reason = defaultdict(list)
    for name, reason in sorted(held):
        by_reason[reason].append(f"      {short(name)}")
    lines = [line for why, names in by_reason.items() for line in (click.style(f"  {plain(why)}", fg="yellow"), *names)]
    _print_section(title, len(held), lines)


def _print_section(title: str, count: int, lines: Sequence[str], aside: str = "") -> None:
    if count:
        heading = click.style(f"{title}: {count:,}", bold=True) + (f" ({aside})" if aside else "")
        click.echo("\n".join([heading, *lines, ""]))


def _detail(label: str, text: str) -> str:
    return f"      {click.style(label.ljust(9), dim=True)}{text}"


def _print_common_folder(names: Sequence[str]) -> Shortener:
    """Print the folder that all the names share, and return a function that leaves it out of a name."""
    folders = {os.path.dirname(file_of(name)) for name in names if os.path.isabs(name)}
    try:
        prefix = os.path.join(os.path.commonpath(folders), "")
    except ValueError:  # no files, or several drives
        return plain
    click.echo(f"In {plain(prefix)}\n")
    return lambda name: plain(name.removeprefix(prefix))
