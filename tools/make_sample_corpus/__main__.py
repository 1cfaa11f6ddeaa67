"""Run from the repository as `python -m tools.make_sample_corpus NEW_FOLDER`."""

from __future__ import annotations

import argparse
import shutil
from collections.abc import Callable
from pathlib import Path

from tools.make_sample_corpus import layouts, pdf, unreadable, web, word
from tools.make_sample_corpus.plan import Sample, load_plan

WRITERS: dict[str, Callable[[Sample], bytes]] = {
    "docx": word.docx,
    "pdf": pdf.pdf,
    "html": web.html,
    "idml": layouts.idml,
    "indd": unreadable.indd,
    "jpg": unreadable.photo,
    "locked": unreadable.locked_pdf,
    "scan": unreadable.scanned_pdf,
    "truncated": unreadable.truncated_docx,
}


def build(folder: Path) -> None:
    plan = load_plan()
    for sample in plan.documents:
        _write(folder / sample.path, WRITERS[sample.form or Path(sample.path).suffix[1:]](sample))
    _write(folder / plan.wiki.path, web.confluence_export(plan.wiki))
    for copy, original in plan.copies.items():
        if (folder / original).is_dir():
            shutil.copytree(folder / original, folder / copy)
        else:
            _write(folder / copy, (folder / original).read_bytes())


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Build the sample corpus.")
    parser.add_argument("folder", type=Path, help="a folder that does not exist yet")
    target = parser.parse_args().folder
    if target.exists():
        parser.error(f"{target} exists already. Remove it, or name a new folder.")
    build(target)
