"""The rules for which moves are safe, whatever the decisions say."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from dedup.actions.checks import FileChecker
from dedup.actions.file_moves import exists
from dedup.actions.plan import DecidedPair, RefusedError, RequiredFile
from dedup.findings.linking import Partition
from dedup.index import Index, files
from dedup.model.decisions import Decision
from dedup.model.documents import Document
from dedup.model.findings import Findings
from dedup.model.roles import Role
from dedup.protection import master_folders
from dedup.settings import Settings
from dedup.sources.drive.disk import real_path, restat

_OR_SWITCH_OFF = "or set four_eyes = false under [review] in the settings."


class MoveRules:
    def __init__(
        self, index: Index, settings: Settings, scans: Sequence[Findings], leaving: set[int], checker: FileChecker
    ) -> None:
        """`leaving` holds the ids of all documents that are marked to be moved."""
        self._index, self._scans, self._leaving, self._checker = index, scans, leaving, checker
        self._four_eyes = settings.review.four_eyes
        self._masters = master_folders(settings, *(found.scan for found in scans))
        self._stand_ins: dict[int, Document | None] = {}

    def required_files(self, decided: DecidedPair) -> list[RequiredFile]:
        """Return the files that make it safe to take the copy away. Raise RefusedError if it is not safe."""
        decision, copy, keeper = decided
        if any(master.holds(name) for master in self._masters for name in (copy.name, real_path(copy.path))):
            raise RefusedError("It is in a master folder, from which nothing is moved. Change the decision.")
        self._check_approval(decision)
        required_files = [RequiredFile(keeper.name, keeper.digest)] if keeper.is_loose_file else self._container(keeper)
        if not copy.is_loose_file:
            self._checker.check_required_files(required_files)
            return required_files
        if not keeper.is_loose_file:
            required_files.append(self._loose_stand_in(copy))
        self._checker.check_move(copy.name, decision.copy.digest, required_files)
        return required_files

    def _check_approval(self, decision: Decision) -> None:
        if not self._four_eyes or decision.approved:
            return
        if decision.reviewer and decision.approver:
            raise RefusedError(f"Its reviewer also approved it. Have a second person approve it, {_OR_SWITCH_OFF}")
        raise RefusedError(f"It needs a “Reviewer” and a different “Approved by”. Fill them in, {_OR_SWITCH_OFF}")

    def _container(self, keeper: Document) -> list[RequiredFile]:
        """Return the archive or export that holds the keeper, which must be as the last scan read it."""
        if not keeper.source_type.is_local:
            return []
        known = self._known_files.get(keeper.path)
        if known and exists(keeper.path) and restat(known.entry).token == known.entry.token:
            return [RequiredFile(keeper.path, self._checker.digest(keeper.path))]
        raise RefusedError("The file that holds its keeper has changed or gone since the last scan. Scan again.")

    def _loose_stand_in(self, copy: Document) -> RequiredFile:
        """Return another loose file of the document, which must stay. If all are marked to go, the first one stays."""
        group = self._files_of_document.get(copy.id, [copy])
        if group[0].id not in self._stand_ins:
            loose = sorted((it for it in group if it.is_loose_file), key=lambda it: it.id in self._leaving)
            unchanged = (it for it in loose if self._checker.digest(it.name) == it.digest)
            self._stand_ins[group[0].id] = next(unchanged, None)
        stand_in = self._stand_ins[group[0].id]
        if stand_in is None or stand_in.id == copy.id:
            raise RefusedError(
                "It is the last loose copy, and its keeper is in an archive, export or web site. Change the decision."
            )
        return RequiredFile(stand_in.name, stand_in.digest)

    @cached_property
    def _known_files(self) -> dict[str, files.KnownFile]:
        return files.known_under(self._index, [source for scan in self._scans for source in scan.scan.sources])

    @cached_property
    def _files_of_document(self) -> dict[int, list[Document]]:
        """Map ids to the files that can stand in for each other: near-copies, but no other record or far version."""
        found: dict[int, list[Document]] = {}
        for scan in reversed(self._scans):
            partition = Partition(at for group in scan.groups for at in group.documents)
            for row in scan.rows:
                if row.group and row.role is not Role.RECORD and row.pair.relation.in_bands:
                    partition.join(row.document, row.other)
            for own in partition.sets():
                members = [scan.documents[at] for at in own]
                found.update((member.id, members) for member in members)
        return found


def blocked_moves(moves: Sequence[tuple[DecidedPair, list[RequiredFile]]]) -> dict[int, str]:
    """Return the position of each move that would take away a file that another requires, and why it must wait."""
    position = {real_path(decided.copy.path): at for at, (decided, _) in enumerate(moves) if decided.copy.is_loose_file}
    needs = [[position[path] for it in found if (path := real_path(it.path)) in position] for _, found in moves]
    waiting = Counter(at for needed in needs for at in needed)
    reasons = dict.fromkeys(waiting, "It is the keeper of another copy that is marked to go. Apply again afterwards.")
    # Count off each chain of moves from its free end. Those still waiting then form a cycle.
    free = [at for at in range(len(moves)) if at not in waiting]
    while free:
        for at in needs[free.pop()]:
            waiting[at] -= 1
            if not waiting[at]:
                free.append(at)
    cycle = "It and its keeper are marked to go in favour of each other, so no copy would be left. Change one decision."
    return reasons | dict.fromkeys(+waiting, cycle)
