"""Web pages as a crawl finds them and as the report lists them."""

from __future__ import annotations

from msgspec import Struct


class WebRow(Struct, omit_defaults=True):
    url: str
