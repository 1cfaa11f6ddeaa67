"""What `extract` makes of some bytes."""

import pytest

from dedup.errors import UnreadableError
from dedup.extract import extract
from dedup.settings import ReadSettings


def content(data, read_as="", **settings):
    return extract(data.encode() if isinstance(data, str) else data, ReadSettings(**settings), read_as)


def paragraphs(data, read_as="", **settings):
    return content(data, read_as, **settings).text.split("\n")


def refusal(data, **settings):
    with pytest.raises(UnreadableError) as caught:
        content(data, **settings)
    return caught.value
