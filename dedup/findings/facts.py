"""Telling the words that carry facts (numbers, names, negations, marks) from the rest of a sentence."""

import re
import unicodedata
from collections.abc import Collection
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from dedup.text.folding import fold
from dedup.text.marks import STRUCK
from dedup.text.stopwords import ENGLISH
from dedup.text.units import is_mixed_case, unit_at
from dedup.text.words import NUMBER, RAISED_DIGITS, WORD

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
NUMBER_WORDS = frozenset(_SPELLED_NUMBERS.split())
_SIGNS = "%‰°<>≤≥±+=-−×÷*^!$¢£¥€₹₽₩₪₺"
_MONEY = "$¢£¥€₹₽₩₪₺"
# Only these characters may differ unnoticed. Any other, such as a tick or an arrow, is a mark.
_PUNCTUATION = r"""\-.,;:!?'"()\[\]{}_*|`´‘’‚“”„«»‹›–—―‐‑‒…•·¡¿、。，．；：！？（）「」『』【】《》〈〉・،؛؟।॥"""
_WORD_LIKE = frozenset(("&", "/", "\\", "#", "@", "©", "®", "§", "tm"))
_NEGATING_PREFIXES = frozenset(["un", "in", "im", "il", "ir", "non", "dis", "de", "anti", "не", "nie"])
_DIGIT = re.compile(r"\d")
COMMON_WORDS = frozenset(ENGLISH.split())
CURRENCY = rf"(?:[{_MONEY}]|USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|INR|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR)"
_PIECE = re.compile(
    rf"{WORD}(?:[\w.]{{0,64}}@[\w.-]{{0,250}}\w)?"  # a word, or a mail address
    rf"|\({CURRENCY}? ?(?:{NUMBER})(?: ?(?:%|{CURRENCY}))?\)"  # an accountant's minus
    rf"|(?:(?<![^\s({_MONEY}])[-−–](?:[{_MONEY}] ?)?(?=\d)|(?<!\S)\.)?(?:{NUMBER})(?:[-−](?![^\s.,;)]))?"
    rf"|[⁻⁺]?[{RAISED_DIGITS}]+|{STRUCK}|[^\s{_PUNCTUATION}]"
    # Punctuation that serves as a sign: minus, times, feet, inches and "not equal".
    rf"""|(?<![^\s(])[-–](?= ?{CURRENCY} ?\d)|(?<=\d)\*(?=\d)|(?<=\d )\*(?= \d)|(?<=\d)['"’”](?!\w)|!(?==)"""
)
_LONGEST_KEPT = 300  # characters of a sentence whose words are cached
_STRUCK_KEY = "\u0336"  # begins the key of a struck-out word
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
    MARK = auto()
    OTHER = auto()


class Words(NamedTuple):
    """Sentences without their punctuation, as parallel lists."""

    found: list[re.Match[str]]  # each one's `string` is its sentence
    keys: list[str]  # equal for words that mean the same
    sentences: list[int]  # the number of each word's sentence
    numbering: list[bool]  # it numbers a paragraph, a note or a page

    def role(self, at: int) -> WordRole:
        key, word = self.keys[at], self.found[at][0]
        if by_meaning := _role_of_key(key):
            return by_meaning
        opens_sentence = at == 0 or self.sentences[at - 1] != self.sentences[at]
        if "@" in word or (word != word.lower() and not (key in COMMON_WORDS and (opens_sentence or key == "i"))):
            return WordRole.NAME
        return WordRole.OTHER

    def without(self, unwanted: Collection[int]) -> "Words":
        if not unwanted:
            return self
        kept = [at for at in range(len(self.keys)) if at not in unwanted]
        return self if len(kept) == len(self.keys) else Words(*([column[at] for at in kept] for column in self))  # type: ignore[arg-type]


def words_of(sentences: list[str], decimal_mark: str) -> Words:
    words = Words([], [], [], [])
    for number, sentence in enumerate(sentences):
        found, keys = (_split_recently if len(sentence) <= _LONGEST_KEPT else _split)(sentence, decimal_mark)
        words.found.extend(found)
        words.keys.extend(keys)
        words.sentences.extend([number] * len(found))
    words.numbering.extend([False] * len(words.keys))
    return words


def _split(sentence: str, decimal_mark: str) -> tuple[list[re.Match[str]], list[str]]:
    found = list(_PIECE.finditer(sentence))
    keys = [_key(word[0], decimal_mark) for word in found]
    if _DIGIT.search(sentence):
        _mark_units_and_powers(found, keys)
    return _mark_struck(found, keys) if STRUCK in sentence else (found, keys)


# A sentence in which a text differs from one of its versions mostly sets it apart from the others too.
_split_recently = lru_cache(maxsize=2_048)(_split)


def _mark_units_and_powers(found: list[re.Match[str]], keys: list[str]) -> None:
    for at, (number, word) in enumerate(pairwise(found), 1):
        if number[0][-1].isdecimal():
            if word[0][-1] in RAISED_DIGITS:
                keys[at] = "^" * (word.start() == number.end()) + keys[at]
            elif word[0] == unit_at(word.string, number.end()):
                keys[at] = unicodedata.normalize("NFKC", word[0])


def _mark_struck(found: list[re.Match[str]], keys: list[str]) -> tuple[list[re.Match[str]], list[str]]:
    is_struck, words, marked = False, [], []
    for word, key in zip(found, keys, strict=True):
        if key == STRUCK:
            is_struck = not is_struck
        else:
            words.append(word)
            marked.append(_STRUCK_KEY + key if is_struck else key)
    return words, marked


def without_strikes(words: Words) -> list[str]:
    return [key.removeprefix(_STRUCK_KEY) for key in words.keys]


def is_struck(key: str) -> bool:
    return key[0] == _STRUCK_KEY


def decimal_mark(text: str) -> str:
    """Guess a text's decimal mark. Only its other numbers tell whether 1.250 is about one or over a thousand."""
    suggests_comma = _DECIMAL_COMMA.search(text) or _GROUPING_POINT.search(text)
    return "," if suggests_comma and not _DECIMAL_POINT.search(text) else "."


@lru_cache(maxsize=100_000)
def _role_of_key(key: str) -> WordRole | None:
    if is_struck(key):
        return WordRole.MARK
    if key.rstrip("-")[-1:].isdigit() or key[0] == "(" or key in NUMBER_WORDS or key in _SIGNS:
        return WordRole.NUMBER
    if key in NEGATIONS or _ATTACHED_NEGATION.search(key):
        return WordRole.NEGATION
    return None if key in _WORD_LIKE or unicodedata.category(key[0])[0] in "LM" else WordRole.MARK


def are_opposites(one: str, other: str) -> bool:
    """Tell whether one side negates the other, as in "safe" and "unsafe", or "do" and "don't"."""
    short, long = sorted((one.lower(), other.lower()), key=len)
    prefixed = bool(short) and long.endswith(short) and long.removesuffix(short).rstrip("-") in _NEGATING_PREFIXES
    return prefixed or bool(_ATTACHED_NEGATION.search(one)) != bool(_ATTACHED_NEGATION.search(other))


@lru_cache(maxsize=100_000)
def _key(word: str, decimal_mark: str) -> str:
    if is_mixed_case(word):
        return word
    key = fold(word).strip() or word
    if not key[-1].isdigit():
        return key.replace("-", "") if key[0].isalpha() else key.replace(" ", "")
    key = "0" + key if key[0] == "." else key
    if _GROUPED[decimal_mark].fullmatch(key):
        key = re.sub(r"[ ',]" if decimal_mark == "." else r"[ '.]", "", key)
    return key.replace(",", ".") if key.count(",") == 1 and (decimal_mark == "," or "." not in key) else key
