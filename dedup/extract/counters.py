"""Automatic numbers: counting through the levels of a list, and spelling a count."""

from collections.abc import Sequence

_ROMAN = list(
    zip(
        ["m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"],
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        strict=True,
    )
)
_LATIN = "abcdefghijklmnopqrstuvwxyz"
_ALPHABETS = {
    "a": _LATIN,
    "A": _LATIN.upper(),
    "а": "абвгдежзиклмнопрстуфхцчшщыэюя",
    "А": "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ",
    "ア": "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン",
    "イ": "イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシヱヒモセス",
    "가": "가나다라마바사아자차카타파하",
    "甲": "甲乙丙丁戊己庚辛壬癸",
    "①": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "*": "*†‡§",
}
_CHINESE_DIGITS = ("", *"一二三四五六七八九")
_LARGEST_SPELLED = 4000  # beyond it, a file could ask for letters by the million


class ListCounter:
    """The current count at each level of one list."""

    def __init__(self) -> None:
        self._counts: dict[int, int] = {}

    def restart(self, level: int, at: int) -> None:
        self._counts[level] = at - 1

    def step(self, level: int, starts: Sequence[int]) -> list[int]:
        """Count an item, and return the counts down to its level. Deeper levels begin again."""
        counts = [self._counts.get(above, starts[above]) for above in range(level)]
        counts.append(self._counts.get(level, starts[level] - 1) + 1)
        self._counts = dict(enumerate(counts))
        return counts


def spelled(count: int, style: str) -> str:
    """Spell a count in the style that spells 1 as `style`, such as "i", "A" or "01". Any other style gives digits."""
    if not style:
        return ""
    if not 0 < count < _LARGEST_SPELLED:
        return str(count)
    if style in ("i", "I"):
        return _roman(count) if style == "i" else _roman(count).upper()
    if letters := _ALPHABETS.get(style):
        rounds, at = divmod(count - 1, len(letters))
        return letters[at] * (rounds + 1)
    if style == "一" and count < 100:
        tens, ones = divmod(count, 10)
        return (_CHINESE_DIGITS[tens] if tens > 1 else "") + ("十" if tens else "") + _CHINESE_DIGITS[ones]
    if style == "1st":
        return f"{count}{'th' if count // 10 % 10 == 1 else {1: 'st', 2: 'nd', 3: 'rd'}.get(count % 10, 'th')}"
    return f"{count:02}" if style == "01" else str(count)


def _roman(count: int) -> str:
    letters = ""
    for numeral, value in _ROMAN:
        times, count = divmod(count, value)
        letters += numeral * times
    return letters
