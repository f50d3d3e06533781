"""Writes a formula as stand-alone SMT-LIB 2, over integers or over bit-vectors."""

import re
from collections.abc import Hashable
from typing import NamedTuple

from xeprove.smt.rewrite import subterms
from xeprove.smt.terms import Int, Term, range_of

BIT_OPERATORS = frozenset({"bitand", "bitor", "bitxor"})

# A bit operator is expanded bit by bit over integers when one operand has at most this many bits.
_EXPANDED_BITS = 64
_CONNECTIVES = {"not": "not", "all": "and", "any": "or", "ite": "ite"}


class Query(NamedTuple):
    text: str
    # The symbol of each variable, and of each function by (name, low, high) and arity.
    symbols: dict[Hashable, str]


class _Integers:
    """Unbounded integers. A bit operator with no narrow operand is over-approximated."""

    sort = "Int"
    add, mul, le = "+", "*", "<="

    def __init__(self) -> None:
        self.declarations: dict[str, None] = {}
        self.facts: list[str] = []

    def number(self, value: int) -> str:
        return str(value) if value >= 0 else f"(- {-value})"

    def divide(self, term: Term, a: str, b: str) -> str:
        if range_of(term.args[1])[0] >= 1:
            return f"({term.op} {a} {b})"
        if term.op == "div":
            return f"(ite (> {b} 0) (div {a} {b}) (ite (= {b} 0) 0 (div (- {a}) (- {b}))))"
        return f"(ite (> {b} 0) (mod {a} {b}) (ite (= {b} 0) {a} (- (mod (- {a}) (- {b})))))"

    def bits(self, term: Term, a: str, b: str) -> str:
        highs = [high for low, high in map(range_of, term.args) if low >= 0 and high < 2**_EXPANDED_BITS]
        if highs:
            places = [2**bit for bit in range(int(min(highs)).bit_length())]
            both = "(+ 0 0 {})".format(
                " ".join(f"(ite (= 1 (mod (div {a} {p}) 2) (mod (div {b} {p}) 2)) {p} 0)" for p in places)
            )
        else:
            self.declarations["(declare-fun bitand (Int Int) Int)"] = None
            both = f"(bitand {a} {b})"
            self.facts += [f"(=> (<= 0 {x}) (<= 0 {both} {x}))" for x in (a, b)]
        if term.op == "bitand":
            return both
        return f"(- (+ {a} {b}) (* {1 if term.op == 'bitor' else 2} {both}))"


class _Congruence(_Integers):
    """Integers where division by an unknown is only a function, which over-approximates."""

    def divide(self, term: Term, a: str, b: str) -> str:
        if not isinstance(term.args[1], Term):
            return super().divide(term, a, b)
        self.declarations[f"(declare-fun some{term.op} (Int Int) Int)"] = None
        result = f"(some{term.op} {a} {b})"
        if term.op == "mod":
            self.facts.append(f"(=> (< 0 {b}) (and (<= 0 {result}) (< {result} {b})))")
        return result


class _BitVectors(_Integers):
    """Signed bit-vectors, wide enough that every term's range fits."""

    add, mul, le = "bvadd", "bvmul", "bvsle"

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        self.sort = f"(_ BitVec {width})"

    def number(self, value: int) -> str:
        return f"(_ bv{value % 2**self.width} {self.width})"

    def divide(self, term: Term, a: str, b: str) -> str:
        if range_of(term.args[0])[0] >= 0 and range_of(term.args[1])[0] >= 1:
            return f"({'bvudiv' if term.op == 'div' else 'bvurem'} {a} {b})"
        if term.op == "mod":
            return f"(bvsmod {a} {b})"
        return f"(ite (= {b} {self.number(0)}) {b} (bvsdiv (bvsub {a} (bvsmod {a} {b})) {b}))"

    def bits(self, term: Term, a: str, b: str) -> str:
        return f"(bv{term.op.removeprefix('bit')} {a} {b})"


def bit_width(formula: Term) -> int | None:
    """A width at which bit-vectors mean what integers do, or None if the formula has none."""
    largest = 1
    for term in subterms(formula):
        ends = [abs(end) for value in (term, *term.args) for end in range_of(value)]
        if term.op == "apply" or any(isinstance(end, float) for end in ends):
            return None
        largest = max(largest, *map(int, ends))
    return largest.bit_length() + 2


def over_integers(formula: Term) -> Query:
    return _write(formula, _Integers())


def over_congruence(formula: Term) -> Query:
    return _write(formula, _Congruence())


def over_bit_vectors(formula: Term, width: int) -> Query:
    return _write(formula, _BitVectors(width))


def _write(formula: Term, theory: _Integers) -> Query:
    symbols: dict[Hashable, str] = {}
    names: dict[Term, str] = {}
    bindings: list[str] = []

    def name(value: Int) -> str:
        return names[value] if isinstance(value, Term) else theory.number(value)

    def declare(term: Term) -> str:
        identity = term if term.op == "var" else (term.data, len(term.args))
        if identity not in symbols:
            stem = re.sub(r"[^A-Za-z0-9_]|^(?=\d)", "_", term.data[0])
            symbols[identity] = f"{stem}!{len(symbols)}"
            domain = " ".join([theory.sort] * len(term.args))
            theory.declarations[f"(declare-fun {symbols[identity]} ({domain}) {theory.sort})"] = None
        return symbols[identity]

    def nested(op: str, operands: list[str]) -> str:
        return operands[0] if len(operands) == 1 else f"({op} {' '.join(operands)})"

    for term in subterms(formula):
        args = [name(arg) for arg in term.args]
        if term.op in ("var", "apply"):
            text = f"({declare(term)} {' '.join(args)})" if args else declare(term)
            low, high = term.range
            if isinstance(low, int):
                theory.facts.append(f"({theory.le} {theory.number(low)} {text})")
            if isinstance(high, int):
                theory.facts.append(f"({theory.le} {text} {theory.number(high)})")
        elif term.op == "poly":
            factors = [[c, *atoms] if c != 1 or not atoms else atoms for atoms, c in term.data]
            text = nested(theory.add, [nested(theory.mul, list(map(name, each))) for each in factors])
        elif term.op in ("div", "mod"):
            text = theory.divide(term, *args)
        elif term.op in BIT_OPERATORS:
            text = theory.bits(term, *args)
        elif term.op in _CONNECTIVES:
            text = f"({_CONNECTIVES[term.op]} {' '.join(args)})"
        else:
            text = f"({theory.le if term.op == 'nonneg' else '='} {theory.number(0)} {args[0]})"
        if args:
            names[term] = f"t{len(bindings)}"
            bindings.append(f" (let (({names[term]} {text}))")
        else:
            names[term] = text

    body = "  " + nested("and", [*theory.facts, names[formula]]) + ")" * (len(bindings) + 1)
    return Query("\n".join([*theory.declarations, "(assert", *bindings, body]) + "\n", symbols)
