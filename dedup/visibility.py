"""What each audience may see. This is the only reader of the settings `restricted` and `quote`.

An audience gets the findings without the restricted documents, and of each record only the fields in `allow_list`. A
new field, record or sheet is hidden until it is listed.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from dedup.allow_list import allowed_findings
from dedup.errors import UsageError
from dedup.files import printable
from dedup.findings.arrangement import subset
from dedup.model.decisions import Decision
from dedup.model.documents import Document, Kind
from dedup.model.findings import Findings, Scan
from dedup.model.web import WebRow
from dedup.settings import Reviewer, Settings
from dedup.sources.areas import Area, FoldedName, real_name
from dedup.sources.coverage import ScanCoverage, inherited_folders, stored_settings
from dedup.sources.names import within


class Audience(NamedTuple):
    hidden: Area
    quotable: tuple[str, ...] | None  # the folders that may be quoted; None for all that is not hidden
    opened: Area = Area()  # the restricted folders that they are named for

    def may_quote(self, *names: str) -> bool:
        """Tell whether all these documents may be quoted, as a difference or shared passage reveals some of each."""
        return self.quotable is None or all(within(name, self.quotable) for name in names)

    def hides(self, pages: Iterable[WebRow] = ()) -> Callable[[Document], bool]:
        """Return a test for hidden documents. A page that redirects to a hidden one has its text, so it counts too."""
        holds = self.hidden.holds
        redirected = {page.url for page in pages if any(map(holds, page.hops))}
        return lambda it: holds(it.name) or bool(it.link and holds(it.link)) or it.path in redirected


class Policy:
    """The restrictions in the settings and those stored with the scans, so that missing settings reveal nothing."""

    def __init__(self, settings: Settings, *scans: Scan) -> None:
        every = [settings, *map(stored_settings, scans)]
        self._restricted = list(dict.fromkeys(folder for it in every for folder in it.folders.restricted))
        self._reviewers = [person for it in every for person in it.review.reviewers]
        self._to_check = self._restricted if "restricted" in settings.origin.unstated else settings.folders.restricted
        quotable = (every[1] if scans and "quote" in settings.origin.unstated else settings).folders.quote
        self._links = {link: target for scan in scans for link, target in scan.links.items()}
        self.team = Audience(Area.of(self._restricted, self._links), quotable)
        self.outsider = Audience(self.team.hidden, None)  # a reviewer who is named for no restricted folder

    def check(self, scanned: ScanCoverage, among: Callable[[str], bool] = bool) -> list[str]:
        """Raise UsageError if a restricted folder does not match what was scanned. Return notices for the owner."""
        return scanned.check("restricted", [*filter(among, self._to_check)])

    def check_reviewers(self, reviewers: Iterable[Reviewer]) -> None:
        for reviewer in reviewers:
            for folder in reviewer.restricted:
                if not self.team.hidden.holds(real_name(folder, self._links)):
                    raise UsageError(
                        f"{reviewer.name} is named for {printable(folder)}, which is hidden from nobody. "
                        "List it under restricted in [folders] too, or take it out."
                    )

    def reviewer(self, reviewer: Reviewer) -> Audience:
        """Return a reviewer's audience. Being named for a folder does not open a restricted folder inside it."""
        own = {FoldedName.of(real_name(folder, self._links)) for folder in reviewer.restricted}
        hidden = (folder for folder in self._restricted if FoldedName.of(real_name(folder, self._links)) not in own)
        return Audience(Area.of(hidden, self._links), None, Area.of(reviewer.restricted, self._links))

    def audiences(self) -> list[Audience]:
        """List the audiences that are shown less than the owner, and so may be shown other keepers."""
        every = (self.outsider, *map(self.reviewer, self._reviewers))
        return list({audience.hidden.names: audience for audience in every if audience.hidden}.values())

    def may_name(self, document: Document, beside: Document) -> bool:
        """Tell whether a file in the folder of `beside` may reveal that this document exists."""
        return all(
            area.holds(beside.name) or not Audience(area, None).hides()(document) for area in self._restricted_areas
        )

    @cached_property
    def _restricted_areas(self) -> list[Area]:
        return [Area.of([folder], self._links) for folder in self._restricted]


def is_outsider(reviewer: Reviewer) -> bool:
    return not reviewer.restricted


def with_restrictions_of(settings: Settings, scans: Sequence[Scan]) -> Settings:
    """Keep the restricted folders of earlier scans if the settings state none. Only the setting itself lifts one."""
    if "restricted" not in settings.origin.unstated or not (kept := inherited_folders(scans, lambda it: it.restricted)):
        return settings
    # The wikis' addresses are kept too, since they put an export's pages under a restricted address.
    wikis = {key: address for scan in reversed(scans) for key, address in stored_settings(scan).wikis.items()}
    return replace(settings, folders=replace(settings.folders, restricted=kept), wikis=wikis | settings.wikis)


def kept_restriction_notices(settings: Settings) -> list[str]:
    """Return a notice for the owner about the folders that `with_restrictions_of` has added."""
    if "restricted" not in settings.origin.unstated or not settings.folders.restricted:
        return []
    kept = ", ".join(map(printable, settings.folders.restricted))
    return [f"Still restricted, as in an earlier scan: {kept}. To lift that, set restricted = [] in [folders]."]


def check_not_renamed(settings: Settings, earlier: Findings, now: Findings, confirmed: Sequence[str]) -> None:
    """Raise UsageError if a restricted folder is empty and its documents are now unrestricted, as after a rename."""
    hides = Policy(settings, now.scan).team.hides()
    for folder in (it for it in settings.folders.restricted if not within(it, confirmed)):
        area = Area.of([folder], earlier.scan.links | now.scan.links)
        if not any(area.holds(document.name) for document in now.documents):
            held = {document.id for document in earlier.documents if area.holds(document.name)}
            if moved := next((it for it in now.documents if it.id in held and not hides(it)), None):
                raise UsageError(
                    f"The restricted folder {printable(folder)} is empty, and its documents have moved, as to "
                    f"{printable(moved.name)}. Restrict their new folder or, if all may see them now, scan once with "
                    "--confirm-deleted and the old one."
                )


def former_secrets(earlier: Findings, now: Findings) -> list[str]:
    """List the restricted documents that are gone. Changes and notes can still name them, so they stay hidden."""
    policy = Policy(Settings(), earlier.scan)
    gone = filter(policy.team.hides(earlier.web), earlier.documents if policy.team.hidden else ())
    names = {*earlier.scan.former_secrets, *(document.name for document in gone)}
    return sorted(names.difference(document.name for document in now.documents)) if names else []


class Visible:
    """The findings as one audience may see them: as if the hidden documents did not exist."""

    def __init__(self, whole: Findings, audience: Audience) -> None:
        self._audience = audience
        self._former = Area(
            it for it in whole.scan.former_secrets if audience.hidden.holds(it) or not audience.opened.holds(it)
        )
        hides = audience.hides(whole.web)
        self._hidden = [document for document in whole.documents if hides(document)] if audience.hidden else []
        self._hidden_ids = {document.id for document in self._hidden}
        self._present = {document.name: document.id not in self._hidden_ids for document in whole.documents}
        has_secrets = audience.hidden or self._former
        shown = subset(whole, lambda it: self.shows(it.name)) if has_secrets else whole
        self.findings = allowed_findings(shown, audience.may_quote, self.shows)

    def shows(self, name: str) -> bool:
        """Tell whether a name may be shown: that of a document, present or gone, a folder or a link's target."""
        if name in self._present:
            return self._present[name]
        return not (self._audience.hidden.holds(name) or self._former.holds(name))

    def shows_both_sides(self, entry: Decision) -> bool:
        return all(side.id not in self._hidden_ids and self.shows(side.name) for side in (entry.copy, entry.keeper))

    def hidden_names(self) -> Iterator[str]:
        yield from self._former.names
        yield from self._audience.hidden.names
        yield from _names_of(self._hidden)

    def shown_names(self) -> Iterator[str]:
        return _names_of(self.findings.documents)


def _names_of(found: Iterable[Document]) -> Iterator[str]:
    for document in found:
        yield document.name
        if document.page or document.kind is Kind.PAGE:
            yield document.title
