from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.extract.builders import compound_file
from tests.extract.mails import Letter, eml, msg, msg_streams
from tests.extract.outcomes import content, paragraphs, refusal
from tests.sources.builders import PNG, read, write, zipped

TERMS, LOGO = b"The quay is let for a year. ".ljust(4096), PNG.ljust(4096)
BODY = '<p>Do <s>not</s> sign <a href="https://example.org/a">it</a>.<img src="cid:logo"></p>'
LETTER = Letter(
    html=BODY, files=(("terms.txt", TERMS), ("cid:logo", LOGO), ("", Letter("Earlier"))), cc="b@example.org"
)
PLAIN = "From: zoe@example.org\nTo: crew@example.org\nSubject: Mooring\n\nPlease sign it.\n"
RELAYS = "Received: from a.example.org by b.example.org;\n\tWed, 1 May 2024 08:00:00 +0000\n" * 800
SAVERS = pytest.mark.parametrize("save", [eml, msg])


def seen(data):
    found = content(data)
    return found.text, found.traits


def test_a_mail_is_the_same_as_eml_and_as_msg():
    assert seen(eml(LETTER)) == seen(msg(LETTER))
    assert paragraphs(eml(LETTER)) == [
        "From: Zoë Hart <zoe@example.org>",
        "To: crew@example.org",
        "Cc: b@example.org",
        "Date: 2024-05-01 08:00:00 UTC",
        "Subject: Mooring",
        "Attachments: Earlier, terms.txt",
        "Do ~~not~~ sign it.",
    ]


@pytest.mark.parametrize(
    "before",
    ["", RELAYS, "From zoe@example.org Wed May  1 08:00:00 2024\n", "\ufeffX-Spam-Score: 1\nMessage-ID: <1@a>\n"],
    ids=["bare", "relays", "envelope", "filter"],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_what_servers_add_is_harmless(before, line_end):
    found = content((before + PLAIN).replace("\n", line_end))
    assert (found.format, found.text, found.traits) == ("eml", PLAIN.replace("\n\n", "\n").strip(), seen(PLAIN)[1])


def test_a_received_msg_file_names_the_parties_as_its_headers_do():
    headers = "Microsoft Mail Internet Headers Version 2.0\r\nTo: Crew <crew@example.org>\r\n"
    data = compound_file(msg_streams(Letter(), 32) | {"__substg1.0_007D001F": headers.encode("utf-16-le")})
    assert paragraphs(data)[1] == "To: Crew <crew@example.org>"


def test_a_typed_memo_is_plain_text_and_an_unknown_header_is_not_lost():
    assert content("From: Finance\nTo: All staff\nSubject: Claims\n\nHurry.").format == "txt"
    assert seen(f"{RELAYS}Project: 12\n{PLAIN}") != seen(f"{RELAYS}Project: 13\n{PLAIN}")


def test_html_is_taken_out_of_the_rtf_that_outlook_wraps_it_in():
    rtf = (
        rb"{\rtf1\ansi\ansicpg1252\fromhtml1{\fonttbl{\f1\fcharset204 Arial;}}"
        rb"{\*\htmltag64 <p>}\htmlrtf {\b no\htmlrtf0 "
        rb"Caf\'e9 \u8364?5{\*\htmltag84 <sup>}2{\*\htmltag92 </sup>}\htmlrtf }\f1\htmlrtf0  \'e4\'e0}"
    )
    assert paragraphs(msg(Letter(), rtf))[-1] == "Café €5² да"
    assert paragraphs(msg(Letter(), rb"{\rtf1 Rich text}"))[-1] == "Rich text"


def test_a_mail_that_is_encrypted_is_listed():
    locked = "Content-Type: application/pkcs7-mime; smime-type=enveloped-data\n"
    assert refusal(locked + PLAIN).status == "encrypted"


def test_a_mail_without_its_last_boundary_is_read_but_not_vouched_for():
    text, traits = seen(eml(LETTER).rstrip().rpartition(b"\n")[0])
    assert (text, traits.opaque, seen(eml(LETTER))[1].opaque) == (seen(eml(LETTER))[0], True, False)


@pytest.mark.parametrize("html", ["<html></html>", "<style>p {}</style><p>&nbsp;</p>", '<img src="a.png">'])
def test_the_plain_body_stands_in_for_a_rich_one_without_words(html):
    letter = Letter(html=html)
    plain = {"__substg1.0_1000001F": "The same in plain text".encode("utf-16-le")}
    assert paragraphs(eml(letter))[-1] == "The same in plain text"
    assert seen(compound_file(msg_streams(letter, 32) | plain)) == seen(eml(letter))


@SAVERS
@pytest.mark.parametrize("change", [{"subject": "Quay"}, {"to": "a@b.org"}, {"sent": LETTER.sent + timedelta(1)}])
def test_another_head_makes_another_mail_and_no_version(save, change):
    assert seen(save(LETTER._replace(**change)))[1].other != seen(save(LETTER))[1].other


@SAVERS
def test_an_attachment_is_bound_to_its_name(save):
    one, other = TERMS, TERMS.upper()
    swapped = [Letter(files=(("a.txt", a), ("b.txt", b))) for a, b in ((one, other), (other, one))]
    assert seen(save(swapped[0])) != seen(save(swapped[1]))


@SAVERS
def test_attachments_are_members_and_the_mail_stays_a_loose_file(save, tmp_path):
    forwarded = Letter("Fwd: a/b", files=(("../pack.zip", zipped({"terms.txt": TERMS}).ljust(4096, b"\0")),))
    found = read(write(tmp_path, {"mail": save(LETTER._replace(files=(*LETTER.files[:2] * 2, ("", forwarded))))}))
    assert [(it.member, it.status, it.is_loose_file) for it, _ in found] == [
        ("", "ok", True),
        ("terms.txt", "ok", False),
        ("terms.txt (2)", "ok", False),
        ("Fwd: a-b", "ok", False),
        ("Fwd: a-b!/pack.zip!/terms.txt", "ok", False),
    ]


@pytest.mark.parametrize("limit", [{"nesting": 1}, {"members": 1}])
def test_attachments_keep_to_the_limits_of_archives(limit, tmp_path):
    letter = Letter(files=(("", Letter(files=(("terms.txt", TERMS),))),))
    found = read(write(tmp_path, {"mail": eml(letter)}), **limit)
    assert [it.status for it, _ in found] == ["ok", "ok", "too-large"]


def test_a_mailbox_over_the_size_limit_is_still_called_one(tmp_path):
    [(document, _)] = read(write(tmp_path, {"a.pst": b"!BDN\0\0\0\0SM" + bytes(5000)}), file_mb=0.001)
    assert (document.status, "mailbox" in document.detail) == ("unsupported", True)


CHANGES = [
    lambda it, word: it._replace(subject=f"{it.subject} {word}"),
    lambda it, word: it._replace(sender=word + it.sender),
    lambda it, word: it._replace(to=word + it.to),
    lambda it, word: it._replace(to=it.cc, cc=it.to),
    lambda it, word: it._replace(sent=it.sent + timedelta(minutes=len(word))),
    lambda it, word: it._replace(html=it.html.replace("/a", f"/a{word}", 1)),
    lambda it, word: it._replace(html=it.html.replace("<s>", "")),
    lambda it, word: it._replace(files=it.files[1:]),
    lambda it, word: it._replace(files=((f"{word}-terms.txt", TERMS), *it.files[1:])),
    lambda it, word: it._replace(files=(("terms.txt", TERMS + word.encode()), *it.files[1:])),
    lambda it, word: it._replace(files=(it.files[0], ("cid:logo", LOGO + word.encode()), it.files[2])),
    lambda it, word: it._replace(files=(*it.files[:2], ("", Letter("Earlier", word)))),
]


@SAVERS
@pytest.mark.parametrize("change", CHANGES)
@settings(derandomize=True, deadline=None, max_examples=3)
@given(st.text("abcxyz019", min_size=1, max_size=8))
def test_one_visible_change_is_never_the_same_mail(save, change, word):
    assert seen(save(change(LETTER, word))) != seen(save(LETTER))
