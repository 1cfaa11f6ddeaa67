"""An InDesign layout: one A4 page with one text frame."""

from __future__ import annotations

from tools.make_sample_corpus.packing import filled, zipped
from tools.make_sample_corpus.plan import Sample

PARTS = (
    "designmap.xml",
    "META-INF/container.xml",
    "META-INF/metadata.xml",
    "Resources/Styles.xml",
    "Resources/Preferences.xml",
    "Spreads/Spread_u10.xml",
    "Stories/Story_u20.xml",
)


def idml(sample: Sample) -> bytes:
    parts = {name: filled(f"idml/{name}", sample=sample) for name in PARTS}
    return zipped({"mimetype": b"application/vnd.adobe.indesign-idml-package", **parts}, sample.date)
