"""The article of a news or blog page, without the teasers, comments and promotions around it and inside it."""

import re

from selectolax.lexbor import LexborNode

from dedup.extract.html.scoring import TreeCounts
from dedup.extract.html.tags import BLOCKS, names_of, remove_where

_BESIDE_THE_TEXT = (
    "aside, footer, figcaption, form, [hidden], [aria-hidden=true], [style*='display:none'], [style*='display: none']"
)
_CLUTTER_NAME = re.compile(
    r"comment|related|recommend|share|sharing|social|newsletter|subscri|signup|promo|advert|sponsor|sidebar|footer"
    r"|caption|credit|byline|breadcrumb|cookie|consent|popup|modal|trending|popular|teaser|disqus|outbrain|taboola"
    r"|\b(?:ads?|bio|author|tags|meta|menu|nav|gallery)\b"
)
_NEVER_CLUTTER = ("body", "article", "main", "h1", "h2", "h3")
_MOST_OF_IT = 0.5  # an element with more of the prose than this is the article's wrapper, whatever its name
_NEARLY_AS_GOOD = 0.85


def is_article(properties: dict[str, str]) -> bool:
    """Tell whether the page calls itself an article in its Open Graph properties."""
    return "article" in properties.get("og:type", "").lower() or any(name.startswith("article:") for name in properties)


def article_parts(body: LexborNode, main_selector: str) -> list[LexborNode]:
    """Return the article, after its headline if that stands outside it."""
    _remove_clutter(body)
    article = _best_block(body)
    if article.mem_id == body.mem_id:  # too short to stand out
        article = body.css_first(main_selector) or body
    headline = None if article.css_first("h1") else body.css_first("h1")
    return [headline, article] if headline else [article]


def _remove_clutter(body: LexborNode) -> None:
    counts = TreeCounts(body)
    most = counts[body].prose * _MOST_OF_IT

    def is_minor(node: LexborNode) -> bool:
        return (counts[node].prose if node.tag in BLOCKS else len(node.text())) <= most

    code = {node.mem_id for node in body.css("pre *, code *")}  # highlighters have classes such as "comment"
    remove_where(body.css(_BESIDE_THE_TEXT), is_minor)
    named = [node for node in body.css("[class], [id]") if node.mem_id not in code and node.tag not in _NEVER_CLUTTER]
    remove_where(named, lambda node: bool(_CLUTTER_NAME.search(names_of(node).replace("_", "-"))) and is_minor(node))


def _best_block(body: LexborNode) -> LexborNode:
    """Return the smallest element that has nearly the best score, after removing the lists of links inside it."""
    counts = TreeCounts(body)
    best = max(counts[block].score for block in counts.blocks)
    if best <= 0:
        return body
    good = [block for block in counts.blocks if counts[block].score >= best * _NEARLY_AS_GOOD]
    article = min(good, key=lambda block: counts[block].text)
    while (parent := article.parent) and article.mem_id != body.mem_id and _is_one_of_several(article, parent, counts):
        article = parent
    inside = article.css("div, ul, ol, section, h2, h3, h4, p")
    remove_where(inside, lambda node: node.mem_id != article.mem_id and counts[node].link_share > 0.6)
    return article


def _is_one_of_several(part: LexborNode, parent: LexborNode, counts: TreeCounts) -> bool:
    """Tell whether paragraphs, or more of its kind, stand beside a section or list, which then is not the article."""
    kinds = {"p", part.tag} - {"div", "article"}
    return any(other.tag in kinds and counts[other].prose for other in parent.iter() if other.mem_id != part.mem_id)
