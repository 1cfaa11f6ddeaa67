"""One visible thing changed in a page gives another text or other traits; moving or saving the page does not."""

import random
from email.message import EmailMessage

import pytest

from dedup.extract.html import fragment_text
from dedup.sources.containers.wikis.export import DumpedPage, ExportRole
from dedup.sources.containers.wikis.pages import dumped_part
from tests.extract.outcomes import content


def macro(name, colour):
    parameter = f'<ac:parameter ac:name="colour">{colour}</ac:parameter>'
    return f'<ac:structured-macro ac:name="{name}">{parameter}</ac:structured-macro>'


def each(template, *values):
    return [template.replace("@", value) for value in values]


# Each list holds the ways in which one thing on a page can be.
HTML = [
    each("<p><input type=checkbox @> Agreed</p>", "", "checked"),
    each("<p><input type=radio @>Yes</p>", "", "checked"),
    each('<p>Sum <input value="@"></p>', "5", "6", ""),
    each("<select><option>Low<option @>High</select>", "", "selected"),
    each("<ul class=inline-task-list><li class='@'>Call</ul>", "", "checked"),
    each('<p>Tested <img class="emoticon" alt="(@)"></p>', "tick", "cross", "warning"),
    each("<p>Do @ sign</p>", "not", "<del>not</del>"),
    each("<p>Do <span @>not</span> pay</p>", "", 'style="text-decoration: line-through"'),
    each("<style>.c3{text-decoration:line-through}</style><p>Do <b class=@>not</b> go</p>", "c2", "c3"),
    each("<p>Do <span @>not</span> wait</p>", "", "hidden"),
    each("<p>10@</p>", "6", "<sup>6</sup>"),
    each("<p><math><@><mi>x</mi><mn>2</mn></@></math></p>", "mfrac", "msup", "msub"),
    each("<p>5 <font face=@>m</font>g</p>", "Arial", "Symbol"),
    each(
        "<table><tr><td>Dogs@</table>", "<td>X<td>", "<td><td>X", "<td><img src=t.png><td>", "<td><td><img src=t.png>"
    ),
    each("<ol @><li><p>Open<li>Close</ol>", "", "start=2", "type=a", "reversed"),
    each("<p>Plan <img src='@'></p>", "a.png", "b.png", "x/a.png", "data:image/png;base64,AAAA", "data:,b"),
    ["<p>Cats <img src=y.png> Birds <img src=n.png></p>", "<p>Cats <img src=n.png> Birds <img src=y.png></p>"],
    each("<p><a href='@'>The form</a></p>", "a.pdf", "b.pdf", "a.pdf?year=2"),
    each("<p>See @</p>", "<iframe src=a></iframe>", "<iframe src=b></iframe>", "<object data=a></object>", ""),
    each("<p>Chart <img src=@_files/image001.png></p>", "North", "South"),
    each("<p>Watch <video><source src=@></video></p>", "a.mp4", "b.mp4"),
    each("<p>Level <svg><rect width='@'/></svg></p>", "1", "2"),
    each("<p>Safe <i class='fa fa-@'></i></p>", "check", "times"),
    each("<p>2@ units</p>", "n", "<sup>n</sup>", "<sub>n</sub>"),
    each("<p>101@</p>", "2", "<sub>2</sub>"),
    each("<p>3<span style='vertical-align: @'>k</span></p>", "baseline", "super", "sub"),
    each("<style>.y:before{content:'✓'} .n::before{content:'✗'}</style><ul><li class=@>Backup</ul>", "y", "n", "z"),
    each("<style>p .x, #q {display: none}</style><p>It is <span class=@>not</span> covered</p>", "w", "x"),
    each("<style>.r{background:red}.g{background:green}</style><table><tr><td class=@>North</table>", "r", "g"),
    each("<table><tr@>South</table>", "><td", "><td bgcolor=red", "><td bgcolor=green", " bgcolor=red><td"),
    each("<ul><li>Pets<ul><li>Cats too@</ul>", "<li>Dogs too</ul>", "</ul><li>Dogs too"),
    each("<pre>if old:\n  ask()\n@delete()</pre>", "", "  "),
]
PAGES = {
    "html": HTML,
    "confluence-html": [it for it in HTML if "<style>" not in it[0]],
    "markdown": [
        each("- [@] Call", " ", "x"),
        each("Do @ sign", "not", "~~not~~", "<del>not</del>"),
        each("10@", "6", "<sup>6</sup>"),
        each("| A | B | C |\n|---|---|---|\n| Dogs |@|", " X | ", " | X "),
        each("Steps\n\n@ Open\n\nDone", "1.", "2.", "-"),
        each("Plan ![](@.png)", "a", "b"),
        each("[The form](@.pdf)", "a", "b"),
    ],
    "confluence-storage": [
        each(
            "<ac:task><ac:task-status>@</ac:task-status><ac:task-body>Call</ac:task-body></ac:task>",
            "complete",
            "incomplete",
        ),
        each('<p>Tested <ac:emoticon ac:name="@"/></p>', "tick", "cross"),
        [macro("status", "Red"), macro("status", "Green"), macro("panel", "Red")],
        each('<p><ac:image><ri:attachment ri:filename="@.png"/></ac:image></p>', "a", "b"),
        each('<ac:link><ri:page ri:content-title="@"/><ac:link-body>this</ac:link-body></ac:link>', "A", "B"),
        each('<p>Ask <ac:link><ri:user ri:userkey="@"/></ac:link></p>', "1", "2"),
        each("<p>Do @ sign</p>", "not", "<s>not</s>"),
    ],
    "confluence-wiki": [
        each("Tested (@)", "/", "x", "!"),
        each("Do @ sign", "not", "-not-"),
        each("10@", "6", "^6^"),
        each("|Dogs|@|", "X| ", " |X"),
        each("@ Open", "#", "*"),
        each("{status:colour=@}", "Red", "Green"),
        each("Plan !@.png!", "a", "b"),
        each("[The form|@]", "A", "B"),
        each("2 @", "n", "^n^", "~n~"),
        each("* Pets\n** Cats\n@ Dogs", "*", "**"),
        each("{code}if old:\n@delete(){code}", "", "  "),
    ],
    "mediawiki": [
        each("{{@}}", "Approved", "Obsolete"),
        each("{{Box|@=5}}", "debit", "credit"),
        each("Do @ sign", "not", "<s>not</s>"),
        each("10@", "6", "<sup>6</sup>"),
        each("{|\n|-\n| Dogs || @\n|}", "X || ", " || X", "{{Yes}} || ", " || {{Yes}}"),
        each("@ Open", "#", "*"),
        each("Plan [[File:@.png|thumb]]", "a", "b"),
        each("[[@|The form]]", "A", "B"),
        each("[https://example.org/@ The site]", "a", "b"),
        each("[[Category:@]]", "Current", "Retired"),
        each("2@", "n", "<sup>n</sup>", "<sub>n</sub>"),
        each("{|\n|@|Leave||Work\n|}", "colspan=1", "colspan=2", "rowspan=2", 'style="background:red"', "bgcolor=tan"),
        each("{|\n|- @\n|North\n|}", "", "bgcolor=red"),
        each("* Pets\n** Cats\n@ Dogs", "*", "**"),
        each("<pre>if old:\n@delete()</pre>", "", "  "),
    ],
    "dokuwiki": [
        each("Do @ sign", "not", "<del>not</del>"),
        each("10@", "6", "<sup>6</sup>"),
        each("| Dogs |@|", " X | ", " | X "),
        each("  @ Open", "-", "*"),
        each("Plan {{@.png}}", "a", "b"),
        each("[[@|The form]]", "a", "b"),
        each("<WRAP @>Hot</WRAP>", "tip", "alert"),
        each("{{page>@}}", "a", "b"),
        each("2@", "n", "<sup>n</sup>", "<sub>n</sub>"),
        each("  * Pets\n    * Cats\n@* Dogs", "  ", "    "),
        each("<code>if old:\n@delete()</code>", "", "  "),
    ],
}


def seen(markup, blocks):
    source = "\n\n".join(["Notice", *blocks])
    if markup in ("html", "markdown"):
        found = content(source, markup) if markup == "markdown" else content(f"<html><main>{source}</main></html>")
        return found.text, found.traits
    source = f"<div id=main-content>{source}</div>" if markup == "confluence-html" else source
    part, text = dumped_part(DumpedPage("Page", ExportRole(markup=markup), source), "")
    return text, part.traits


@pytest.mark.parametrize("markup", PAGES)
@pytest.mark.parametrize("seed", range(5))
def test_one_visible_change_is_never_the_same_page(markup, seed):
    chance = random.Random(seed)
    things = chance.sample(PAGES[markup], len(PAGES[markup]))
    page = [chance.choice(ways) for ways in things]
    for at, ways in enumerate(things):
        assert len({seen(markup, [*page[:at], way, *page[at + 1 :]]) for way in ways}) == len(ways), ways


@pytest.mark.parametrize(
    "ways",
    [
        each("<img src='@a.png'>", "img/", "/img/", "../../img/", "https://a.example/img/", "//mirror.example/img/"),
        each("<img src='@a.png'>", "./Plan_files/", "Plan%20(2)_files/", "Plan-Dateien/"),
        each("<a href='@'>Form</a>", "/f?a=1", "../f?a=1&utm_source=mail", "/f;jsessionid=9?a=1"),
        each("<input type=hidden value=@><img width=1 height=1 src=@.gif>", "a", "b"),
        each("<nav><img src=@.png><a href=@>Home</a></nav>", "a", "b"),
    ],
)
def test_where_a_page_lies_and_who_fetched_it_is_harmless(ways):
    assert len({seen("html", [way]) for way in ways}) == 1


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<ol start=3><li><p>a<ol type=I><li value=4>b</ol><li><input type=checkbox>c</ol>", "3. a\nIV. b\n4. ☐ c"),
        ("<ol style='list-style: none'><li>a</ol>", "a"),
        ("<s>not <del>ever</del></s> 10<sup>-6</sup> 1<sup>st</sup>", "~~not ever~~ 10⁻⁶ 1st"),
        ("<table><tr><td>a<td>&nbsp;<td>b<td><td><tr><td><td></table>", "a\n¦\nb\n¦"),
        ("<select><option>a<option selected>b</select><input value='<c>'>", "b <c>"),
        ("<p><span style='mso-list:Ignore'>2. </span>a<p><span style='mso-list:Ignore'>o </span>b", "2. a\nb"),
    ],
)
def test_marks_are_spelled_as_in_every_format(markup, text):
    assert fragment_text(markup) == text


def test_a_web_archive_counts_the_bytes_of_the_pictures_in_its_main_content():
    def archive(plan, logo):
        message = EmailMessage()
        message.set_content("<img src=logo.png><main>Plan <img src=plan.png></main>", subtype="html")
        for name, data in (("plan", plan), ("logo", logo)):
            message.add_related(data, "image", "png", headers=[f"Content-Location: https://a.example/{name}.png"])
        return content(message.as_bytes()).traits

    assert archive(b"a", b"a") == archive(b"a", b"b") != archive(b"b", b"a")
