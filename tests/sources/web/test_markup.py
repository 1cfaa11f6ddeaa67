from dedup.sources.web.markup import MOST_LINKS, read_markup

URL = "https://w.example/docs/page"


def test_links_follow_the_base_and_keep_their_texts():
    markup = read_markup(
        '<base href="/v2/"><a href="a#x">Read <b>this</b>\n now</a><a href="a"><img alt="Logo"></a>'
        '<a href="mailto:a@b.example">Mail</a><iframe src="b"></iframe><!-- <a href="c">Old</a> -->'
        "<script>document.write('<a href=\"d\">')</script>",
        URL,
        [],
    )
    assert markup.links == {"https://w.example/v2/a": ("Read this now", "Logo"), "https://w.example/v2/b": ()}


def test_metadata_comes_from_tags_and_headers():
    markup = read_markup(
        '<html lang="de-CH"><title> Ein  Titel </title><META NAME="Description" content="Kurz">'
        '<link rel="Canonical" href="page"><link rel="alternate" hreflang="fr" href="/fr/page">'
        '<body><svg><title>Icon</title></svg><input type="PASSWORD">',
        URL,
        [{"url": "/other", "rel": "canonical"}],
    )
    assert (markup.title, markup.description, markup.language) == ("Ein Titel", "Kurz", "de-CH")
    assert markup.canonicals == ["https://w.example/other", URL]
    assert markup.alternates == {"fr": "https://w.example/fr/page"}
    assert markup.asks_password


def test_a_link_after_many_unclosed_tags_is_found():
    assert "https://w.example/end" in read_markup("<div><font>" * 20_000 + '<a href="/end">End</a>', URL, []).links


def test_the_number_of_links_is_bounded():
    html = "".join(f"<a href=x:{number}>" for number in range(MOST_LINKS)) + "<a href=/late>"
    assert not read_markup(html, URL, []).links


def test_a_page_without_elements_has_no_links():
    assert not any(read_markup(html, URL, []).links for html in ("", " ", "<!-- -->", "\0", "<"))
