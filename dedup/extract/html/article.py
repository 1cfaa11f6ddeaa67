"""News and blog pages, where teasers, comments and promotions stand around the article and inside it."""

from __future__ import annotations

import re

from selectolax.lexbor import LexborNode

from dedup.extract.html.scoring import Tallies, Tally
from dedup.extract.html.tags import names_of, remove_where

_BESIDE_THE_TEXT = (
    "aside, footer, figcaption, form, [hidden], [aria-hidden=true], [style*='display:none'], [style*='display: none']"
)
_CLUTTER_NAME = re.compile(
    r"comment|related|recommend|share|sharing|social|newsletter|subscri|signup|promo|advert|sponsor|sidebar|footer"
    r"|caption|credit|byline|breadcrumb|cookie|consent|popup|modal|trending|popular|teaser|disqus|outbrain|taboola"
    r"|\b(?:ads?|bio|author|tags|meta|menu|nav|gallery)\b"
)
_MOST_OF_IT = 0.5  # an element with more of the prose than this is the article's wrapper, whatever its name
_NEARLY_AS_GOOD = 0.85


def is_article(properties: dict[str, str]) -> bool:
    """Going by what the page tells social networks about itself."""
    return properties.get("og:type", "").lower() == "article" or "article:published_time" in properties


def article_block(body: LexborNode) -> LexborNode:
    tallies = Tallies(body)
    # A comment thread can be longer than the article, so each of its entries is judged on its own too.
    most = tallies[body].prose * _MOST_OF_IT
    remove_where(body.css(_BESIDE_THE_TEXT), lambda node: tallies[node].prose <= most)
    remove_where(body.css("[class], [id]"), lambda node: tallies[node].prose <= most and _is_clutter(node))
    tallies = Tallies(body)
    best = max(_score(tallies[block]) for block in tallies.blocks)
    if best <= 0:
        return body
    good = [block for block in tallies.blocks if _score(tallies[block]) >= best * _NEARLY_AS_GOOD]
    article = min(good, key=lambda block: tallies[block].text)
    inside = article.css("div, ul, ol, section, h1, h2, h3, h4, p")
    remove_where(inside, lambda node: node.mem_id != article.mem_id and tallies[node].link_share > 0.6)
    return article


def _score(tally: Tally) -> float:
    return tally.prose - tally.links - tally.scraps


def _is_clutter(node: LexborNode) -> bool:
    return node.tag not in ("body", "article", "main") and bool(_CLUTTER_NAME.search(names_of(node).replace("_", "-")))
