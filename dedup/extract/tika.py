"""Formats without a reader of their own, through the user's Apache Tika server (version 3 or 4)."""

import json
import logging
import os
import time
from http import HTTPStatus
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from dedup.errors import UnreadableError, UsageError, missing_extra
from dedup.extract.content import Content, document_date, needs_password
from dedup.extract.paragraphs import one_line
from dedup.extract.txt import plain_text
from dedup.model.documents import Status
from dedup.settings import ReadSettings

PAUSES = (0.5, 2.0)  # seconds before the second and the third attempt
_CONNECT_SECONDS = 5
_SHARE_OF_TIME = 0.8  # leaves time to report the cause before the worker is stopped
_BUSY = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.BAD_GATEWAY, HTTPStatus.SERVICE_UNAVAILABLE)
_ANSWERS = (HTTPStatus.OK, HTTPStatus.NO_CONTENT, HTTPStatus.UNPROCESSABLE_ENTITY)
_LIMITS = {
    "write-limit-reached": "write limit",
    "embedded-resource-limit-reached": "limit on the number of embedded documents",
    "embedded-depth-limit-reached": "limit on the depth of embedded documents",
    "task-deadline-reached": "time limit",
}

Record = dict[str, Any]


def check(settings: ReadSettings) -> None:
    if not find_spec("tika"):
        raise missing_extra("tika", "read.tika_url")
    if not ((url := urlsplit(settings.tika_url)).scheme in ("http", "https") and url.netloc):
        raise UsageError("read.tika_url is not a web address. Write it like http://localhost:9998.")
    if settings.tika_ca_file and not os.path.isfile(settings.tika_ca_file):
        raise UsageError(f"read.tika_ca_file names {settings.tika_ca_file}, which is not a file. Correct the path.")


def read(data: bytes, format: str, settings: ReadSettings) -> Content:
    status, body = _request_with_retries(data, settings)
    if status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        raise UnreadableError(
            Status.TOO_LARGE, "The Tika server refuses a file of this size. Raise the server's limit."
        )
    if status == HTTPStatus.UNSUPPORTED_MEDIA_TYPE:
        raise _unsupported_error()
    if status not in _ANSWERS:
        raise _unreachable_error(f"answered with status {status}")
    records = _records(body)
    if status == HTTPStatus.OK and not records:
        raise _unreachable_error("gave an answer that is not Tika's")
    # The first record is the file, and the others are the documents embedded in it.
    text = plain_text("\n\n".join(_value(record, "tk:content", "X-TIKA:content") for record in records))
    first = records[0] if records else {}
    failed = status > HTTPStatus.NO_CONTENT or any("exception:container" in key.lower() for key in first)
    if failed:  # part of a text would pass for a shorter version of it
        if "EncryptedDocumentException" in body:
            raise needs_password()
        raise UnreadableError(Status.CORRUPT, "Tika could not read all of it. Open it and save it as PDF or DOCX.")
    if limit := _reached_limit(records):
        raise UnreadableError(Status.TOO_LARGE, f"The Tika server cut its text short. Raise the server's {limit}.")
    if not text and "EmptyParser" in body:
        raise _unsupported_error()
    title, author = one_line(_value(first, "dc:title")), one_line(_value(first, "dc:creator"))
    return Content(format, text, title, author, document_date(_value(first, "dcterms:modified", "dcterms:created")))


def _reached_limit(records: list[Record]) -> str | None:
    """Name the limit at which the server stopped. Version 3 spells its flags with underscores, and 4 with hyphens."""
    flags = (key for record in records for key in record if _value(record, key).lower() == "true")
    return next(filter(None, (_LIMITS.get(flag.rpartition(":")[2].replace("_", "-")) for flag in flags)), None)


def _request_with_retries(data: bytes, settings: ReadSettings) -> tuple[int, str]:
    import requests

    deadline = time.monotonic() + settings.seconds * _SHARE_OF_TIME
    for pause in (0, *PAUSES):
        time.sleep(pause)
        try:
            status, body = _request(data, settings, max(deadline - time.monotonic(), 0.1))
        except requests.exceptions.SSLError as error:
            raise _unreachable_error("has a certificate that is not trusted", "read.tika_ca_file") from error
        except requests.ReadTimeout as error:
            detail = "The Tika server took too long over it. Raise read.seconds to read it."
            raise UnreadableError(Status.TIMED_OUT, detail) from error
        except OSError:
            problem = "cannot be reached"
        else:
            if status not in _BUSY:
                return status, body
            problem = f"is busy or restarting (status {status})"
    raise _unreachable_error(problem)


def _request(data: bytes, settings: ReadSettings, seconds: float) -> tuple[int, str]:
    """Send one request. By default the client would log to a shared folder, download a server and skip TLS checks."""
    os.environ["TIKA_LOG_FILE"] = ""
    from tika import parser, tika

    logging.getLogger("tika.tika").disabled = True
    tika.TikaClientOnly = True
    verify, timeout = settings.tika_ca_file or True, (_CONNECT_SECONDS, seconds)
    options = {"verify": verify, "timeout": timeout, "allow_redirects": False}
    return parser.from_buffer(data, settings.tika_url.rstrip("/"), requestOptions=options, raw_response=True)


def _records(body: str) -> list[Record]:
    try:
        records = json.loads(body)
    except ValueError:
        return []
    return [record for record in records if isinstance(record, dict)] if isinstance(records, list) else []


def _value(record: Record, *keys: str) -> str:
    value = next((record[key] for key in keys if record.get(key)), "")
    return str(value[0] if isinstance(value, list) else value)


def _unsupported_error() -> UnreadableError:
    return UnreadableError(Status.UNSUPPORTED, "Tika cannot read this format either. Save it as PDF or DOCX.")


def _unreachable_error(problem: str, setting: str = "read.tika_url") -> UnreadableError:
    detail = f"The Tika server {problem}. Check the server and {setting}; the next scan tries again."
    return UnreadableError(Status.UNREACHABLE, detail)
