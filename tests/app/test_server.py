import getpass
import re
import shutil
import ssl
import subprocess
import sys
from contextlib import contextmanager
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.request import HTTPCookieProcessor, HTTPSHandler, build_opener

import openpyxl
import pytest
import trustme
from playwright.sync_api import expect, sync_playwright

from dedup.cli import run

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def dedup_serve(office, *arguments):
    """Gives the links that the command prints, by reviewer."""
    command = [sys.executable, "-m", "dedup", "serve", "--port", "0", "--state", office.settings.state, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            links = {}
            while "Ctrl-C" not in (line := process.stdout.readline()):
                assert line, process.stderr.read()
                links.update(re.findall(r"(\S+) +(http\S+)", line))
            yield links
        finally:
            process.terminate()
        assert "key=" not in "".join(process.communicate())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--host", "0.0.0.0"], "without TLS"),
        (["--url", "http://dedup.test"], "https address"),
        (["--url", "https://dedup.test/review"], "without a path"),
        (["--key", __file__], "--cert"),
        (["--cert", __file__], "PEM format"),
        (["--reviewer", " "], "not a reviewer's name"),
    ],
)
def test_unsafe_or_wrong_arguments_are_refused(office, capsys, arguments, message):
    assert run(["serve", "--state", office.settings.state, *arguments]) == 2
    assert message in capsys.readouterr().err


def test_it_serves_over_tls_with_a_link_for_the_current_user(office, tmp_path):
    authority, trust, cookies = trustme.CA(), ssl.create_default_context(), CookieJar()
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "both.pem")
    authority.configure_trust(trust)
    opener = build_opener(HTTPSHandler(context=trust), HTTPCookieProcessor(cookies))
    with dedup_serve(office, "--cert", str(tmp_path / "both.pem")) as links:
        with opener.open(links[getpass.getuser()]) as response:
            assert b"0 of 4 pairs settled" in response.read()
        assert [cookie.secure for cookie in cookies] == [True]


@pytest.mark.skipif(not CHROMIUM, reason="There is no chromium on PATH.")
def test_in_a_browser_from_the_queue_to_a_decision_to_the_next_workbook(office):
    with dedup_serve(office, "--reviewer", "first", "--reviewer", "second") as links, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])
        page, complaints = browser.new_page(), []
        page.on("console", lambda message: complaints.append(message.text))

        def press(key):
            with page.expect_navigation():
                page.keyboard.press(key)

        page.goto(links["first"])
        assert "key" not in page.url
        page.get_by_role("link", name="Queue").click()
        page.wait_for_load_state()
        page.keyboard.type("/guide")
        press("Enter")
        press("j")
        expect(page.locator(".side del b")).to_have_text("30")
        expect(page.locator(".side ins b").first).to_have_text("45")
        with page.expect_download() as download:
            page.keyboard.press("w")
        assert download.value.suggested_filename == "guide (merge draft).docx"
        press("b")
        press("u")
        page.keyboard.type("nA bad limit")  # letters typed in the note decide nothing
        page.keyboard.press("Escape")
        press("a")
        expect(page.get_by_role("status")).to_have_text("Archive: guide.txt")

        plain = browser.new_context(java_script_enabled=False).new_page()
        plain.goto(links["second"])
        plain.get_by_role("link", name="Approvals").click()
        plain.get_by_role("checkbox").check()
        plain.get_by_role("button", name="Approve the ticked").click()
        expect(plain.get_by_role("status")).to_have_text("Approved: 1 decision")
        assert complaints == []
        report = office.scan().written.report

    headings, *rows = openpyxl.load_workbook(report)["Review"].values
    decided = [row for row in (dict(zip(headings, cells, strict=True)) for cells in rows) if row["Decision"]]
    assert [[row[name] for name in ("Document", "Decision", "Reviewer", "Approved by", "Note")] for row in decided] == [
        [str(office.drive / "Old/guide.txt"), "Archive", "first", "second", "A bad limit"]
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="needs systemd's convention")
def test_links_stay_out_of_the_system_journal(office, drive):
    logged = "import os; it = os.fstat(1); os.environ['JOURNAL_STREAM'] = f'{it.st_dev}:{it.st_ino}'"
    with drive.start("serve", "--port", "0", "--state", office.settings.state, prelude=logged) as process:
        printed = "".join(iter(process.stdout.readline, "Press Ctrl-C to stop.\n"))
        process.terminate()
    links = Path(office.settings.state, "links.txt")
    assert "key=" not in printed and "key=" in links.read_text() and not links.stat().st_mode & 0o077
