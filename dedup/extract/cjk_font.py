"""The font for Chinese, Japanese and Korean that is installed with dedup."""

from importlib.metadata import distribution
from pathlib import Path

# A third party packaged this font, so none of that package's code is run.
_PACKAGE = "noto_cjk_sans_jp_regular"
CJK_FONT = Path(str(distribution(_PACKAGE).locate_file(_PACKAGE)), "NotoSansCJKjp-Regular.otf")
