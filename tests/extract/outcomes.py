"""What `extract` makes of some bytes."""

import pytest

from dedup.errors import UnreadableError
from dedup.extract import extract
from dedup.settings import Reading


def content(data, hint="", **settings):
    return extract(data.encode() if isinstance(data, str) else data, Reading(**settings), hint)


def paragraphs(data, hint="", **settings):
    return content(data, hint, **settings).text.split("\n")


def refusal(data, **settings):
    with pytest.raises(UnreadableError) as caught:
        content(data, **settings)
    return caught.value
