from dedup import pipeline
from dedup.model.progress import Progress
from tests.app.reviewing import Office, make_drive
from tests.prose import prose

FILES = {
    "a.txt": prose(1),
    "Old/a.txt": prose(1),
    "menu.md": "[one](a.txt) [two](Old/a.txt)",
    "Payroll/layoffs.md": "[one](../a.txt) [two](../Old/a.txt)",
}


def test_a_reviewer_signs_for_the_links_that_the_page_showed(tmp_path):
    settings = make_drive(tmp_path, FILES)
    pipeline.scan(settings, Progress())
    office = Office(settings)
    page = office.signed_in("first").open(office.pair("Old/a.txt"))
    assert page.texts("#linked-from bdi") == ["menu.md"] and "layoffs" not in page.response.text
    page.press("Archive")
    assert len(office.trail()[-1].links_shown) == 1
    assert not office.signed_in("first").open(office.pair("Old/a.txt")).texts(".message.warning")

    page = office.signed_in("hr").open(office.pair("Old/a.txt"))
    assert page.texts("#linked-from bdi") == ["layoffs.md", "menu.md"] and page.texts(".message.warning")
    page.press("Archive")
    assert len(office.trail()[-1].links_shown) == 2
