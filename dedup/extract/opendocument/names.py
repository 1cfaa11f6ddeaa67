"""OpenDocument's namespaces."""

_STANDARD = {
    "office": "office", "text": "text", "draw": "drawing", "show": "presentation", "style": "style", "table": "table",
    "form": "form", "fo": "xsl-fo-compatible", "svg": "svg-compatible", "anim": "animation",
}  # fmt: skip
NAMESPACES = {prefix: f"urn:oasis:names:tc:opendocument:xmlns:{name}:1.0" for prefix, name in _STANDARD.items()}
OFFICE, TEXT, DRAW, SHOW, STYLE, TABLE, FORM, FO = (f"{{{name}}}" for name in list(NAMESPACES.values())[:8])
LINK = "{http://www.w3.org/1999/xlink}href"
