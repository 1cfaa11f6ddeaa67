"""The third step, on records that the released fixtures lack. `tests/released` has the rest."""

from contextlib import closing

from dedup.index import derived, files, open_index, records, scans
from dedup.index.codec import encode, encode_packed, sealed
from dedup.index.migrations import empty_index
from dedup.model.web import Visit

TRAITS = {"margins": "ab12"}
# A name that is not UTF-8 is stored as JSON, and users' own keys may be spelt like a field.
DOCUMENT = {"format": "docx", "name": "/share/caf\udce9.docx", "source": "/share", "body": 7, "traits": TRAITS}
PAGE = {"format": "html", "name": "", "source": "", "body": 8}
SCAN = {"sources": [], "started": 1.0, "version": "", "scale": "", "duplicate": 1.0, "similar": 0.9}
FINDINGS = {
    "scan": SCAN | {"settings": {"wikis": {"body": "https://wiki.example"}}},
    "documents": [],
    "pairs": [],
    "merits": {0: [0, 0, True, True, 0, 0.0, 5.0, 2, 300, False]},
}


def test_renamed_fields_keep_their_values(tmp_path):
    with closing(empty_index(tmp_path / "index.sqlite", 2)) as old:
        old.execute("INSERT INTO readings VALUES (1, 'key', 'ocr', 'signature')")
        for at, part in enumerate([{"format": "docx", "traits": TRAITS}, {"format": "pdf"}, {"format": "pdf"}]):
            old.execute("INSERT INTO parts VALUES (1, ?, 0, ?)", (at, encode(part)))
        for name, piece in {"documents": [DOCUMENT], "findings": FINDINGS, "background": {"bodies": b"7"}}.items():
            old.execute("INSERT INTO scan_pieces VALUES (x'', ?, ?)", (name, encode_packed(piece)))
        visit = {"url": "u", "documents": [PAGE], "markup": {"links": {"body": ["a"]}}}
        old.execute("INSERT INTO records VALUES ('web-visits', x'75', ?)", [encode(visit)])
        old.execute("INSERT INTO derived VALUES ('dedup.text.overlap.overlap_of', 7, 8, x'', ?)", [sealed(b"result")])

    with open_index(tmp_path) as index:
        findings = scans.findings_of(index, scans.Scope(()))
        (document,) = findings.documents
        assert (document.name, document.text_id, document.traits.headers_footers) == (DOCUMENT["name"], 7, "ab12")
        assert (findings.ranks[0].words, findings.scan.settings) == (300, FINDINGS["scan"]["settings"])
        assert scans.corpus_model_of(index, scans.Scope(())).text_ids == b"7"
        assert next(files.parts_of(index, [1]))[1].part.traits.headers_footers == "ab12"
        assert files.extractions_of(index, "key", 0) == [(1, "ocr docx pdf", "signature")]
        visit = records.get(index, "web-visits", "u", Visit)
        assert (visit.document.text_id, visit.markup.links) == (8, {"body": ("a",)})
        assert derived.lookup(index, "overlap", derived.Key(7, 8)) == b"result"
