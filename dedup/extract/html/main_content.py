"""A page's main content: where the page marks it, or else where its prose is."""

import re

from selectolax.lexbor import LexborNode

from dedup.extract.html.article import article_parts, is_article
from dedup.extract.html.scoring import TreeCounts
from dedup.extract.html.tags import UNSHOWN, names_of, remove, remove_where, text_nodes

_MAIN = "div#main-content, section#main-content, main:not([hidden]), [role=main]"
# Wikis and documentation tools mark exactly the page's own text.
_WIKI_TEXT = (
    "#main-content.wiki-content, #mw-content-text, #wikitext, .dokuwiki div.page, #xwikicontent, #wiki-body, "
    "#page > #content, div.body[role=main], .rst-content [role=main], .md-content__inner, .theme-doc-markdown"
)
PAGE_MARGINS = "div[title=header], div[title=footer]"  # as LibreOffice saves them
_NEVER_CONTENT = (
    f"{UNSHOWN}, nav, noscript, dialog, [role=navigation], [role=search], [role=dialog], [role=contentinfo], "
    ".headerlink, .mw-editsection, .printfooter, .navbox, .sr-only, .screen-reader-text, .visually-hidden, "
    f"{PAGE_MARGINS}"
)
_FRAME_NAME = re.compile(r"nav|menu|sidebar|header|masthead|banner|breadcrumb|toolbar|\baside\b")
_FOOTER_NAME = re.compile(
    r"(?:^| )(?:(?:site|page|main|global)[-_]?)?footer(?: |$)|cookie-?(?:bar|banner|notice|consent)"
)
_OWN_TEXT = frozenset(("p", "pre", "blockquote", "dl", "h1", "h2", "h3", "h4", "h5", "h6"))


def main_parts(body: LexborNode, properties: dict[str, str]) -> list[LexborNode]:
    """Return the elements that hold the main content, with all else removed from them."""
    main = body.css_first(_MAIN)
    if wiki_text := (main or body).css_first(_WIKI_TEXT):
        remove(wiki_text, _NEVER_CONTENT)
        return [wiki_text]
    # Generators of documentation call every page an article. Code and headings that can be linked to give them away.
    article = is_article(properties) and not (main and len(main.css("pre, h2[id], section[id] > h2")) > 1)
    if main and not article:
        remove(main, _NEVER_CONTENT)
        if next(text_nodes(main), None):
            return [main]
    remove(body, _NEVER_CONTENT)
    if article:
        return article_parts(body, _MAIN)
    _remove_site_frame(body)
    return [body]


def _remove_site_frame(body: LexborNode) -> None:
    """Remove footers and blocks of links, and nothing else, since the page may be a manual, a form or a list."""
    if not body.css_first("a[href], footer, [id*=footer], [class*=footer]"):
        return
    counts = TreeCounts(body)
    whole = counts[body]

    def is_frame(block: LexborNode) -> bool:
        own, names = counts[block], f"{block.tag} {names_of(block)}"
        if own.prose > whole.prose / 2 or own.text == whole.text:
            return False
        if _FOOTER_NAME.search(names) and block.tag not in ("tr", "td"):
            return block.parent is None or block.parent.tag != "blockquote"
        return own.link_share > 0.3 and bool(_FRAME_NAME.search(names))

    frame = {block.mem_id for block in _links_around_the_prose(body, counts)}
    remove_where(counts.blocks[1:], lambda block: block.mem_id in frame or is_frame(block))


def _links_around_the_prose(body: LexborNode, counts: TreeCounts) -> list[LexborNode]:
    """Collect the link blocks beside the prose, descending until it spreads out or the document's own text begins."""
    found: list[LexborNode] = []
    node = body
    while children := list(node.iter()):
        inner = max(children, key=lambda child: counts[child].prose)
        if inner.tag in _OWN_TEXT or counts[inner].prose <= counts[body].prose * 0.7:
            break
        found += [child for child in children if child.mem_id != inner.mem_id and counts[child].link_share > 0.6]
        if any(child.tag in _OWN_TEXT for child in inner.iter()):
            break
        node = inner
    return found
