"""Pages of the company's web site, and its wiki as Confluence exports a space to HTML."""

from __future__ import annotations

from tools.make_sample_corpus.packing import filled, zipped
from tools.make_sample_corpus.plan import Sample, Wiki


def html(sample: Sample) -> bytes:
    return filled("site-page.html", sample=sample)


def confluence_export(wiki: Wiki) -> bytes:
    members = {f"{wiki.key}/index.html": filled("wiki-index.html", wiki=wiki)}
    for page in wiki.pages:
        members[f"{wiki.key}/{page.path}"] = filled("wiki-page.html", wiki=wiki, sample=page)
    return zipped(members, wiki.exported)
