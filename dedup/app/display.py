"""What the templates may call, and how values are written into pages."""

import time

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup
from rich.filesize import decimal

from dedup.app.worklist import handle_of
from dedup.files import printable
from dedup.findings.descriptions import counted, describe
from dedup.findings.summaries import summarise
from dedup.model.decisions import ActionProgress, Choice
from dedup.model.findings import Pair
from dedup.model.relations import shown_score
from dedup.model.roles import Advice
from dedup.report.table import is_date
from dedup.report.view import short_folder, short_name
from dedup.sources.names import last_part

KEYS = {
    Choice.ARCHIVE: "a",
    Choice.KEEP_BOTH: "b",
    Choice.MERGE: "m",
    Choice.MARK_AS_DRAFT: "d",
    Choice.NOT_A_DUPLICATE: "x",
    Choice.KEEP_INSTEAD: "i",
}
ADVISED = {
    Advice.REMOVE: Choice.ARCHIVE,
    Advice.ARCHIVE: Choice.ARCHIVE,
    Advice.DRAFT: Choice.MARK_AS_DRAFT,
    Advice.KEEP_BOTH: Choice.KEEP_BOTH,
    Advice.MERGE: Choice.MERGE,
}


def install(jinja: Environment) -> None:
    jinja.undefined, jinja.finalize = StrictUndefined, _encodable
    jinja.trim_blocks = jinja.lstrip_blocks = True
    jinja.globals.update(KEYS=KEYS, Choice=Choice, ActionProgress=ActionProgress)
    jinja.globals.update(counted=counted, describe=describe, summarise=summarise)
    jinja.filters.update(
        count="{:,}".format,
        date=_date,
        folder=short_folder,
        handle=handle_of,
        last_part=last_part,
        name=short_name,
        printable=printable,
        score=_score,
        size=decimal,
    )


def _encodable(value: object) -> object:
    """Escape the bytes of a file name that are not UTF-8, in any value that a template prints."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _date(seconds: float | None, pattern: str = "%Y-%m-%d") -> str:
    return time.strftime(pattern, time.localtime(seconds)) if seconds and is_date(seconds) else ""


def _score(pair: Pair) -> str:
    return f"{shown_score(pair.score, pair.relation):.2%}".replace(".00", "") if pair.is_scored else ""
