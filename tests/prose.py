"""Seeded text that looks like English to the tokeniser: real function words between made-up content words."""

import random

_FUNCTION_WORDS = ["the", "of", "and", "to", "in", "for", "with", "is", "that", "on", "by", "from"]
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmprstvz" for vowel in "aeiou"]


def word(rng):
    return "".join(rng.choices(_SYLLABLES, k=3))


def sentence(rng, length=12):
    words = [rng.choice(_FUNCTION_WORDS) if at % 2 == 0 else word(rng) for at in range(length)]
    return " ".join(words).capitalize() + "."


def sentences(seed, count):
    rng = random.Random(seed)
    return [sentence(rng) for _ in range(count)]


def prose(seed, words=300):
    """A sentence of twelve words on each line."""
    return "\n".join(sentences(seed, words // 12))


def policy_version(number):
    """Each version rewrites another third of the one before, so the first and the third share too little to match."""
    parts = (prose(f"part {at}, {'new' if at < number - 1 else 'old'}", 240) for at in range(3))
    return "\n".join(["Travel policy", *parts])


def letter(number, words=300):
    rng = random.Random(f"name {number}")
    return f"Dear {word(rng).title()} {word(rng).title()},\n{prose('letter', words)}"
