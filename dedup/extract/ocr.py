"""Text from pictures of pages, by the Tesseract program."""

from __future__ import annotations

import io
import os
import shutil
import subprocess
import time
from typing import TYPE_CHECKING

from dedup.errors import UnreadableError, UsageError
from dedup.extract import xml
from dedup.extract.content import Content
from dedup.extract.layout import PageLayout, TextLine, pages_text
from dedup.extract.paragraphs import is_unspaced
from dedup.model.documents import Status
from dedup.settings import ReadSettings

if TYPE_CHECKING:
    from PIL.Image import Image

POINTS_PER_INCH = 72
_LINE_CLASSES = ("ocr_line", "ocr_header", "ocr_caption", "ocr_textfloat")
_A4_INCHES = 11.7
_SHARE_OF_TIME = 0.9  # Tesseract must be stopped before its worker is, or it would run on alone
_INSTALL = (
    "Install it (Debian and Ubuntu: apt install tesseract-ocr; macOS: brew install tesseract; "
    "Windows: winget install UB-Mannheim.TesseractOCR) and put it on the PATH."
)


def check(settings: ReadSettings) -> None:
    if not shutil.which("tesseract"):
        raise UsageError(f"OCR needs the Tesseract program. {_INSTALL}")
    try:
        installed = _tesseract(["--list-langs"], b"", seconds=60).decode(errors="replace").splitlines()[1:]
    except (OSError, subprocess.SubprocessError) as error:
        raise UsageError(f"Tesseract does not run ({error}). {_INSTALL}") from error
    for language in settings.ocr_languages.split("+"):
        if language not in installed:
            raise UsageError(
                f"Tesseract has no language '{language}', only {', '.join(installed)}. Install it (Debian and Ubuntu: "
                f"apt install tesseract-ocr-{language.replace('_', '-')}) or change read.ocr_languages."
            )


def read(data: bytes, settings: ReadSettings) -> Content:
    """Read a scan that was saved as a picture. A TIFF file may have many pages."""
    from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError

    recogniser = Recogniser(settings)
    try:
        with Image.open(io.BytesIO(data), formats=("TIFF", "PNG", "JPEG", "JPEG2000", "BMP", "GIF", "WEBP")) as file:
            frames = ImageSequence.Iterator(file) if file.format == "TIFF" else [file]
            pictures = (_on_white(ImageOps.exif_transpose(frame)) for frame in frames)
            # The resolution that such files state is often a default, so take them for pages of the usual size.
            pages = [recogniser.page(picture, max(picture.size) / _A4_INCHES) for picture in pictures]
    except UnidentifiedImageError as error:
        raise UnreadableError(Status.UNSUPPORTED, "OCR cannot open this picture. Save it as PNG or PDF.") from error
    except Image.DecompressionBombError as error:
        raise UnreadableError(Status.TOO_LARGE, "It has too many pixels for OCR. Save it at 300 dpi.") from error
    return Content("image", pages_text(pages))


class Recogniser:
    """OCR for the pages of one document, within the time that the document is allowed."""

    def __init__(self, settings: ReadSettings) -> None:
        self._settings = settings
        self._deadline = time.monotonic() + settings.seconds * _SHARE_OF_TIME

    def page(self, picture: Image, dpi: float) -> PageLayout:
        # Only plain pixels are passed on: Tesseract takes input that it does not recognise for a list of files.
        pixels = io.BytesIO()
        picture.convert("L").save(pixels, "PPM")
        options = ["-l", self._settings.ocr_languages, "--dpi", str(max(round(dpi), 70)), "--psm", "1"]
        arguments = ["stdin", "stdout", *options, "-c", "tessedit_create_hocr=1"]
        try:
            hocr = _tesseract(arguments, pixels.getvalue(), self._deadline - time.monotonic())
        except subprocess.TimeoutExpired as error:
            detail = f"OCR takes over {self._settings.seconds:g} seconds. Raise read.seconds to read it."
            raise UnreadableError(Status.TIMED_OUT, detail) from error
        except (OSError, subprocess.CalledProcessError) as error:
            detail = "Tesseract failed on it. Check that the tesseract command works; the next scan tries again."
            raise UnreadableError(Status.UNREACHABLE, detail) from error
        scale = POINTS_PER_INCH / dpi
        spans = (span for span in xml.parse(hocr).iter("{*}span") if span.get("class") in _LINE_CLASSES)
        return PageLayout(picture.height * scale, [line for span in spans if (line := _line(span, scale)).text])


def _tesseract(arguments: list[str], data: bytes, seconds: float) -> bytes:
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}  # every core has a worker already
    command = ["tesseract", *arguments]
    return subprocess.run(command, input=data, capture_output=True, timeout=seconds, env=environment, check=True).stdout


def _on_white(picture: Image) -> Image:
    from PIL import Image

    if not picture.has_transparency_data:
        return picture
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))


def _line(span: xml.Element, scale: float) -> TextLine:
    text = ""
    for word in "".join(span.itertext()).split():
        text += word if not text or (is_unspaced(text[-1]) and is_unspaced(word[0])) else " " + word
    properties = {name: values for name, *values in map(str.split, span.get("title").split(";"))}
    left, top, _, bottom = map(float, properties["bbox"])
    if "baseline" in properties and "x_size" in properties:  # the box itself only spans the ink
        bottom += float(properties["baseline"][1]) + float(properties["x_descenders"][0])
        top = bottom - float(properties["x_size"][0])
    return TextLine(text, left * scale, top * scale, bottom * scale)
