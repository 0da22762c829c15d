"""The private parts of Textual that the lab leans on. If an upgrade fails here, read how each has changed."""

import ast
import inspect
import pkgutil
import sys
from importlib import import_module
from pathlib import Path

import pytest

import xor_tui.tui

pytest.importorskip("termios")

# Each member, with a method's parameters.
BORROWED = {
    "textual.app:App": {
        "_begin_update": [],
        "_end_update": [],
        "_display": ["screen", "renderable"],
        "_fatal_error": [],
        "_shutdown": [],
        "_closed": None,
        "_driver": None,
        "_exception": None,
        "_exit": None,
        "_running": None,
    },
    "textual.drivers.linux_driver:LinuxDriver": {"_file": None, "_query_in_band_window_resize": []},
    "textual._xterm_parser:XTermParser": {"_parse_extended_key": ["sequence"], "feed": ["data"]},
    "textual._compositor:LayoutUpdate": {"region": None, "strips": None},
    "textual._compositor:ChopsUpdate": {"chop_ends": None, "chops": None, "spans": None},
}
DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def members(kind):
    """What Textual's classes among its ancestors define, or set on an instance."""
    theirs = [each for each in kind.__mro__ if each.__module__.startswith("textual.")]
    return {name for each in theirs for name in (*vars(each), *each.__static_attributes__)}


@pytest.mark.parametrize("place", BORROWED)
def test_each_borrowed_part_is_still_there(place):
    kind = pkgutil.resolve_name(place)
    assert BORROWED[place].keys() <= members(kind)
    for name, parameters in BORROWED[place].items():
        if parameters is not None:
            assert list(inspect.signature(getattr(kind, name)).parameters) == ["self", *parameters]


def borrowed_by(module):
    """Names from private modules, private members that it does not define, and those that it overrides."""
    nodes = list(ast.walk(ast.parse(Path(module.__file__).read_text(encoding="utf-8"))))
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module.startswith("textual"):
            names = [f"{node.module}:{each.name}" for each in node.names]
            yield from (name for name in names if "._" in name or ":_" in name)
        if isinstance(node, ast.ClassDef):
            bases = [eval(ast.unparse(base), vars(module)) for base in node.bases]
            bases = [getattr(base, "__origin__", base) for base in bases]
            theirs = {name for base in bases if isinstance(base, type) for name in members(base)}
            yield from filter(is_private, theirs & mentioned(ast.walk(node), ast.expr_context))
    ours = mentioned(nodes, ast.Store) | {"_asdict", "_fields", "_replace"}
    for node in nodes:
        is_foreign = isinstance(node, ast.Attribute) and is_private(node.attr) and node.attr not in ours
        if is_foreign and ast.unparse(node.value) not in ("self", "super()", *sys.stdlib_module_names):
            yield node.attr


def mentioned(nodes, context):
    return {
        node.name if isinstance(node, DEFINITIONS) else node.attr
        for node in nodes
        if isinstance(node, DEFINITIONS)
        or (isinstance(node, ast.Attribute) and isinstance(node.ctx, context))
    }


def test_the_list_is_whole_and_only_the_terminal_package_borrows():
    """This also finds a name of ours that has come to hide one of Textual's."""
    found = {
        each.name: set(borrowed_by(import_module(each.name)))
        for each in pkgutil.walk_packages(xor_tui.tui.__path__, "xor_tui.tui.")
    }
    assert not {name: parts for name, parts in found.items() if parts and ".terminal." not in name}
    listed = {place for place in BORROWED if "._" in place}
    listed |= {name for parts in BORROWED.values() for name in parts if is_private(name)}
    assert set().union(*found.values()) == listed
