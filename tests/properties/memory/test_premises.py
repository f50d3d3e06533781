"""The simplifier under the memory properties, against enumeration."""

from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from xeprove.smt import logic
from xeprove.smt.nonlinear.premises import least, satisfy
from xeprove.smt.rewrite import Model
from xeprove.smt.solver import Prover, Sat, Unsat
from xeprove.smt.terms import div, mod, variable

n, d, x = variable("n", 1), variable("d", 1), variable("x", 0)
UNKNOWNS = (n, d, x)
FACTS = [logic.eq(n % d, 0), logic.eq(n, 2 * d), logic.lt(x, d), logic.eq(d % 2, 0), logic.eq(x, n - d)]
FACTS += [logic.or_(FACTS[0], logic.eq(d % n, 0))]

terms = st.recursive(
    st.sampled_from([*UNKNOWNS, 1, 2]),
    lambda inner: st.builds(
        lambda op, a, b: op(a, b),
        st.sampled_from(
            [div, mod, logic.minimum, lambda a, b: a + b, lambda a, b: a - b, lambda a, b: a * b]
        ),
        inner,
        inner,
    ),
    max_leaves=4,
)


@settings(max_examples=80)
@given(st.lists(st.sampled_from(FACTS), max_size=2), terms, terms)
def test_answers_agree_with_enumeration(facts, left, right):
    premise = logic.and_(logic.lt(x, n), logic.le(n, 6), logic.le(d, 6), *facts)
    both = logic.and_(premise, logic.ne(left, right))
    exists = any(
        Model(dict(zip(UNKNOWNS, point)))[both] for point in product(range(1, 7), range(1, 7), range(6))
    )
    answer = satisfy(Prover(), premise, logic.ne(left, right))
    assert isinstance(answer, Sat if exists else Unsat)
    assert not exists or answer.model[both] is True


def test_the_least_model_is_given_in_the_unknowns_that_were_asked_about():
    answer = least(Prover(), logic.eq(n % d, 0), logic.and_(logic.lt(2, d), logic.lt(d, n)), [n, d])
    assert answer.model.evaluate([n, d]) == [6, 3]
