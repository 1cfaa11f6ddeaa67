"""A scan of pasted URLs. It runs in a process and a folder of its own, so it can be stopped and leaves nothing."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Collection
from pathlib import Path

import msgspec
from msgspec.structs import replace

from dedup import pipeline
from dedup.errors import DedupError, UsageError
from dedup.index import open_index
from dedup.index.scopes import last_findings
from dedup.model.findings import Findings
from dedup.model.progress import Progress
from dedup.settings import Settings
from dedup.sources.web.seeds import check_seed, named_host
from dedup.sources.web.source import seeds_of
from dedup.sources.web.urls import host_of, normalise
from dedup.visibility import Audience, Visible
from dedup.workers.process import kill_with_children

MOST_URLS = 200
SECONDS = 120
_FILE_MB = 25


class UrlCheck(msgspec.Struct, frozen=True):
    urls: list[str]
    strip_tracking: bool
    strip_parameters: bool
    method: str
    threshold: float | None  # None for the method's own


def named_hosts(settings: Settings) -> set[str]:
    return {named_host(entry) for entry in (*settings.web.hosts, *seeds_of(settings))}


def accepted_urls(pasted: str, hosts: Collection[str] | None, audience: Audience) -> list[str]:
    """Parse and check the pasted URLs, one on each line. If `hosts` is None, any host is allowed."""
    lines = list(dict.fromkeys(filter(None, map(str.strip, pasted.splitlines()))))
    if not 0 < len(lines) <= MOST_URLS:
        raise UsageError(f"Paste from 1 to {MOST_URLS} URLs, one on each line. For more, use dedup scan --urls.")
    for line in lines:
        check_seed(line)
        if audience.hidden.holds(normalise(line)) or (hosts is not None and host_of(normalise(line)) not in hosts):
            raise UsageError(f"{line[:200]} cannot be checked here. The settings say which sites can (web.hosts).")
    return list(dict.fromkeys(map(normalise, lines)))


def check_urls(request: UrlCheck, settings: Settings, audience: Audience) -> Findings:
    with tempfile.TemporaryDirectory(prefix="dedup-urls-", ignore_cleanup_errors=True) as folder:
        own = _settings_for(request, settings, folder)
        _scan_with_timeout(own, folder)
        with open_index(Path(own.state)) as index:
            findings = last_findings(index, own)
    return Visible(findings, audience).findings  # a sitemap or a redirect may have led to a restricted page


def _settings_for(request: UrlCheck, settings: Settings, folder: str) -> Settings:
    """Build the check's settings afresh, without the real scan's sources, hook, published copy or credentials."""
    stripping = {"strip_tracking": request.strip_tracking, "strip_parameters": request.strip_parameters}
    return Settings(
        sources=tuple(request.urls),
        state=os.path.join(folder, "state"),
        out=os.path.join(folder, "out"),
        workers=1,
        match=replace(settings.match, method=request.method, similar=request.threshold, duplicate=None, across=False),
        read=replace(settings.read, file_mb=min(_FILE_MB, settings.read.file_mb), export_mb=_FILE_MB),
        web=replace(settings.web, crawl=False, max_pages=MOST_URLS, credentials={}, wait_seconds=10, **stripping),
    )


def _scan_with_timeout(settings: Settings, folder: str) -> None:
    command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=os.environ | {"TMPDIR": folder}) as process:
        try:
            reason, _ = process.communicate(msgspec.json.encode(settings), SECONDS)
        except subprocess.TimeoutExpired:
            kill_with_children(process)
            raise DedupError(f"The check was stopped after {SECONDS} seconds. Try it with fewer URLs.") from None
    if process.returncode:
        raise DedupError(reason.decode(errors="replace") or "The check failed. Whoever runs the app can see why.")


if __name__ == "__main__":
    try:
        pipeline.scan(msgspec.json.decode(sys.stdin.buffer.read(), type=Settings), Progress())
    except DedupError as error:
        sys.stdout.buffer.write(str(error).encode(errors="replace"))
        sys.exit(error.exit_code)
