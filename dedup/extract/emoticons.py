"""Confluence's icons, spelled alike in its HTML, its storage format and its wiki markup."""

_EMOTICONS = {"tick": "✓", "cross": "✗"}


def emoticon(name: str, emoji: str = "") -> str:
    """Spell one of Confluence's icons. It names every emoji that it has no icon for "blue-star"."""
    return emoji if emoji and name in ("", "blue-star") else _EMOTICONS.get(name, f"({name})")
