"""Web rows with the pages that a reader may not see taken out."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from dedup.model.web import WebRow


def visible_rows(rows: Sequence[WebRow], hidden: Callable[[str], bool]) -> list[WebRow]:
    """Leave out hidden pages, the URLs that lead to them, and all that other rows say of them or quote from them."""
    shown = [row for row in rows if not any(map(hidden, (row.url, *row.hops)))]
    left_out = {row.url for row in rows} - {row.url for row in shown}
    partial = {row.group for row in rows if row.url in left_out} - {0}

    def is_visible(url: str) -> bool:
        return url not in left_out and not hidden(url)

    return [_redact_row(row, is_visible, row.group in partial) for row in shown]


def _redact_row(row: WebRow, is_visible: Callable[[str], bool], partial_group: bool) -> WebRow:
    anchors = [replace(anchor, pages=tuple(filter(is_visible, anchor.pages))) for anchor in row.anchors]
    return replace(
        row,
        canonical_tags=list(filter(is_visible, row.canonical_tags)),
        canonical_page=row.canonical_page if row.canonical_page and is_visible(row.canonical_page) else "",
        similarity=None if partial_group else row.similarity,
        fixes=[fix for fix in row.fixes if not fix.target or is_visible(fix.target)],
        update_on=list(filter(is_visible, row.update_on)),
        # The anchors of a group also describe its hidden members.
        anchors=[] if partial_group else [anchor for anchor in anchors if anchor.pages],
        hreflang={code: url for code, url in row.hreflang.items() if is_visible(url)},
    )
