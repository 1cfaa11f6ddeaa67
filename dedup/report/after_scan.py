"""Running the user's `after_scan` command, which can pass a scan's result on to mail or chat."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

TIMEOUT_SECONDS = 600


def run_after_scan(command: Sequence[str], summary: Path) -> str:
    """Run the command on the summary file. Return what went wrong, or an empty string."""
    try:
        code = subprocess.run([*command, summary], stdin=subprocess.DEVNULL, timeout=TIMEOUT_SECONDS).returncode
    except OSError as error:
        return f"The after_scan command {command[0]} could not be started: {error.strerror}."
    except subprocess.TimeoutExpired:
        return f"The after_scan command {command[0]} was stopped after {TIMEOUT_SECONDS} seconds."
    return f"The after_scan command {command[0]} ended with exit code {code}." if code else ""
