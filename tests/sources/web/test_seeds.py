import pytest

from dedup.errors import UsageError
from dedup.sources.web.seeds import check_seed, read_url_file

A, B = "https://w.example/a", "https://w.example/b?x=1"


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "urls.txt").write_bytes(text.encode(encoding))
    return read_url_file(tmp_path / "urls.txt")


@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}\n{A}",
        f"# pages\r\n\r\n  {A}  \r\n{B}  # the second\r\n",
        f'"{A}"\n"{B}"\n',
        f"Our pages\n\nURL\n{A}\n{B}\n",
        f'Title,Address,Owner\nFirst,{A},Ann\n,,\n"Second, too",{B},Bo\n',
        f"sep=;\nURL;Hits\n{A};1,5\n{B};2\n",
        f"{A}\tFirst\n{B}\tSecond\n",
        f"{A},First\n{B},Second\n",
        f"{A},\n{B},\n",
        f"URL,Hits\n{A},1\n{B},2\nTotal,3\n",
        f'URL,Note\n{A},"two\nlines"\n{B},\n',
    ],
)
def test_lists_are_read_as_people_save_them(tmp_path, text):
    assert read(tmp_path, text) == [A, B]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_any_usual_encoding_will_do(tmp_path, encoding):
    urls = ["https://w.example/Über uns/Qualität", "https://w.example/Büro/Geschäftsführung"]
    assert read(tmp_path, "\n".join(urls), encoding) == urls


@pytest.mark.parametrize(
    "url",
    [
        "https://w.example/a?ids=1,2",
        "https://w.example/Paris,_Texas",
        "https://w.example/a;v=2",
        "https://w.example/Shared Documents/Plan - final.docx",
        "https://w.example/go?to=https://w.example/b",
        "https://w.example/Mercury_(planet)",
    ],
)
@pytest.mark.parametrize("heading", ["", "URL\n", "Pages for Ann, Bo; others\n"])
def test_punctuation_inside_a_url_stays(tmp_path, url, heading):
    assert read(tmp_path, f"{heading}{A}\n{url}\n") == [A, url]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (f"{A}\n\nw.example/b\n", "line 3"),
        (f"www.w.example/b\n{A}\n", "line 1"),
        (f"{A}\nhttps://w.example:port/\n", "line 2"),
        (f"- [First]({A})\n{B}\n", "line 1: there is more than a URL"),
        (f"{A}\n2. <{B}>\n", "line 2: there is more than a URL"),
        (f"{A}, {B}\n", "line 1: there is more than a URL"),
        (f"{A} {B}\n", "line 1: there is more than a URL"),
        (f"{A}\n{B}   the second\n", "line 2: there is more than a URL"),
        (f"{A} - Travel policy\n{B}\n", "line 1: there is more than a URL"),
        (f"{A}\n{B} – Leave\n", "line 2: there is more than a URL"),
        (f"```\n{A}\n```\n", "line 3: there is no URL"),
        ("# nothing yet\n", "holds no URL"),
    ],
)
def test_a_bad_list_is_refused_with_the_place(tmp_path, text, complaint):
    with pytest.raises(UsageError, match=complaint):
        read(tmp_path, text)


def test_a_missing_list_is_a_usage_error(tmp_path):
    with pytest.raises(UsageError, match="Cannot read"):
        read_url_file(tmp_path / "absent.txt")


@pytest.mark.parametrize("password", ["hunter2", "hun@ter2", "hun/ter2", "hun#ter2"])
def test_a_password_in_a_url_is_refused_and_not_repeated(password):
    with pytest.raises(UsageError, match=r"web\.credentials") as refusal:
        check_seed(f"https://ann:{password}@w.example/")
    assert "ter2" not in str(refusal.value)


def test_a_table_of_one_row_needs_no_heading(tmp_path):
    assert read(tmp_path, f"Travel,{A}\n") == [A]
