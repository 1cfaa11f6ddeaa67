"""Files that are needed where they lie although no link to them is known: the insides of packages and projects."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from unicodedata import normalize

from dedup.extract.html.addresses import PAGE_FOLDER_ENDING
from dedup.model.documents import Document


def _names(names: str) -> frozenset[str]:
    return frozenset(name.strip() for name in names.split(","))


# Folders that a program opens as one file. These endings are no words, so they need no other sign.
_PACKAGES = _names("""pxd, rtfd, textbundle, scriv, graffle, xcodeproj, xcworkspace, xcassets, photoslibrary,
    fcpbundle, imovielibrary, logicx, lrdata, dtbase2, oo3, ooutline, oplx, sparsebundle, docset, lproj, gdb""")
# People also end a folder's name in these, so the folder must hold what such a package does.
_WORDLIKE_PACKAGES = _names("pages, key, numbers, app, bundle, framework, plugin, band, epub, help, workflow")
_IN_A_PACKAGE = _names("""contents, index.zip, index.xml, index.xml.gz, index.apxl, index.apxl.gz, metadata, quicklook,
    versions, info.plist, projectdata, meta-inf""")
_LAYOUTS = (".indd", ".idml", ".indt", ".indb", ".icml", ".ai", ".qxp", ".afpub", ".sla")
# The folders that packaging a layout makes, in the languages of the program.
_LAYOUT_FOLDERS = _names("""links, liens, verknüpfungen, vínculos, enlaces, collegamenti, koppelingen, länkar, lænker,
    koblinger, linkit, łącza, vazby, связи, リンク, 链接, 連結, 링크, fonts, polices, schriftarten, fuentes,
    fontes, font, lettertypen, フォント, polices du document, dokumentschriftarten, fuentes del documento""")
_PAGES = (".html", ".htm", ".xhtml")
_PAGE_FOLDER = re.compile(rf"(.+)(?:{PAGE_FOLDER_ENDING}|\.fld)", re.IGNORECASE)
# A file by which a program knows its project, or that a generator writes at the top of a manual's web edition.
_MARKERS = _names("""omegat.project, .gitignore, .gitattributes, .gitmodules, package.json, pyproject.toml, cargo.toml,
    go.mod, pom.xml, build.gradle, cmakelists.txt, mkdocs.yml, book.toml, antora.yml, docfx.json, _quarto.yml,
    imsmanifest.xml, searchindex.js, objects.inv, .buildinfo, doxygen.css, whtopic.js, csh.js""")
_MARKER_ENDINGS = (".flprj", ".xpj", ".hhp", ".sdlproj", ".sln", ".csproj", ".mcwebhelp")


def bundled(documents: Sequence[Document], repositories: Sequence[str] = ()) -> set[int]:
    """Return the positions of the files inside a package, a project, or a folder that belongs to a file beside it.

    `repositories` are the scan's folders under version control, whose marker is no document.
    """
    held: defaultdict[str, list[int]] = defaultdict(list)
    tops = set()
    for at, document in enumerate(documents):
        if not (document.page or document.source_type.is_site):
            held[document.name.replace(os.sep, "/").rpartition("/")[0]].append(at)
            tops.add(document.source.replace(os.sep, "/"))
    files = {folder: [_folded_name(documents[at].name) for at in inside] for folder, inside in held.items()}
    bundles = {*_bundles(files, tops), *({folder.replace(os.sep, "/") for folder in repositories} - tops)}
    return {at for folder, inside in held.items() if not bundles.isdisjoint(_with_parents(folder)) for at in inside}


def _bundles(files: dict[str, list[str]], sources: set[str]) -> Iterator[str]:
    """Yield the folders that are bundles, given the names of the files in each folder."""
    subfolders: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for folder in {parent for it in files for parent in _with_parents(it)}:
        subfolders[folder.rpartition("/")[0]][folder] = _folded_name(folder)
    for folder in {*files, *subfolders}:
        names, inner = files.get(folder, []), subfolders.get(folder, {})
        stem, _, ending = _folded_name(folder).rpartition(".")
        if stem and ending in _WORDLIKE_PACKAGES:
            is_package = not _IN_A_PACKAGE.isdisjoint([*names, *inner.values()])
        else:
            is_package = bool(stem) and ending in _PACKAGES
        # Whoever scans a project itself asks about its files, and a stray marker must not silence a whole drive.
        if is_package or (folder not in sources and any(map(_is_marker, names))):
            yield folder
        elif inner:
            yield from _belonging_to(names, inner)


def _belonging_to(files: list[str], folders: dict[str, str]) -> Iterator[str]:
    """Yield the folders that belong to a layout or a saved web page beside them."""
    has_layout = any(name.endswith(_LAYOUTS) for name in files)
    pages = {name.rpartition(".")[0] for name in files if name.endswith(_PAGES)}
    for folder, name in folders.items():
        page = _PAGE_FOLDER.fullmatch(name) if pages else None
        if (has_layout and name in _LAYOUT_FOLDERS) or name == "document fonts" or (page and page[1] in pages):
            yield folder


def _is_marker(name: str) -> bool:
    return name in _MARKERS or name.endswith(_MARKER_ENDINGS)


def _with_parents(folder: str) -> Iterator[str]:
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]


def _folded_name(path: str) -> str:
    return normalize("NFC", path.replace(os.sep, "/").rpartition("/")[2]).lower()
