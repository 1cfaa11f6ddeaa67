import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dedup.sources.containers.wikis.export import DumpedPage, ExportRole
from dedup.sources.containers.wikis.pages import dumped_part

MARKUPS = ["confluence-storage", "confluence-wiki", "dokuwiki", "mediawiki"]


def text_of(markup, source):
    return dumped_part(DumpedPage("Page", ExportRole(markup=markup), source), "")[1]


def macro(name, inside):
    return f'<ac:structured-macro ac:name="{name}">{inside}</ac:structured-macro>'


def parameter(name, value):
    return f'<ac:parameter ac:name="{name}">{value}</ac:parameter>'


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("<p>Caf&eacute;&nbsp;<b>op</b>en</p><p>Next</p>", "Café open\nNext"),
        (
            macro("code", parameter("language", "c") + "<ac:plain-text-body><![CDATA[a<b\nc]]></ac:plain-text-body>"),
            "a<b\nc",
        ),
        (macro("info", parameter("title", "Note") + "<ac:rich-text-body><p>Hot</p></ac:rich-text-body>"), "Note\nHot"),
        (f"<p>Is {macro('status', parameter('colour', 'Red') + parameter('title', 'late'))}.</p>", "Is late."),
        ('<p>See <ac:link><ri:page ri:space-key="HR" ri:content-title="Pump" /></ac:link> now</p>', "See Pump now"),
        ('<ac:link><ri:page ri:content-title="Pump"/><ac:link-body>this</ac:link-body></ac:link>', "this"),
        ('<p><ac:image><ri:attachment ri:filename="a.png"/></ac:image><ac:emoticon ac:name="tick"/>Done</p>', "✓Done"),
        (
            "<ac:task><ac:task-id>1</ac:task-id><ac:task-status>complete</ac:task-status><ac:task-body>Do</ac:task-body></ac:task>",
            "☒ Do",
        ),
        ('<p>Due <time datetime="2024-02-03" /><ac:placeholder>Type here</ac:placeholder></p>', "Due 2024-02-03"),
        (
            "<ac:adf-node><ac:adf-content>Once</ac:adf-content></ac:adf-node> <ac:adf-fallback>Once</ac:adf-fallback>",
            "Once",
        ),
    ],
)
def test_confluence_storage_format(source, text):
    assert text_of("confluence-storage", source) == text


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("h2. Title\n* *_One_* item\n## {color:red}two{color} (/)", "Title\nOne item\n1. two ✓"),
        ("[Label|http://a.example] [Page] !a.png|thumbnail! {{a_b_c}} \\[x\\]", "Label Page a_b_c [x]"),
        ("{panel:title=Note|border=1}Hot{panel}{toc}{code:java}a[0] = *b*;{code}", "Note\nHot\na[0] = *b*;"),
        ("||A||B||\n|[c|d]|e|", "A\nB\nc\ne"),
        ("A well-known snake_case_name, 2*3*4 - and 5 - 1", "A well-known snake_case_name, 2*3*4 - and 5 - 1"),
    ],
)
def test_confluence_wiki_markup(source, text):
    assert text_of("confluence-wiki", source) == text


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (
            "== Head ==\n**Bold** and //slanted//\nwrapped\\\\ broken ~~NOTOC~~",
            "Head\nBold and slanted wrapped\nbroken",
        ),
        (
            "[[a:b|Label]] [[ns:page]] [[x|{{a.png}}]] {{b.png?5|c}} http://a.example//b",
            "Label page http://a.example//b",
        ),
        ("  * One\n    - Two\n> Quote\n----\n^ A ^ [[b|B]] ^\n| c | ::: |", "One\n1. Two\nQuote\nA\nB\nc\n¦"),
        ("<code c>a // b\n**p</code>%%**x**%% <nowiki>[[y]]</nowiki>\n  z // w", "a // b\n**p\n**x** [[y]]\nz // w"),
        ("Hot((Over 60 (sixty) degrees)) water <WRAP tip>here</WRAP>", "Hot water here\nOver 60 (sixty) degrees"),
    ],
)
def test_dokuwiki_markup(source, text):
    assert text_of("dokuwiki", source) == text


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("==Head==\n'''Bold''' [[a|b]]s\n[[c]] [http://a.example d] &amp;<!-- e -->__TOC__", "Head\nBold bs c d &"),
        ("L''''arpa''' e\n\nun'''unione''", "L'arpa e\nun'unione"),
        ("* One\n** Two\nAfter\n;Term:Meaning", "One\nTwo\nAfter\nTerm\nMeaning"),
        (
            "Hot<ref>Source</ref> water[[File:a.png|thumb|200px|A [[tap]]]][[Category:B]][[de:C]]",
            "Hot water\nSource\nA tap",
        ),
        ("{{Infobox\n | power = 12 kW\n | fuel = gas\n}}{{Note|Mind the step}}", "Mind the step\n12 kW\ngas"),
        ('{| class="x"\n|+ Sizes\n|-\n! A !! B\n|-\n| style="y" | c || d\n|}', "Sizes\nA\nB\nc\nd"),
        ("<pre>a\n[[b]]</pre><nowiki>''c''</nowiki>", "a\n[[b]]\n''c''"),
        ("<p>Ping <hostname> now", "Ping <hostname> now"),
        ("#WEITERLEITUNG [[Pumpe]]", ""),
        ("#Open [[Pump]]\n#Close it", "1. Open Pump\n2. Close it"),
        ("See [[faq:Returns]].[[ceb:Uli]]", "See faq:Returns."),
    ],
)
def test_mediawiki_markup(source, text):
    assert text_of("mediawiki", source) == text


@pytest.mark.parametrize("markup", MARKUPS)
@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.text("abcdéß中я019", min_size=1, max_size=8), min_size=1, max_size=20))
def test_plain_words_pass_through_every_markup(markup, words):
    assert text_of(markup, " ".join(words)) == " ".join(words)


@pytest.mark.parametrize("mark", ["{{", "[[", "<div>", "<"])
def test_a_mediawiki_page_with_countless_open_marks_keeps_its_words(mark):
    assert text_of("mediawiki", f"{mark}word " * 1000) == " ".join(["word"] * 1000)
