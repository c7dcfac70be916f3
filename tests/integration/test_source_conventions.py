"""Conventions that hold for the whole source, and that no linter checks."""

import ast
import re

import pytest
from support.paths import REPOSITORY_ROOT

SOURCE_DIRECTORY = REPOSITORY_ROOT / "src" / "vocabcast"
MESSAGE_CLASSES = {"InputError", "FitError", "UndefinedError", "Note", "ReadNote"}


@pytest.fixture(scope="module")
def located_nodes():
    """Every syntax node of the source, with its file and line."""
    return [
        (f"{path.relative_to(SOURCE_DIRECTORY)}:{getattr(node, 'lineno', 1)}", node)
        for path in SOURCE_DIRECTORY.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
    ]


def is_call_of(node, names):
    """Return whether `node` calls a function or class by one of `names`."""
    return isinstance(node, ast.Call) and getattr(node.func, "id", None) in names


def is_stub(function):
    """Return whether `function` is only a signature, as an overload or the method of a protocol is."""
    return ast.unparse(function.body[0]) == "..."


def test_every_module_class_and_function_has_docstring(located_nodes):
    undocumented = [
        location
        for location, node in located_nodes
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
        and not ast.get_docstring(node)
        and not (isinstance(node, ast.FunctionDef) and (node.name.startswith("__") or is_stub(node)))
    ]
    assert not undocumented


def test_every_message_has_code(located_nodes):
    first_arguments = [
        (location, node.args[0]) for location, node in located_nodes if is_call_of(node, MESSAGE_CLASSES)
    ]
    assert first_arguments
    assert not [
        location
        for location, argument in first_arguments
        if isinstance(argument, ast.JoinedStr)
        or (isinstance(argument, ast.Constant) and not re.fullmatch(r"[a-z0-9_]*", argument.value))
    ]


def test_no_message_spells_option_as_text(located_nodes):
    assert not [
        location
        for location, node in located_nodes
        if isinstance(node, ast.TemplateStr) and re.search(r"`[a-z_]+=", ast.unparse(node))
    ]
