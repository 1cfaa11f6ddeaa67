"""Decoding with a detected encoding, for every file that people save or type."""


def decode(data: bytes) -> str:
    import chardet

    encoding = chardet.detect(data, max_bytes=max(len(data), 1))["encoding"]
    return data.decode(encoding or "utf-8", "replace").removeprefix("\ufeff")
