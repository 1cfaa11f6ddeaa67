"""Ways to call PDFium."""

import ctypes
from collections.abc import Callable
from typing import Any


def unchecked(function: Any, result: Any = ctypes.c_int) -> Callable[..., Any]:
    """Return a PDFium function that skips ctypes' checks of its arguments, which cost more than most calls do.

    It takes only handles, references and integers that fit a C int.
    """
    quick: Any = ctypes.PYFUNCTYPE(result)(ctypes.cast(function, ctypes.c_void_p).value or 0)
    quick.argtypes = None
    return quick


def references(array: Any) -> list[Any]:
    """Return a reference to each item of a ctypes array, for a function that returns several values."""
    return [ctypes.byref(array, at * ctypes.sizeof(array._type_)) for at in range(len(array))]


def start_of(buffer: bytearray, unit: Any = ctypes.c_ushort) -> Any:
    return ctypes.byref(unit.from_buffer(buffer))  # an array would make a new type for every size


def string_from(getter: Callable[..., int], *arguments: object) -> str:
    """Return a string from a PDFium getter, which is called twice: for the size, and then to fill a buffer."""
    size = getter(*arguments, None, 0)
    if size <= 2:
        return ""
    buffer = bytearray(size)
    getter(*arguments, start_of(buffer), size)
    return buffer[:-2].decode("utf-16-le", "replace").strip()


def bytes_from(getter: Callable[..., int], *arguments: object) -> bytearray:
    """Return bytes from a PDFium getter. The size is always asked for, since some abort on a buffer of another."""
    buffer = bytearray(getter(*arguments, None, 0))
    if buffer:
        getter(*arguments, start_of(buffer, ctypes.c_char), len(buffer))
    return buffer


def name_from(getter: Callable[..., int], *arguments: object) -> str:
    """Return a name or address, which PDFium gives in UTF-8."""
    return bytes_from(getter, *arguments).rstrip(b"\0").decode(errors="replace")


def stream_from(getter: Callable[..., int], *arguments: object) -> bytearray:
    """Return bytes from a PDFium getter that gives their number in its last argument."""
    size = ctypes.c_ulong()

    def fill(buffer: Any, room: int) -> int:
        return size.value if getter(*arguments, buffer, room, size) else 0

    return bytes_from(fill)
