import pytest

from dedup.findings.bundles import bundled
from dedup.index import open_index, scans
from dedup.model.documents import Document


def bundled_names(*names):
    documents = [Document("txt", name=f"/share/{name}", source="/share") for name in names]
    return {names[at] for at in bundled(documents)}


@pytest.mark.parametrize(
    ("needed", "beside"),
    [
        (["Art/Page 1.pxd/data/selection/meta"], []),
        (["Notes.RTFD/TXT.rtf"], []),
        (["Talk.key/Index.zip", "Talk.key/Data/photo.pdf"], []),
        (["Tool.app/Contents/Resources/Licence.rtf"], []),
        (["Saved/News_files/frame.html"], ["Saved/News.html"]),
        (["Saved/Neues-Dateien/frame.html"], ["Saved/Neues.htm"]),
        (["Flyer/Links/logo.ai", "Flyer/Document fonts/list.lst"], ["Flyer/flyer.indd", "Flyer/flyer.pdf"]),
        (["Flyer/Verknu\u0308pfungen/logo.ai"], ["Flyer/flyer.idml"]),
        (["flyer.zip!/Links/logo.ai"], ["flyer.zip!/flyer.indd"]),
        (["ja/omegat.project", "ja/source/faq.docx"], ["faq.docx"]),
        (["Manual/html/searchindex.js", "Manual/html/setup/install.html"], ["Manual/manual.pdf"]),
    ],
)
def test_the_inside_of_a_bundle_is_needed_and_what_lies_beside_it_is_not(needed, beside):
    assert bundled_names(*needed, *beside) == set(needed)


@pytest.mark.parametrize(
    "names",
    [
        ["Team/Links/useful.docx", "Team/plan.docx", "Other/flyer.indd"],
        ["Reports.old/2020.docx"],
        ["Answer.key/test 1.docx", "Landing.pages/home.docx"],
        ["Project_files/plan.docx", "index.html"],
        [".gitignore", "Policies/travel.docx"],
    ],
)
def test_an_ordinary_folder_is_no_bundle(names):
    assert not bundled_names(*names)


def test_a_repository_is_a_bundle_unless_it_is_the_source(drive):
    for name in ("a.txt", "Tool/a.txt"):
        (drive.put(name, "Some words.").parent / ".git").mkdir()
    drive.scan()
    with open_index(drive.home / ".dedup") as index:
        found = scans.findings_of(index, scans.every(index)[0].scope)
    inside = bundled(found.documents, found.scan.repositories)
    assert [drive.short(found.documents[at].name) for at in inside] == ["Tool/a.txt"]
