"""What the XML of a workbook and its sheets holds beside the cells."""

from collections.abc import Iterator
from urllib.parse import unquote

from dedup.extract import xml
from dedup.extract.extras import Extras
from dedup.extract.spreadsheet import headers_footers
from dedup.extract.spreadsheet.formulas import normal_form

# Views, printing and protection; cells, which are read elsewhere; and pointers to parts, which count as parts.
_HARMLESS_NAMES = """
    fileVersion fileSharing workbookPr workbookProtection bookViews sheets calcPr oleSize customWorkbookViews
    functionGroups externalReferences pivotCaches smartTagPr smartTagTypes webPublishing fileRecoveryPr
    webPublishObjects revisionPtr absPath
    sheetPr dimension sheetViews sheetFormatPr cols sheetData sheetCalcPr sheetProtection protectedRanges autoFilter
    sortState customSheetViews mergeCells phoneticPr printOptions pageMargins pageSetup rowBreaks colBreaks
    customProperties cellWatches ignoredErrors smartTags drawing legacyDrawing legacyDrawingHF drawingHF picture
    oleObjects controls webPublishItems tableParts
    extCalcPr calcFeatures chartTrackingRefBase version ArchID PLV slicerCaches slicerList sheetsCustomData
    dataConsolidate
"""
_HARMLESS = frozenset(_HARMLESS_NAMES.split())
_WRAPPERS = ("extLst", "ext", "AlternateContent", "Choice", "Fallback")
_RULES = ("conditionalFormatting", "conditionalFormattings", "dataValidations")


def add_workbook_settings(root: xml.Element, extras: Extras) -> None:
    for name, element in _settings(root):
        if name == "definedNames":
            named = (entry for entry in element.iterchildren("{*}*") if not entry.get("name", "").startswith("_xl"))
            extras.add("other", ((entry.get("name"), normal_form(entry.text or "")) for entry in named))
        else:
            extras.add("other", [_contents(element)])


def add_sheet_settings(root: xml.Element, extras: Extras) -> None:
    for name, element in _settings(root):
        if name == "headerFooter":
            for line in element.itertext():
                headers_footers.add_coded(line, extras)
        elif name == "hyperlinks":  # their targets are relationships, but a place in the target is spelled here
            outward = (link for link in element if any(key.endswith("}id") for key in link.attrib))
            extras.add("other", (unquote(link.get("location", "")) for link in outward))
        elif name in _RULES:
            extras.add("other", map(_rule, element.iter("{*}cfRule", "{*}dataValidation")))
        else:
            extras.add("other", [_contents(element)])


def _settings(parent: xml.Element) -> Iterator[tuple[str, xml.Element]]:
    for element in parent.iterchildren("{*}*"):
        name = element.tag.rpartition("}")[2]
        if name in _WRAPPERS:
            yield from _settings(element)
        elif name not in _HARMLESS:
            yield name, element


def _rule(rule: xml.Element) -> str:
    """Describe a rule that colours cells or checks what is typed into them, without the defaults that programs add."""
    kind = rule.get("type", "none")
    kind = "expression" if kind.endswith("Blanks") else kind  # as LibreOffice saves it
    compares = kind in ("cellIs", "whole", "decimal", "date", "time", "textLength")
    operator = rule.get("operator", "between") if compares else ""
    formulas = ["".join(formula.itertext()) for formula in rule.iter("{*}formula", "{*}formula1", "{*}formula2")]
    count = (
        2 if operator.lower().endswith("between") else 1 if compares or kind in ("list", "custom", "expression") else 0
    )
    texts = [rule.get(name, "") for name in ("text", "prompt", "error")]
    return (
        "" if kind == "none" and not any(texts) else str([kind, operator, *map(normal_form, formulas[:count]), *texts])
    )


def _contents(element: xml.Element) -> str:
    """Describe an element that nothing is known of, without its editing ids."""
    return str(
        [
            (child.tag, sorted(item for item in child.items() if "}" not in item[0]), (child.text or "").strip())
            for child in element.iter("{*}*")
        ]
    )
