"""Filled-in templates, and ZIP files whose bytes do not depend on the clock or the system."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Mapping
from datetime import date

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tools.make_sample_corpus.plan import BRAND_COLOUR, COMPANY, HERE, TINT

TEMPLATES = Environment(
    loader=FileSystemLoader(HERE / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)


def filled(template: str, **values: object) -> bytes:
    return TEMPLATES.get_template(template).render(company=COMPANY, colour=BRAND_COLOUR, tint=TINT, **values).encode()


def zipped(members: Mapping[str, bytes], day: date) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in members.items():
            info = zipfile.ZipInfo(name, (day.year, day.month, day.day, 10, 30, 0))
            info.create_system = 0
            # IDML wants its media type readable at a fixed offset.
            archive.writestr(info, data, zipfile.ZIP_STORED if name == "mimetype" else zipfile.ZIP_DEFLATED)
    return packed.getvalue()
