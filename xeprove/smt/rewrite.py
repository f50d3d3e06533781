"""Walking, substituting into and evaluating terms, with no solver and no recursion."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from math import prod
from operator import is_
from typing import Any, overload

from xeprove.smt import logic, terms
from xeprove.smt.logic import Bool
from xeprove.smt.terms import Int, Polynomial, Term


def subterms(*roots: Int, skipping: Container[Term] = ()) -> Iterator[Term]:
    """Each term under the roots once, arguments first. A term that is skipped is not entered."""
    seen: set[Term] = set()
    # The terms that have been entered, each with its arguments that are still to come.
    stack: list[tuple[Term | None, Iterator[Int]]] = [(None, iter(roots))]
    while stack:
        term, args = stack[-1]
        for arg in args:
            if isinstance(arg, Term) and arg not in seen and arg not in skipping:
                seen.add(arg)
                stack.append((arg, iter(arg.args)))
                break
        else:
            stack.pop()
            if term is not None:
                yield term


def variables(*roots: Int) -> list[Term]:
    """The unknowns under the roots, in order of first appearance."""
    return list(_variables(*roots))


@terms.recent
def _variables(*roots: Int) -> tuple[Term, ...]:
    if len(roots) == 1:
        return tuple(term for term in subterms(*roots) if term.op == "var")
    return tuple({each: None for root in roots if isinstance(root, Term) for each in _variables(root)})


def _rebuild_polynomial(term: Term, args: list[Int]) -> Int:
    new = dict(zip(term.args, args))
    if Term not in map(type, args):
        return sum(prod(map(new.__getitem__, atoms), start=coefficient) for atoms, coefficient in term.data)
    result: Polynomial = {}
    for atoms, coefficient in term.data:
        part: Polynomial = {(): coefficient}
        for atom in atoms:
            part = terms.times(part, terms.polynomial(new[atom]))
        for monomial, amount in part.items():
            result[monomial] = result.get(monomial, 0) + amount
    return terms.from_polynomial(result)


_BUILDERS: dict[str, Callable[..., Int]] = {
    "div": terms.div,
    "mod": terms.mod,
    "ite": logic.ite,
    "nonneg": logic.nonneg,
    "zero": logic.zero,
    "not": logic.not_,
    "all": logic.and_,
    "any": logic.or_,
}


def rebuild(term: Term, args: list[Int]) -> Int:
    """The same operation on other arguments, simplified."""
    if all(map(is_, args, term.args)):
        return term
    if term.op == "poly":
        return _rebuild_polynomial(term, args)
    if term.op == "apply":
        return terms.node("apply", tuple(args), term.data)
    if term.op in _BUILDERS:
        return _BUILDERS[term.op](*args)
    return terms.bitwise(term.op, *args)


def recombined(value: Int) -> Int:
    """Puts digits back together with a % b = a - b * (a / b), where that shortens a sum."""
    if not isinstance(value, Term) or value.op != "poly":
        return value
    expanded = [
        atom.args[0] - atom.args[1] * terms.div(*atom.args)
        if isinstance(atom, Term) and atom.op == "mod"
        else atom
        for atom in value.args
    ]
    candidate = rebuild(value, expanded)
    return candidate if len(terms.polynomial(candidate)) < len(value.data) else value


def transform(
    roots: Iterable[Int], visit: Callable[[Term, list[Int]], Int], done: dict[Term, Int] | None = None
) -> list[Any]:
    """Each root rewritten bottom-up. `visit` gets a term and its rewritten arguments.

    `done` has the terms whose results are known already, and the new results are added to it.
    """
    roots = list(roots)
    done = {} if done is None else done
    for term in subterms(*roots, skipping=done):
        done[term] = visit(term, [done[arg] if isinstance(arg, Term) else arg for arg in term.args])
    return [done[root] if isinstance(root, Term) else root for root in roots]


def substitute_all(roots: Iterable[Int], replacements: Mapping[Term, Int]) -> list[Any]:
    """Replace terms all at once. The result is exact while each variable stays in its range."""
    return transform(roots, rebuild, dict(replacements))


@overload
def substitute(root: Bool, replacements: Mapping[Term, Int]) -> Bool: ...
@overload
def substitute(root: Int, replacements: Mapping[Term, Int]) -> Int: ...
def substitute(root: Int, replacements: Mapping[Term, Int]) -> Any:
    return substitute_all([root], replacements)[0]


def _nearest_zero(term: Term) -> int:
    return int(max(term.range[0], min(0, term.range[1])))


@dataclass
class Model:
    """Values of unknowns. One that is not listed takes the value nearest 0 in its range."""

    values: dict[Term, int] = field(default_factory=dict)
    # The known points of uninterpreted functions, by (name, low, high) and arguments.
    tables: dict[tuple[Any, tuple[int, ...]], int] = field(default_factory=dict)

    def __getitem__(self, root: Int) -> int:
        """The value of a term. A formula gives True or False."""
        return self.evaluate([root])[0] if isinstance(root, Term) else root

    def evaluate(self, roots: Iterable[Int]) -> list[int]:
        return transform(roots, self._value)

    def _value(self, term: Term, args: list[Any]) -> Int:
        if term.op == "var":
            return self.values[term] if term in self.values else _nearest_zero(term)
        if term.op == "apply":
            return self.tables.get((term.data, tuple(args)), _nearest_zero(term))
        return rebuild(term, args)
