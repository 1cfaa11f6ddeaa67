"""Files that are needed where they lie, whatever they are copies of."""

import os
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from dedup.findings.identity import named_pair
from dedup.findings.name_signs import signs_in
from dedup.findings.name_words import ABOUT_THEIR_FOLDER, DOCUMENT_ENDINGS
from dedup.findings.roles import RoleAssignment
from dedup.model.documents import Document
from dedup.model.roles import REMOVALS, Role
from dedup.sources.names import last_part, parent

_LAYOUTS = ("idml", "indd")


class RequiredFiles:
    """What the files of a drive need of each other."""

    def __init__(
        self, documents: Sequence[Document], bundled: Collection[int], linked_from: Mapping[int, Sequence[int]]
    ) -> None:
        self._documents, self._bundled, self._linked = documents, bundled, linked_from
        above_bundles = {parent(parent(documents[at].name)) for at in bundled}
        self._packages = above_bundles.intersection(parent(it.name) for it in documents if it.format in _LAYOUTS)
        self._targets: defaultdict[int, set[int]] = defaultdict(set)
        for target, sources in linked_from.items():
            for source in sources:
                self._targets[source].add(target)

    def applied_to(self, assignment: RoleAssignment) -> RoleAssignment:
        """Make a part of a document that is inside a bundle, or that would be removed although it is needed."""
        if why := self._why_needed(assignment):
            return assignment._replace(
                role=Role.PART, evidence=f"{why}; otherwise {assignment.role}: {assignment.evidence}"
            )
        return assignment

    def _why_needed(self, assignment: RoleAssignment) -> str:
        at, document = assignment.document, self._documents[assignment.document]
        if at in self._bundled:
            return "inside a bundle"
        if assignment.role.advice not in REMOVALS:
            return ""
        if at in self._linked:
            return "another file links to it"
        # The same bytes show other pictures, and lead to other pages, in another place.
        is_packaged = document.format != "pdf" and parent(document.name) in self._packages
        if assignment.role is Role.COPY and (is_packaged or self._uses_other_files(at, assignment.other)):
            return "it belongs with the files around it"
        return "its folder may need it" if _belongs_to_folder(document, self._documents[assignment.other]) else ""

    def _uses_other_files(self, copy: int, kept: int) -> bool:
        """Tell whether the copy points to a file that the kept one has no equal of. Pictures have only their size."""
        ours, theirs = (
            {self._documents[at].digest or self._documents[at].size for at in self._targets.get(it, ())}
            for it in (copy, kept)
        )
        return not ours <= theirs


def _belongs_to_folder(copy: Document, kept: Document) -> bool:
    """Tell whether a file is no document of its own, and no stray copy by its name or place either."""
    stem, ending = os.path.splitext(last_part(copy.name).lower())
    is_document = ending[1:] in DOCUMENT_ENDINGS or (not ending and bool(copy.text_hash))
    is_document &= stem not in ABOUT_THEIR_FOLDER or copy.format not in ("txt", "md", "html")
    if not copy.is_loose_file or is_document or parent(copy.name) == parent(kept.name):
        return False
    own, theirs = (signs_in(it.folders, it.stem) for it in named_pair(copy, kept))
    return not (own.copy or (own.old and not theirs.old))
