"""Rich Text Format, with its footnotes and text boxes, and with tracked changes accepted."""

import re

from dedup.extract.content import Content, document_date
from dedup.extract.history import rtf_history
from dedup.extract.paragraphs import one_line
from dedup.extract.rtf.parser import RtfParser
from dedup.settings import ReadSettings

_REVISED = re.compile(rb"\\revtim\s*\\yr(\d+)\s*\\mo(\d+)\s*\\dy(\d+)(?:\s*\\hr(\d+)\s*\\min(\d+))?")


def read(data: bytes, settings: ReadSettings) -> Content:
    document = RtfParser().parse(data)
    revised = _REVISED.search(data)
    date = "{:04}-{:02}-{:02}T{:02}:{:02}".format(*map(int, revised.groups(b"0"))) if revised else ""
    title, author = (one_line(document.properties.get(name)) for name in ("title", "author"))
    text = document.finish()
    return Content("rtf", text, title, author, document_date(date), document.extras, history=rtf_history(data))
