"""The code's layout: old import paths still work, and one name means one class."""

import ast
from collections import Counter
from importlib import import_module

import pytest

from lib.moved import NEW_PATHS
from tests.support import ROOT


@pytest.mark.parametrize(("old", "new"), NEW_PATHS.items())
def test_an_old_path_gives_the_very_same_module_and_has_no_file(old, new):
    package, _, name = old.rpartition(".")
    assert import_module(old) is getattr(import_module(package), name) is import_module(new)
    assert import_module(old).__spec__.name == new
    assert not (ROOT / f"{old.replace('.', '/')}.py").exists()


def test_no_two_public_classes_share_a_name():
    trees = (ast.parse(path.read_text(encoding="utf-8")) for path in (ROOT / "lib").rglob("*.py"))
    names = Counter(node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1 and not name.startswith("_")] == []
