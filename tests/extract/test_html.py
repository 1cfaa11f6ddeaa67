import time

import pytest

from dedup.extract.html import fragment_text
from tests.extract.outcomes import content, paragraphs

PROSE = "Claims must reach the finance team within thirty days, and a manager must sign them."
LINKS = "".join(f'<li><a href="/{number}">Another page</a></li>' for number in range(8))
ARTICLE = '<meta property="og:type" content="article">'


def page(body, head=""):
    return f"<html><head>{head}</head><body>{body}</body></html>"


def test_blocks_part_words_and_inline_tags_do_not():
    markup = (
        "<p title='a>b'>un<b>bro</b>ken\n line<br>next</p><table><td>a<td>b</table><pre>x\ny</pre>&amp;lt; &lt;i&gt;"
    )
    assert fragment_text(markup).split("\n") == ["unbroken line", "next", "a", "b", "x", "y", "&lt; <i>"]


def test_what_a_browser_does_not_show_is_left_out():
    assert fragment_text("a<script>b</script><!-- <p>c --><style>d</style><ruby>東<rt>とう</rt></ruby>") == "a東"


@pytest.mark.parametrize("mark", ['div id="main-content"', "main", 'div role="main"', 'div id="mw-content-text"'])
def test_marked_content_is_kept_whole_with_its_lists_of_links(mark):
    body = f"<div>Welcome, guest</div><{mark}><h1>Index</h1><ul>{LINKS}</ul></{mark.split()[0]}><p>{PROSE}</p>"
    assert paragraphs(page(body)) == ["Index", *["Another page"] * 8]


def test_an_unmarked_page_loses_its_menus_and_footer():
    cells = f"<td><ul>{LINKS}</ul></td><td><h1>Travel</h1><p>{PROSE}</p><ul><li><a href=x>The form</a></ul></td>"
    assert paragraphs(page(f"<table><tr>{cells}</tr></table><div id=footer>© Acme</div>")) == [
        "Travel",
        PROSE,
        "The form",
    ]


def test_a_document_saved_as_html_loses_nothing():
    body = (
        f"<header><h1>Travel</h1></header><p>Short</p><div><p>{PROSE}</p></div><aside>See <a href=x>it</a> too</aside>"
    )
    assert paragraphs(page(body)) == ["Travel", "Short", PROSE, "See it too"]


def test_an_article_is_parted_from_teasers_and_comments():
    story = f"<p>{PROSE}</p>" * 4 + f"<div class=share-bar>Share this</div><ul>{LINKS}</ul>"
    body = f"<h1>News</h1><div><span class=meta><div>{story}</div></span></div><div id=comments><p>{PROSE}</p></div>"
    assert paragraphs(page(f"<ul>{LINKS}</ul>{body}", ARTICLE)) == ["News", *[PROSE] * 4]


def test_a_manual_that_calls_itself_an_article_loses_nothing():
    body = (
        f"<main><h2 id=a>Sharing</h2><div class=related>See below</div><div>{f'<p>{PROSE}</p>' * 3}</div><pre>ls</pre>"
    )
    assert paragraphs(page(body, ARTICLE)) == ["Sharing", "See below", *[PROSE] * 3, "ls"]


def test_trafilatura_reads_articles_when_chosen():
    pytest.importorskip("trafilatura")
    story = [f"{PROSE} That is rule {number}." for number in range(5)]
    body = f"<nav><ul>{LINKS}</ul></nav><article>{''.join(map('<p>{}</p>'.format, story))}</article>"
    assert paragraphs(page(body), articles="trafilatura") == story


@pytest.mark.parametrize(
    ("encoding", "declared"), [("utf-8", ""), ("utf-16", "utf-8"), ("cp1252", "windows-1252"), ("cp1252", "utf-8")]
)
def test_the_encoding_may_be_undeclared_or_wrongly_declared(encoding, declared):
    text = "Die schöne Frau hat für den Kaffee 15,50 € bezahlt, und später grüßte sie."
    assert paragraphs(page(text, f'<meta charset="{declared}">' if declared else "").encode(encoding)) == [text]


def test_properties_are_reported_but_are_not_text():
    head = '<title>Leave</title><meta name=Author content=HR><meta name="dcterms.modified" content="2020-01-01">'
    found = content(page("Text", head))
    assert (found.text, found.title, found.author, found.dated) == ("Text", "Leave", "HR", 1577836800)


def test_deep_nesting_is_no_obstacle():
    assert paragraphs(page("<div>" * 2000 + f"<a href=x>See</a> {PROSE}")) == [f"See {PROSE}"]


@pytest.mark.parametrize("tag", ["<font face=Symbol>", "<sup>", "<sub>", "<s>", "<span hidden>"])
def test_tags_that_are_left_open_do_not_slow_reading(tag):
    start = time.process_time()
    assert len(fragment_text(f"{tag}a " * 4000).split()) == 4000
    assert time.process_time() - start < 2


def test_an_inner_font_ends_a_symbol_font():
    assert fragment_text("<font face=Symbol>m<font face=Arial>g<b>m<font face=Symbol>a</font></b></font>b") == "μgmαβ"


def test_formatting_that_says_nothing_is_no_trait():
    body = "<p class=a>1<sup>st</sup> of 10<sup>6</sup></p><pre>  a\n  b</pre><ul><li>c</ul>"
    assert content(page(body, "<style>.a{background:red}.a:after{content:''}.b{display:none}</style>")).traits is None
