"""Telling the words that carry facts (numbers, names, negations) from the rest of a sentence."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from dedup.text.folding import UNSPACED, fold
from dedup.text.stopwords import ENGLISH
from dedup.text.words import NUMBER, WORD

NEGATIONS = frozenset(
    fold("""
    not no never none nor neither cannot without nothing nobody nowhere unless except
    must shall may should always required mandatory optional allowed permitted forbidden prohibited minimum maximum
    nicht kein keine keinen keinem keiner keines nie niemals nichts ohne weder nein
    ne pas jamais aucun aucune sans ni non rien nunca ningún ninguna ninguno sin nada tampoco
    não nem nenhum nenhuma sem mai nessun nessuno nessuna senza niet geen nooit zonder niets
    inte ej aldrig ingen inget utan ikke aldri uden uten ei älä ilman nikdy nigdy bez żaden żadna není nesmí
    nu fără nincs soha nélkül değil yok asla δεν μην όχι χωρίς tidak bukan jangan tanpa không chưa đừng
    не нет ни без нельзя никогда ні немає няма لا لم لن ليس غير بدون لا לא אין ללא नहीं न मत बिना 안 못
    不 没 沒 未 无 無 非 勿 否 禁
    """).split()
)
_ATTACHED_NEGATION = re.compile("n't$|^n'|않|없|ません|ない|ไม่|ห้าม")
_SPELLED_NUMBERS = """
zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion half twice
zwei drei vier fünf sechs sieben acht neun zehn zwölf deux trois quatre cinq sept huit neuf dix douze dos tres cuatro
cinco seis siete ocho nueve diez first second third fourth fifth daily weekly monthly quarterly yearly annually
"""
_NUMBER_WORDS = frozenset(_SPELLED_NUMBERS.split())
_SIGNS = "%‰°<>≤≥±+=$¢£¥€₹₽₩₪₺"
_TICKS = "☐☑☒□■○●◯◉✓✔✕✖✗✘✅❌❎⚠★☆👍👎"  # a tick answers a question, so it counts as a negation
_NEGATING_PREFIXES = frozenset(["un", "in", "im", "il", "ir", "non", "dis", "de", "anti", "не", "nie"])
_LIST_NUMBER = re.compile(r"(?:\d\d?[.)]|\d\d?(?:\.\d\d?)+\.|\d\d?(?:\.\d\d?){2,}|[a-z][.)]|\(\w\w?\))(?: |$)")
_COMMON = frozenset(ENGLISH.split())
_PIECE = re.compile(
    rf"{WORD}(?:[\w.]{{0,64}}@[\w.-]{{0,250}}\w)?"  # a word, or a mail address
    rf"|\((?:{NUMBER})\)|(?:(?<![^\s(])[-−](?=\d))?(?:{NUMBER})|[{_SIGNS}{_TICKS}{UNSPACED}]"
)
_DECIMAL_COMMA = re.compile(r",(?<=\d,)\d\d?(?![\d,])")
_GROUPING_POINT = re.compile(r"\.(?<=\d\.)\d{3}(?:,\d|\.\d{3}(?![\d.]))")
_DECIMAL_POINT = re.compile(r",(?<=\d,)\d{3}(?:\.\d|,\d{3})")
_GROUPED = {
    decimal: re.compile(rf"-?[1-9]\d{{0,2}}(?:[ '{group}]\d{{3}})+(?:[.,]\d+)?") for decimal, group in (".,", ",.")
}


class WordRole(Enum):
    NUMBER = auto()
    NEGATION = auto()
    NAME = auto()
    OTHER = auto()


class Words(NamedTuple):
    """Sentences without their punctuation, as parallel lists."""

    found: list[re.Match[str]]  # each one's `string` is its sentence
    keys: list[str]  # equal for words that mean the same
    sentences: list[int]  # the number of each word's sentence

    def role(self, at: int) -> WordRole:
        key, word = self.keys[at], self.found[at][0]
        if by_meaning := _role_of_key(key):
            return by_meaning
        opens_sentence = at == 0 or self.sentences[at - 1] != self.sentences[at]
        if "@" in word or (word != word.lower() and not (key in _COMMON and (opens_sentence or key == "i"))):
            return WordRole.NAME
        return WordRole.OTHER

    def is_list_number(self, stretch: range) -> bool:
        """Tell whether the stretch is only the number of a list item, such as "2." or "(a)"."""
        if len(stretch) != 1:
            return False
        found = self.found[stretch.start]
        return found.start() == 0 and _LIST_NUMBER.match(found.string) is not None


def words_of(sentences: list[str], decimal_mark: str) -> Words:
    words = Words([], [], [])
    for number, sentence in enumerate(sentences):
        found = list(_PIECE.finditer(sentence))
        words.found.extend(found)
        words.keys.extend([_key(word[0], decimal_mark) for word in found])
        words.sentences.extend([number] * len(found))
    return words


def decimal_mark(text: str) -> str:
    """Guess a text's decimal mark. Only its other numbers tell whether 1.250 is about one or over a thousand."""
    suggests_comma = _DECIMAL_COMMA.search(text) or _GROUPING_POINT.search(text)
    return "," if suggests_comma and not _DECIMAL_POINT.search(text) else "."


@lru_cache(maxsize=100_000)
def _role_of_key(key: str) -> WordRole | None:
    if key[-1].isdigit() or key[0] == "(" or key in _NUMBER_WORDS or key in _SIGNS:
        return WordRole.NUMBER
    return WordRole.NEGATION if key in NEGATIONS or key in _TICKS or _ATTACHED_NEGATION.search(key) else None


def are_opposites(one: str, other: str) -> bool:
    """Tell whether one side negates the other, as in "safe" and "unsafe", or "do" and "don't"."""
    short, long = sorted((one.lower(), other.lower()), key=len)
    prefixed = bool(short) and long.endswith(short) and long.removesuffix(short).rstrip("-") in _NEGATING_PREFIXES
    return prefixed or bool(_ATTACHED_NEGATION.search(one)) != bool(_ATTACHED_NEGATION.search(other))


def is_uncased(word: str) -> bool:
    return word[0].isalpha() and word.lower() == word.upper()


@lru_cache(maxsize=100_000)
def _key(word: str, decimal_mark: str) -> str:
    key = fold(word)
    if not key[-1].isdigit():
        return key.replace("-", "")
    if _GROUPED[decimal_mark].fullmatch(key):
        key = re.sub(r"[ ',]" if decimal_mark == "." else r"[ '.]", "", key)
    return key.replace(",", ".") if key.count(",") == 1 and (decimal_mark == "," or "." not in key) else key
