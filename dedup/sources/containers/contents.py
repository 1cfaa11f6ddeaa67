"""The documents in one file: itself with its attachments, the members of an archive, or the pages of a wiki dump."""

import hashlib
from collections.abc import Iterator
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO, BinaryIO, NamedTuple
from zipfile import ZipFile

from msgspec.structs import replace

from dedup.errors import UnreadableError
from dedup.extract import extract
from dedup.extract.content import Attachment, Content
from dedup.extract.sniff import cut_package_format, open_zip, package_format
from dedup.model.documents import MEMBER_SEPARATOR, Entry, Kind, Part, Status, WikiPage
from dedup.settings import MEGABYTE, ReadSettings
from dedup.sources.containers.archive import Archive, Member
from dedup.sources.containers.first_bytes import may_be_container, may_be_plain_zip, part_from_head
from dedup.sources.containers.layout import read_as_by_name
from dedup.sources.containers.unpacking import BOMB_RATIO, UnpackBudget, megabytes, reporting_damage, too_large
from dedup.sources.containers.wikis import dumps
from dedup.sources.containers.wikis.export import WHOLE_DUMP, ExportRole
from dedup.sources.containers.wikis.pages import read_page, read_stray_page

HEAD_BYTES = 4096

_IN_MEMORY = 64 * MEGABYTE

Parts = Iterator[tuple[Part, str]]


def unread_part(entry: Entry, head: bytes, settings: ReadSettings) -> Part | None:
    """Return the only part of a file that need not be read past its first bytes, or None for any other file."""
    part = part_from_head(entry.size, head, settings)
    return _apply_role(part, ExportRole.decoded(entry.read_as)) if part else None


def read_parts(entry: Entry, file: BinaryIO, digest: str, settings: ReadSettings) -> Parts:
    """Yield at least one part, each with its text. They depend only on the bytes, `entry.read_as` and the settings.

    Bad content becomes a status. OSError is raised where the disk or share fails.
    """
    size = file.seek(0, 2)
    file.seek(0)
    role = ExportRole.decoded(entry.read_as)
    reader = _PartReader(settings, UnpackBudget(size, settings))
    used: dict[str, int] = {}
    for part, text in reader.parts(file, _Input(size, digest, entry.read_as)):
        part.member = _unique_name(part.member, used)
        yield _apply_role(part, role), text


class _Input(NamedTuple):
    size: int
    digest: str
    read_as: str
    depth: int = 0  # how many archives it lies in


class _PartReader:
    def __init__(self, settings: ReadSettings, budget: UnpackBudget) -> None:
        self.settings = settings
        self.budget = budget

    def parts(self, stream: IO[bytes], file: _Input) -> Parts:
        try:
            head = stream.read(HEAD_BYTES)
            if dump := dumps.dump_format(stream, head):
                yield from dumps.read_dump(stream, head, dump, self.budget)
            elif zipped := _open_plain_zip(stream, head):
                with zipped:
                    yield from self._read_archive(zipped, file)
            else:
                yield from self._read_document(stream, file)
        except UnreadableError as error:
            yield _failed_part(error, file), ""

    def _read_document(self, stream: IO[bytes], file: _Input) -> Parts:
        if file.size > self.settings.file_mb * MEGABYTE:
            raise too_large(f"It has {megabytes(file.size)}", "file_mb", self.settings.file_mb)
        stream.seek(0)
        data = stream.read()
        role = ExportRole.decoded(file.read_as)
        if role and role.markup:
            yield read_page(data, role)
        elif not file.read_as and (page := read_stray_page(data)):
            yield page
        else:
            content = extract(data, self.settings, read_as_by_name(role.title) if role else file.read_as)
            del data
            yield from self._with_attachments(content, file)

    def _with_attachments(self, content: Content, file: _Input) -> Parts:
        """Yield a document, and after it its attachments as members."""
        part = Part(content.format, digest=file.digest, size=file.size, traits=content.traits)
        part.title, part.author, part.dated = content.title, content.author, content.dated
        part.references, part.history = content.extras.references(), content.history
        yield part, content.text
        for attachment in content.attachments:
            for part, text in self._read_attachment(attachment, file.depth + 1):
                part.member = attachment.name + MEMBER_SEPARATOR + part.member if part.member else attachment.name
                part.dated = part.dated or content.dated
                yield part, text

    def _read_attachment(self, attachment: Attachment, depth: int) -> Parts:
        data = attachment.data if isinstance(attachment.data, bytes) else attachment.data.text.encode()
        file = _Input(len(data), "", read_as_by_name(attachment.name), depth)
        try:
            if depth > self.settings.nesting:
                raise too_large(f"It lies {depth} deep in mails and archives", "nesting", self.settings.nesting)
            self.budget.take_members(1)
            self.budget.take(file.size)
        except UnreadableError as error:
            yield Part("unknown", error.status, error.detail, size=file.size), ""
            return
        if isinstance(attachment.data, Content):
            yield from self._with_attachments(attachment.data, file)
        elif unread := part_from_head(file.size, data[:HEAD_BYTES], self.settings):
            yield unread, ""
        else:
            yield from self.parts(BytesIO(data), file._replace(digest=hashlib.sha256(data).hexdigest()))

    def _read_archive(self, zipped: ZipFile, file: _Input) -> Parts:
        if file.depth >= self.settings.nesting:
            raise too_large(f"It is archive number {file.depth + 1} in a nest", "nesting", self.settings.nesting, "zip")
        self.budget.take_members(len(zipped.infolist()))
        if sum(info.compress_size for info in zipped.infolist()) > file.size:
            detail = "The archive's members overlap, so it is damaged or built to fill a disk. Do not unpack it."
            raise UnreadableError(Status.CORRUPT, detail, "zip")
        archive, empty = Archive(zipped), True
        for member in archive.members():
            role, name, dated = ExportRole.decoded(member.read_as), member.path, member.dated
            if role and not role.markup and role.title:  # Confluence stores attachments under numbers
                name = name[: name.rfind("/") + 1] + role.title
            for part, text in self._read_member(archive, member, file.depth + 1):
                part = _apply_role(part, role)
                part.member = name + MEMBER_SEPARATOR + part.member if part.member else name
                part.dated = part.dated or dated
                empty = False
                yield part, text
        if empty:
            raise UnreadableError(Status.NO_TEXT, "The archive holds no documents.", "zip")

    def _read_member(self, archive: Archive, member: Member, depth: int) -> Parts:
        file = _Input(member.info.file_size, "", member.read_as, depth)
        try:
            with archive.open(member.info) as stream:
                head = stream.read(HEAD_BYTES)
                if unread := part_from_head(file.size, head, self.settings):
                    yield unread, ""
                    return
                self._check_size(member, head)
                if dumps.plain_format(head):  # needs no random access, so it is not copied
                    stream.seek(0)
                    yield from self.parts(stream, file)
                    return
                self.budget.take(file.size)
                copy, digest = _spool(head, stream)
        except UnreadableError as error:
            yield _failed_part(error, file), ""
            return
        with copy:
            yield from self.parts(copy, file._replace(digest=digest))

    def _check_size(self, member: Member, head: bytes) -> None:
        """Refuse a member that unpacks to too much. Its stated size can be trusted: zipfile never unpacks past it."""
        size = member.info.file_size
        if dumps.plain_format(head):
            self.budget.check(size)
        elif size > max(_IN_MEMORY, member.info.compress_size * BOMB_RATIO):
            detail = f"It unpacks to {megabytes(size)}, far more than a document does. If it is real, unpack it."
            raise UnreadableError(Status.TOO_LARGE, detail)
        elif size > self.settings.unpacked_mb * MEGABYTE and not may_be_container(head):
            raise too_large(f"It unpacks to {megabytes(size)}", "unpacked_mb", self.settings.unpacked_mb)


def _open_plain_zip(stream: IO[bytes], head: bytes) -> ZipFile | None:
    if not may_be_plain_zip(head):
        return None
    try:
        with reporting_damage():
            zipped = open_zip(stream)
            return None if package_format(zipped) else zipped
    except UnreadableError as error:
        stream.seek(0)
        if cut_package_format(stream.read(MEGABYTE)) != "zip":
            return None  # a damaged document, which gets a document's remedy
        raise UnreadableError(error.status, error.detail, error.format or "zip") from error


def _spool(head: bytes, rest: IO[bytes]) -> tuple[IO[bytes], str]:
    """Return a seekable copy of a member, and its SHA-256. A large one goes to a temporary file without a name."""
    copy, digest, chunk = SpooledTemporaryFile(_IN_MEMORY), hashlib.sha256(), head  # noqa: SIM115
    while chunk:
        copy.write(chunk)
        digest.update(chunk)
        chunk = rest.read(MEGABYTE)
    copy.seek(0)
    return copy, digest.hexdigest()


def _failed_part(error: UnreadableError, file: _Input) -> Part:
    format = error.format or "unknown"
    return Part(format, error.status, error.detail, digest=file.digest, size=file.size, references=error.references)


def _apply_role(part: Part, role: ExportRole | None) -> Part:
    """Make a part the page or attachment that its place in an export says it is."""
    if role == WHOLE_DUMP:
        return replace(part, page=replace(part.page, whole=True)) if part.page else part
    if role is None or part.page:
        return part
    if part.member:
        inner = WikiPage(role.wiki, role.space, role.id + MEMBER_SEPARATOR + part.member)
        return replace(part, kind=Kind.ATTACHMENT, page=inner)
    return replace(
        part,
        kind=Kind.PAGE if role.markup else Kind.ATTACHMENT,
        page=WikiPage(role.wiki, role.space, role.id),
        title=role.title or part.title,
        author=part.author or role.author,
        dated=part.dated or role.dated,
    )


def _unique_name(member: str, used: dict[str, int]) -> str:
    name = member
    while name in used:
        used[member] += 1
        name = f"{member} ({used[member]})"
    used[name] = 1
    return name
