"""The Python API. Every worker imports this module, so all that it needs is imported on use."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame

    from dedup.commands.compare import Comparison
    from dedup.pipeline import ScanOutcome
    from dedup.settings import Settings

Location = str | os.PathLike[str]


class ScanResult:
    """A finished scan. Its tables have the columns of the CSV exports and of the workbook's sheets."""

    def __init__(self, outcome: ScanOutcome, settings: Settings) -> None:
        from dedup.report.view import Report, View

        self.report: Path = outcome.written.report
        self.summary: dict[str, Any] = json.loads(outcome.summary.read_bytes())
        self.exit_code: int = int(outcome.exit_code)
        self._report = Report(outcome.written.findings, View.of(settings))

    def __repr__(self) -> str:
        findings = self._report.findings
        return f"<ScanResult: {len(findings.documents)} documents, {len(findings.pairs)} pairs>"

    @cached_property
    def documents(self) -> DataFrame:
        return self._frame("documents")

    @cached_property
    def pairs(self) -> DataFrame:
        return self._frame("pairs")

    @cached_property
    def review(self) -> DataFrame:
        return self._frame("review")

    @cached_property
    def changes(self) -> DataFrame:
        return self._frame("changes")

    @cached_property
    def passages(self) -> DataFrame:
        return self._frame("passages")

    def _frame(self, export: str) -> DataFrame:
        import pandas

        from dedup.report.sheets import export_tables

        table = export_tables(self._report)[export]
        return pandas.DataFrame(table.values(), columns=table.keys)


def scan(
    *sources: Location | Iterable[Location],
    config: Location | None = None,
    full: bool = False,
    confirm_deleted: Iterable[Location] = (),
    **settings: Any,
) -> ScanResult:
    """Scan folders, files and URLs as `dedup scan` does, and write the report.

    Other keywords are settings, named as in dedup.toml: `out="report"`, `match={"similar": 0.85}`. Those of the
    `[match]` section may also stand alone: `method="minhash"`.
    """
    from dedup import pipeline
    from dedup.model.progress import Progress

    loaded = _load_settings(config, settings | {"sources": _absolute_names(sources)} if sources else settings)
    return ScanResult(pipeline.scan(loaded, Progress(), full, _absolute_names([confirm_deleted])), loaded)


def check(
    *files: Location | Iterable[Location],
    config: Location | None = None,
    include_restricted: bool = False,
    **settings: Any,
) -> DataFrame:
    """Return a row for each document in the index that matches one of the files."""
    import pandas

    from dedup.commands.check import Match, check_files
    from dedup.files import printable

    results = check_files(_absolute_names(files), _load_settings(config, settings), include_restricted)
    rows = [(printable(result.document.name), *match) for result in results for match in result.matches]
    frame = pandas.DataFrame(rows, columns=["file", *Match._fields]).astype({"relation": str})
    frame.attrs["statuses"] = {printable(result.document.name): str(result.document.status) for result in results}
    return frame


def compare(a: Location, b: Location, *, config: Location | None = None, **settings: Any) -> Comparison:
    """Return the `similarity`, `relation`, `differences` and `judgement` of two documents, and the `weights` used."""
    from dedup.commands.compare import compare_files

    first, second = _absolute_names([a, b])
    return compare_files(first, second, _load_settings(config, settings))


def _absolute_names(given: Iterable[Location | Iterable[Location]]) -> list[str]:
    from dedup.settings.paths import absolute_path

    return [absolute_path(name) for item in given for name in ([item] if isinstance(item, str | os.PathLike) else item)]


def _load_settings(config: Location | None, keywords: Mapping[str, Any]) -> Settings:
    from dedup.settings import MatchSettings
    from dedup.settings.loading import load_settings

    in_match = MatchSettings.__struct_fields__
    flags = {f"match.{key}" if key in in_match else key: _as_toml(value) for key, value in keywords.items()}
    return load_settings(Path(config) if config else None, flags)


def _as_toml(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {_as_toml(key): _as_toml(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_toml(item) for item in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value
