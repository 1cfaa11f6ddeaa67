"""What Windows tells about a file only through its own API."""

import sys

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _READ_ATTRIBUTES = 0x80
    _SHARE_ALL = 0x7
    _OPEN_EXISTING = 3
    _OPEN_NO_RECALL = 0x100000
    _BASIC_INFO = 0  # FILE_BASIC_INFO: the times of creation, access, write and change, then the attributes
    _UNIX_EPOCH = 116_444_736_000_000_000  # in tenths of a microsecond since 1601

    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateFileW.restype = wintypes.HANDLE

    def change_time(path: str) -> int:
        """Return NTFS's change time in nanoseconds, or 0. The handle gives no access to the content."""
        opened = _kernel.CreateFileW(path, _READ_ATTRIBUTES, _SHARE_ALL, None, _OPEN_EXISTING, _OPEN_NO_RECALL, None)
        if opened == wintypes.HANDLE(-1).value:
            return 0
        handle, info = wintypes.HANDLE(opened), (ctypes.c_int64 * 5)()
        _kernel.GetFileInformationByHandleEx(handle, _BASIC_INFO, info, ctypes.sizeof(info))
        _kernel.CloseHandle(handle)
        return max(0, int(info[3]) - _UNIX_EPOCH) * 100


def extended_path(path: str) -> str:
    """Spell an absolute path in the form that may be longer than 260 characters."""
    if path.startswith("\\\\?\\"):
        return path
    path = path.replace("/", "\\")
    return "\\\\?\\UNC" + path[1:] if path.startswith("\\\\") else "\\\\?\\" + path


def ordinary_path(path: str) -> str:
    return "\\" + path[7:] if path.startswith("\\\\?\\UNC\\") else path.removeprefix("\\\\?\\")
