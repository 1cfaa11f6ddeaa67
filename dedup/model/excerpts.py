"""A change between two texts, quoted for a reader."""

from msgspec import Struct


class Excerpt(Struct, frozen=True, omit_defaults=True, gc=False):
    """One change as a reader sees it: whole values, such as a date, and the unchanged words around them."""

    a: str
    b: str
    before: str = ""
    after: str = ""
    times: int = 1
    minor: bool = False  # a rewording, and not one value or word in place of another
