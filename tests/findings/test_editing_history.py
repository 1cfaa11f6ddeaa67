import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn

from dedup.extract import extract, xml
from dedup.extract.history import pdf_history, xmp_history
from dedup.findings.editing_history import Descent, descent
from dedup.model.documents import Document
from dedup.settings import ReadSettings


def document(format, history):
    return Document(format, name="a", source="", history=history)


def read(data):
    content = extract(data, ReadSettings())
    return document(content.format, content.history)


def word_bytes(*sessions):
    file, saved = docx.Document(), io.BytesIO()
    file.add_paragraph("Some words.")
    if sessions:
        listed = "".join(f'<w:rsid w:val="{session:08X}"/>' for session in sessions)
        table = parse_xml(f'<w:rsids {nsdecls("w")}><w:rsidRoot w:val="{sessions[0]:08X}"/>{listed}</w:rsids>')
        file.settings.element.replace(file.settings.element.find(qn("w:rsids")), table)
    file.save(saved)
    return saved.getvalue()


def word(*sessions):
    return read(word_bytes(*sessions))


def packet(origin, *states, created="2024-05-06T07:08:09Z"):
    events = "".join(f'<rdf:li><rdf:Description e:instanceID="{state}"/></rdf:li>' for state in states[:-1])
    return f"""<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
        <rdf:Description xmlns:m="http://ns.adobe.com/xap/1.0/mm/" xmlns:xmp="http://ns.adobe.com/xap/1.0/"
            xmlns:e="http://ns.adobe.com/xap/1.0/sType/ResourceEvent#" m:InstanceID="{states[-1]}">
        <xmp:CreateDate>{created}</xmp:CreateDate><m:OriginalDocumentID>{origin}</m:OriginalDocumentID>
        <m:History><rdf:Seq>{events}</rdf:Seq></m:History></rdf:Description></rdf:RDF></x:xmpmeta>""".encode()


def adobe(format, origin, *states):
    return document(format, xmp_history(xml.parse(packet(origin, *states))))


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ((1, 2), (1, 2, 3), Descent.EARLIER),
        ((1, 2, 3), (1, 2), Descent.LATER),
        ((1, 2), (1, 2), Descent.SHARED),
        ((1, 2, 3), (1, 2, 4), Descent.FORKED),
        ((1, 2), (3, 4), Descent.UNKNOWN),
        ((1, 2), (3, 2), Descent.UNKNOWN),
        ((), (), Descent.UNKNOWN),
    ],
)
def test_word_files_are_ordered_by_their_sessions(a, b, expected):
    assert descent(word(*a), word(*b)) is expected


def test_sessions_do_not_make_two_files_differ():
    assert extract(word_bytes(1, 2), ReadSettings()).traits == extract(word_bytes(3), ReadSettings()).traits


def test_an_rtf_file_has_the_sessions_of_the_word_file_that_it_was():
    rtf = read(rb"{\rtf1{\*\rsidtbl \rsid255\rsid4096\rsid7}\rsidroot255 Some words.\par}")
    assert descent(word(255, 4096), rtf) is Descent.EARLIER


def test_layouts_are_ordered_by_their_saved_states_and_exports_are_not():
    first = adobe("idml", "x", "a", "b")
    assert descent(first, adobe("idml", "x", "a", "b", "c")) is Descent.EARLIER
    assert descent(first, adobe("idml", "x", "a", "c")) is Descent.FORKED
    assert descent(first, adobe("idml", "y", "d")) is Descent.UNKNOWN
    assert descent(first, adobe("pdf", "x", "a", "b", "c")) is Descent.SHARED
    assert descent(adobe("pdf", "x", "b", "c"), adobe("pdf", "x", "b", "d")) is Descent.SHARED


def test_a_pdf_does_not_take_the_history_of_a_picture_in_it():
    own, picture = packet("x", "a"), packet("y", "b", created="2019-01-01T10:00:00Z")
    assert pdf_history(b"%PDF-" + own + picture, "D:20240506070809Z") == xmp_history(xml.parse(own))
    assert pdf_history(b"%PDF-" + picture, "D:20240506070809Z") is None
