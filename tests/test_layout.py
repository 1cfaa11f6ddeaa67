"""The rules of docs/development.md that import-linter cannot check."""

import ast
from collections import Counter
from pathlib import Path

import dedup

PACKAGE = Path(dedup.__file__).parent
SOURCE = {path.relative_to(PACKAGE): path.read_text("utf-8") for path in PACKAGE.rglob("*.py")}


def test_no_two_classes_share_a_name():
    nodes = (node for source in SOURCE.values() for node in ast.walk(ast.parse(source)))
    names = Counter(node.name.lstrip("_") for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_only_the_sources_ask_whether_a_name_is_a_url():
    assert {path.parts[0] for path, source in SOURCE.items() if "is_url" in source} == {"sources"}
