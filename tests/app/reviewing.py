"""A small drive, and reviewers who use the app's pages as a browser without scripts would."""

import os
from pathlib import Path
from urllib.parse import urlsplit

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser

from dedup import pipeline
from dedup.app.access import Address, issue_links, reviewers_of
from dedup.app.site import create_app
from dedup.app.worklist import handle_of
from dedup.index import decisions, open_index
from dedup.model.progress import Progress
from dedup.settings import Reviewer, ReviewSettings, Settings
from dedup.settings.schema import FolderSettings, Origin
from tests.sources.web.server import prose

LOCAL = Address("http://localhost")
MARKUP = "<script>alert(1)</script>"
FILES = {
    "Policies/travel.txt": prose("travel"),
    "Policies/leave.txt": prose("leave"),
    "Policies/guide.txt": f"{prose('guide', 400)}\nThe limit is 30 days.\n{prose('end')}",
    "Old/guide.txt": f"{prose('guide', 400)}\nThe limit is 45 days. {MARKUP}\n{prose('end')}",
    "Backup/travel.txt": prose("travel"),
    "Backup/leave.txt": prose("leave"),
    "Old/travel & more.txt": prose("travel"),
    "Manuals/manual.txt": f"{prose('start', 300)}\n{prose('chapter')}\n{prose('close', 300)}",
    "Manuals/chapter.txt": prose("chapter"),
    "Payroll/salaries.txt": prose("salaries"),
    "Payroll/salaries copy.txt": prose("salaries"),
    "Payroll/bonus.txt": prose("bonus"),
    "Old/stray copy.txt": prose("bonus"),
}


def make_drive(folder, files=FILES):
    """Returns the settings for it, with `hr` as the only reviewer named for Payroll."""
    drive = folder / "drive"
    for name, text in files.items():
        (drive / name).parent.mkdir(parents=True, exist_ok=True)
        (drive / name).write_text(text, encoding="utf-8")
        os.utime(drive / name, (1_700_000_000, 1_700_000_000))
    payroll = (str(drive / "Payroll"),)
    settings = Settings(
        sources=(str(drive),),
        workers=1,
        origin=Origin(str(folder / "dedup.toml")),
        folders=FolderSettings(restricted=payroll),
        review=ReviewSettings(reviewers=(Reviewer("first"), Reviewer("second"), Reviewer("hr", payroll))),
    )
    return placed(settings, folder)


def placed(settings, folder):
    return replace(settings, state=str(folder / "state"), out=str(folder / "out"))


class Office:
    """The app on an index. Its settings can be changed while it runs."""

    def __init__(self, settings, address=LOCAL):
        self.settings, self.address = settings, address
        self.drive = Path(settings.sources[0])
        self.secrets = self.issue()
        self.app = create_app(lambda: self.settings, address)
        self.app.testing = True

    def issue(self, renew=()):
        with open_index(Path(self.settings.state)) as index:
            passes = issue_links(index, self.settings, reviewers_of(self.settings, ()), renew)
            return {it.reviewer.name: it.secret for it in passes}

    def signed_in(self, name):
        person = Person(self.app.test_client(), self.address.url)
        person.open(f"/enter?key={self.secrets[name]}")
        return person

    def pair(self, name):
        return f"/review/{handle_of(str(self.drive / name))}"

    def scan(self):
        return pipeline.scan(self.settings, Progress())

    def trail(self):
        with open_index(Path(self.settings.state)) as index:
            return decisions.trail(index)


class Person:
    def __init__(self, client, base):
        self.client, self.base = client, base

    def open(self, address, **options):
        return Page(self, self.client.open(address, base_url=self.base, follow_redirects=True, **options))


class Page:
    def __init__(self, person, response):
        self.person, self.response, self.status = person, response, response.status_code
        self.path = response.request.path
        self.html = LexborHTMLParser(response.text if response.mimetype == "text/html" else "")
        self.text = " ".join(self.html.body.text().split())

    def texts(self, selector):
        return [" ".join(node.text().split()) for node in self.html.css(selector)]

    def links(self):
        return [
            node.attributes["href"] for node in self.html.css("a") if not urlsplit(node.attributes["href"]).fragment
        ]

    def form(self, label):
        """The address and the fields that pressing this button would send."""
        form, button = next(
            (form, button)
            for form in self.html.css("form")
            for button in form.css("button")
            if button.text().startswith(label)
        )
        fields = {area.attributes["name"]: [area.text()] for area in form.css("textarea")}
        for control in (*form.css("input[type=hidden], input[checked]"), button):
            if name := control.attributes.get("name"):
                fields.setdefault(name, []).append(control.attributes.get("value", "on") or "")
        return button.attributes.get("formaction") or form.attributes["action"], fields

    def press(self, label, **typed):
        address, fields = self.form(label)
        return self.person.open(address, method="POST", data=fields | typed)
