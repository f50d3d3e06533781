"""Finds the lists that a function only builds, so that a loop over tile_offsets may add to them.

Such a list is made afresh, and nothing reads it or gives it a second name until it has stopped growing.
Adding to it is therefore like a `yield`, and no round can see what another has added.
"""

import ast
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple


class Addition(NamedTuple):
    """A statement that adds the items of `operand` at the end of a list."""

    name: str
    operand: ast.expr


@lru_cache(maxsize=1024)
def additions(function: ast.FunctionDef) -> dict[ast.AST, Addition]:
    """The statements that add to a list which is only being built."""
    found = {node: addition for node in ast.walk(function) if (addition := _addition(node))}
    parameters = {parameter.arg for parameter in function.args.args}
    names = {addition.name for addition in found.values()} - parameters
    built = {name for name in names if _is_only_built(function, name)}
    return {node: addition for node, addition in found.items() if addition.name in built}


def collected_by(loop: ast.For, known: dict[ast.AST, Addition]) -> list[str]:
    """The lists that the loop adds to, and does not mention otherwise."""
    if not known:
        return []
    names = dict.fromkeys(known[node].name for node in ast.walk(loop) if node in known)
    return [name for name in names if not any(_mentions(loop, name))]


def _addition(node: ast.AST) -> Addition | None:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"), [item])) if not isinstance(
            item, ast.Starred
        ):
            return Addition(name, ast.copy_location(ast.List([item], ast.Load()), item))
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "extend"), [items])) if not isinstance(
            items, ast.Starred
        ):
            return Addition(name, items)
        case ast.AugAssign(ast.Name(name), ast.Add(), items):
            return Addition(name, items)
        case ast.Assign([ast.Name(name)], ast.BinOp(ast.Name(same), ast.Add(), ast.List() as items)) if (
            name == same
        ):
            return Addition(name, items)
    return None


def _mentions(node: ast.AST, name: str) -> Iterator[ast.Name]:
    """The uses of a name, other than as the list that is added to."""
    if isinstance(node, ast.Name) and node.id == name:
        yield node
    addition = _addition(node)
    for child in [addition.operand] if addition and addition.name == name else ast.iter_child_nodes(node):
        yield from _mentions(child, name)


def _given_new_lists(target: ast.expr, value: ast.expr) -> Iterator[ast.expr]:
    match target, value:
        case ast.Name(), ast.List() | ast.ListComp() | ast.Call(ast.Name("list")):
            yield target
        case ast.Tuple(targets), ast.Tuple(values) if not any(
            isinstance(part, ast.Starred) for part in (*targets, *values)
        ):
            for pair in zip(targets, values):
                yield from _given_new_lists(*pair)


def _is_only_built(function: ast.FunctionDef, name: str) -> bool:
    def adds(node: ast.AST) -> bool:
        return any((found := _addition(part)) and found.name == name for part in ast.walk(node))

    harmless: set[ast.AST] = set()
    last = (0, 0)
    for node in ast.walk(function):
        match node:
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                harmless.update(_given_new_lists(target, value))
            case ast.Return(ast.Name() as result):
                harmless.add(result)
        # A loop that adds to the list may do so again after any of its statements.
        if isinstance(node, ast.stmt) and (isinstance(node, ast.For) or _addition(node)) and adds(node):
            last = max(last, (node.end_lineno or node.lineno, node.end_col_offset or 0))
    uses = list(_mentions(function, name))
    is_made = any(use in harmless and isinstance(use.ctx, ast.Store) for use in uses)
    return is_made and all(use in harmless or (use.lineno, use.col_offset) >= last for use in uses)
