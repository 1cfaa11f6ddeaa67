"""InDesign packages (IDML): the stories in the order in which a reader meets them."""

from collections.abc import Iterator

from dedup.extract import xml
from dedup.extract.content import Content
from dedup.extract.icml import story_text, with_metadata
from dedup.extract.indesign_extras import layout_extras
from dedup.extract.indesign_marks import styles_in, write_marks
from dedup.extract.package import Package
from dedup.settings import ReadSettings

_PACKAGING = "{http://ns.adobe.com/AdobeInDesign/idml/1.0/packaging}"
_METADATA = "META-INF/metadata.xml"
_FRAMES = ("TextFrame", "TextPath", "EndnoteTextFrame")
_NO_FRAME = "n"


def read(package: Package, settings: ReadSettings) -> Content:
    design = package.parse_part("designmap.xml")

    def parts(kind: str) -> list[xml.Element]:
        return [package.parse_part(link.get("src", "")) for link in design.iterchildren(_PACKAGING + kind)]

    spreads, parents, story_parts = parts("Spread"), parts("MasterSpread"), parts("Story")
    styles = styles_in(package.parse_optional_part("Resources/Styles.xml"))
    extras = layout_extras(spreads + parents + story_parts, design, styles)
    for part in story_parts:
        write_marks(part, styles)
    stories = {story.get("Self"): part for part in story_parts for story in part.iterchildren("Story")}
    order = list(stories)
    if len(stories) > 1:
        placed = [name for spread in spreads for name in _placed_stories(spread)]
        # Stories on parent pages are the running headers and footers.
        running = {name for parent in parents for name in _framed_stories(parent)} - set(placed)
        order = _with_anchored(placed + [name for name in order if name not in running], stories) or order
    text = "\n".join(filter(None, (story_text(stories[name]) for name in order)))
    extras.add_headers_footers(story_text(stories[name]) for name in stories.keys() - set(order))
    content = Content("idml", text, extras=extras)
    return with_metadata(content, package.read(_METADATA)) if _METADATA in package else content


def _framed_stories(root: xml.Element) -> list[str]:
    return [frame.get("ParentStory") for frame in root.iter(*_FRAMES)]


def _with_anchored(names: list[str], stories: dict[str, xml.Element]) -> list[str]:
    """List each story once, followed by those whose frames are anchored in its text."""
    order: dict[str, None] = {}
    waiting = names[::-1]
    while waiting:
        name = waiting.pop()
        if name in stories and name not in order:
            order[name] = None
            waiting += reversed(_framed_stories(stories[name]))
    return list(order)


def _placed_stories(spread: xml.Element) -> Iterator[str]:
    """Return the stories that begin on a spread: page by page, then from the top, then from the left."""
    page_edges = sorted(_to_spread(page, 0, 0)[0] for page in spread.iter("Page"))

    def place(frame: xml.Element) -> tuple[int, int, float]:
        anchors = [_numbers(point.get("Anchor", "0 0")) for point in frame.iter("PathPointType")] or [[0, 0]]
        xs, ys = zip(*(_to_spread(frame, anchor[0], anchor[1]) for anchor in anchors), strict=True)
        page = sum(edge <= (min(xs) + max(xs)) / 2 for edge in page_edges[1:])
        return page, round(min(ys)), min(xs)

    first_frames = (frame for frame in spread.iter(*_FRAMES) if frame.get("PreviousTextFrame", _NO_FRAME) == _NO_FRAME)
    return (frame.get("ParentStory") for frame in sorted(first_frames, key=place))


def _to_spread(item: xml.Element, x: float, y: float) -> tuple[float, float]:
    """Convert a point from an item's own coordinates to the spread's, through those of each group around it."""
    for element in (item, *item.iterancestors()):
        if element.tag != "Spread" and (matrix := element.get("ItemTransform")):
            a, b, c, d, across, down = _numbers(matrix)
            x, y = a * x + c * y + across, b * x + d * y + down
    return x, y


def _numbers(attribute: str) -> list[float]:
    return [float(number) for number in attribute.split()]
