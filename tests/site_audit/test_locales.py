import pytest

from dedup.site_audit.locales import locale_of


@pytest.mark.parametrize(
    ("url", "lang", "code"),
    [
        ("https://shop.example.co.uk/terms", "en", "en-GB"),
        ("https://example.com.au/terms", "", "en-AU"),
        ("https://example.at/agb", "de", "de-AT"),
        ("https://example.ch/fr/terms", "fr", "fr-CH"),
        ("https://example.com/en-gb/terms", "en", "en-GB"),
        ("https://example.com/docs/pt_BR/terms", "", "pt-BR"),
        ("https://example.com/zh-hant/terms", "", "zh-Hant"),
        ("https://example.com/us/terms", "en", "en-US"),
        ("https://example.com/uk/terms", "en", "en-GB"),
        ("https://example.com/uk/terms", "uk", "uk"),
        ("https://example.com/ca/fr/terms", "fr", "fr-CA"),
        ("https://example.com/de/terms", "en", "de"),
        ("https://fr.example.com/terms", "fr", "fr"),
        ("https://example.com/terms?lang=es", "", "es"),
        ("https://example.com/it/terms", "it", "it"),
        ("https://example.com/it/terms", "en", ""),
        ("https://hr.example.com/hr/terms", "en", ""),
        ("https://example.io/v2/terms", "en-US", ""),
        ("http://127.0.0.1:8000/terms", "en", ""),
    ],
)
def test_a_url_names_its_language_and_country(url, lang, code):
    assert locale_of(url, lang, "en").code == code


def test_twins_share_the_rest_of_their_url():
    urls = ["https://example.com/terms", "https://example.de/de/terms/", "https://example.com/terms?lang=fr"]
    assert len({locale_of(url, "", "en").rest for url in urls}) == 1
