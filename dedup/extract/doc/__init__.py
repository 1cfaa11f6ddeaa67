"""Word files from before 2007 (DOC), with tracked changes accepted. Names in `code` are those of Microsoft's [MS-DOC].

office_oxide gives no automatic numbers, symbols or ticks, so it reads only the files from before Word 97.
"""

from dedup.extract.content import Content
from dedup.extract.doc.document import read_document
from dedup.extract.doc.file import STREAMS, DocFile, is_word_97
from dedup.extract.ole import Container
from dedup.settings import ReadSettings


def read(data: bytes, settings: ReadSettings) -> Content:
    container = Container(data)
    if not is_word_97(main := container.stream("worddocument")):
        from dedup.extract import legacy_office

        return legacy_office.read(data, settings)
    text, extras = read_document(DocFile(main, container))
    return container.content("doc", text, extras, read=STREAMS)
