"""Importing what reviewers have typed in workbooks."""

from hashlib import sha256
from pathlib import Path

from dedup.errors import DedupError, UsageError
from dedup.files import FileStamp, file_stamp, make_private_folder, printable
from dedup.index import Index, records
from dedup.report.output import output_file, writing
from dedup.review import known_workbooks
from dedup.review.known_workbooks import ROWS_TAKEN, WORKBOOKS, KnownWorkbook
from dedup.review.row_import import ImportedRow, ImportResult, RowImporter, SaveOrder
from dedup.review.workbook_reader import UnreadableWorkbookError, read_workbook
from dedup.settings import Settings
from dedup.sources.clutter import IGNORE_MARKER

NAMED_ROWS = 5


def import_saved_workbooks(index: Index, settings: Settings) -> list[str]:
    """Import every workbook of ours that has been saved since it was last seen. Return notices for the report."""
    report = Path(settings.out).absolute() / known_workbooks.REPORT
    stamps = {path: stamp for path in known_workbooks.watched_paths(index, settings) if (stamp := file_stamp(path))}
    # Where two workbooks disagree, the first to be read stays in force, and that must not be the older one.
    newest_first = sorted(stamps, key=lambda path: (stamps[path][1], path), reverse=True)
    return [notice for path in newest_first for notice in import_if_saved(index, path, replaceable=path == report)]


def unread_workbooks(index: Index, settings: Settings) -> list[str]:
    """Name the workbooks with edits that could not be imported. Call `import_saved_workbooks` first."""
    present = ((path, stamp) for path in known_workbooks.watched_paths(index, settings) if (stamp := file_stamp(path)))
    recalled = ((path.name, stamp, known_workbooks.recall(index, path)) for path, stamp in present)
    return sorted(name for name, stamp, it in recalled if not it or it.stamp != stamp or it.trouble or it.is_unread)


def import_if_saved(index: Index, path: Path, replaceable: bool) -> list[str]:
    """Import a workbook's new edits. A replaceable one may then be overwritten, until its stamp changes again."""
    known, stamp = known_workbooks.recall(index, path), file_stamp(path)
    if stamp is None:
        return []
    if known and known.stamp == stamp and (known.replaceable or not replaceable):
        return [known.trouble] if known.trouble else []
    name = printable(path.name)
    try:
        data = path.read_bytes()
    except OSError as error:
        return [f"{name} could not be opened ({error.strerror}). The next scan will try again to take in its edits."]
    replaceable = replaceable or (known is not None and known.replaceable)
    digest, earlier = sha256(data).hexdigest(), known.digests if known else ()
    with index.transaction():
        try:
            result, extras, saved = _import_bytes(index, path, data, digest, stamp, known)
            trouble = unread_notice(name, result)
        except UnreadableWorkbookError as error:
            result, extras, saved = ImportResult(), [], known.saved if known else 0.0
            trouble = f"The edits in {name} could not be read: {error}."
        notices, is_unread = [trouble] if trouble else [], bool(trouble)
        if replaceable and (trouble or extras):
            kept = _set_aside(path, data)
            notices = [
                f"{trouble} It is kept as {kept}: mend it and run `dedup import`, or enter the edits again."
                if trouble
                else f"{name} held {' and '.join(extras)}, which a new report cannot carry over. It is kept as {kept}."
            ]
            trouble = ""
        elif replaceable and digest not in earlier:
            _keep_saved(path, data)
        now = KnownWorkbook(stamp, (*earlier, digest), saved, replaceable, trouble=trouble, is_unread=is_unread)
        records.put(index, WORKBOOKS, str(path), now)
    if result.problems:
        notices.append(
            f"Conflicts or unknown values in {name}: {len(result.problems):,}. They are shown under Status on the "
            "Review sheet, or on the sheet “Other decisions”."
        )
    return notices


def import_workbook(index: Index, path: Path) -> ImportResult:
    """Import a copy that came by mail. The file is left as it is, and is not watched afterwards."""
    path = path.absolute()
    name = printable(str(path))
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UsageError(f"Could not open {name}: {error.strerror}. Check the path.") from error
    digest, stamp = sha256(data).hexdigest(), file_stamp(path) or (0, 0)
    try:
        with index.transaction():
            return _import_bytes(index, path, data, digest, stamp, known_workbooks.recall(index, path))[0]
    except UnreadableWorkbookError as error:
        raise DedupError(f"Nothing was taken in from {name}: {error}. Use a workbook that dedup wrote.") from error


def unread_notice(name: str, result: ImportResult) -> str:
    if not result.unread:
        return ""
    more = f" and {len(result.unread) - NAMED_ROWS:,} more" if len(result.unread) > NAMED_ROWS else ""
    return (
        f"Some edits in {name} could not be read ({', '.join(result.unread[:NAMED_ROWS])}{more}): the row was added, "
        "its names were changed, or only some of the columns were sorted."
    )


def _import_bytes(
    index: Index, path: Path, data: bytes, digest: str, stamp: FileStamp, known: KnownWorkbook | None
) -> tuple[ImportResult, list[str], float]:
    content = read_workbook(data)
    saved = content.saved or stamp[1] / 1e9
    before: dict[str, ImportedRow] = {}
    is_an_earlier_save = digest in known.digests[:-1] if known else known_workbooks.was_seen(index, digest)
    if is_an_earlier_save:
        order = SaveOrder.SEEN_BEFORE
    elif known:
        order = SaveOrder.LATER if saved >= known.saved else SaveOrder.IN_DOUBT
        before = records.get(index, ROWS_TAKEN, str(path), dict[str, ImportedRow]) or {}
    else:
        order = SaveOrder.UNKNOWN
    known_workbooks.note_seen(index, digest)
    importer = RowImporter(index, path, saved, before, order)
    result = importer.import_rows(content.rows)
    records.put(index, ROWS_TAKEN, str(path), importer.after)
    return result, content.extras, saved


def _set_aside(path: Path, data: bytes) -> str:
    """Keep a copy under a dated name. Renaming would leave a moment without a report in place."""
    kept = known_workbooks.dated_path(path.parent, known_workbooks.SET_ASIDE)
    with output_file(kept) as temporary:
        temporary.write_bytes(data)
    return kept.name


def _keep_saved(path: Path, data: bytes) -> None:
    """Keep a copy of a saved report, as replacing it would lose colours and what was typed on other sheets."""
    folder = path.parent / known_workbooks.SAVED
    with writing(folder):
        (make_private_folder(folder) / IGNORE_MARKER).touch()
    with output_file(known_workbooks.dated_path(folder, path.stem)) as temporary:
        temporary.write_bytes(data)
