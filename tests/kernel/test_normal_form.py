import random
from fractions import Fraction

import pytest

from regproof.derivations.kernel.terms import (
    ONE,
    SCALAR,
    choice,
    function,
    gradient,
    identity,
    index,
    inverse,
    number,
    ones,
    size,
    substitute,
    total,
    trace,
    variable,
    zero,
)
from tests.kernel.expressions import SIZES, expression
from tests.kernel.model import Model

X, A, B = variable("X", "n", "p"), variable("A", "p", "p"), variable("B", "p", "p")
y, w, v = variable("y", "n"), variable("w", "p"), variable("v", "p")
s, t, one, two = variable("s"), variable("t"), number(1), number(2)
j, k = index("j", "p"), index("k", "p")


def absolute(x):
    return choice(x, x, -x)


@pytest.mark.parametrize("seed", range(6))
def test_the_normal_form_has_the_value_of_the_expression(seed):
    source = random.Random(seed)
    for trial in range(150):
        shape = SCALAR if trial % 2 else (source.choice(SIZES), source.choice(SIZES))
        term, value = expression(source, shape, depth=4)
        model = Model(source.random())
        assert term.shape == shape
        assert model.term(term) == value(model), f"trial {trial}"


EQUAL = {
    "numbers commute": (s * t * A, A * t * s),
    "a number is its own transpose": (y.T * X * w, w.T * X.T * y),
    "an inner product leaves its word": (X * w * v.T * w * y.T, (v.T * w) * (X * w * y.T)),
    "a row variable": (variable("r", ONE, "p") * w, w.T * variable("r", ONE, "p").T),
    "transposing twice": (X.T.T, X),
    "the transpose of an inverse": (inverse(A).T, inverse(A.T)),
    "the identity": (identity("n") * X * identity("p"), X),
    "traces are cyclic": (trace(X * A * X.T), trace(A * X.T * X)),
    "a trace of a transpose": (trace(A * B), trace(B.T * A.T)),
    "a trace of an outer product": (trace(A * w * v.T), v.T * A * w),
    "the trace of the identity": (trace(s * identity("p")), s * size("p")),
    "the trace of a number": (trace(s), s),
    "one row": (size(ONE), one),
    "a unit vector has length 1": (j.T * j, one),
    "a unit vector sums to 1": (ones("p").T * j, one),
    "a constant sum": (total(j, s), s * size("p")),
    "a sum of entries": (total(j, j.T * w), ones("p").T * w),
    "a sum of products": (total(j, s * (j.T * w) * (j.T * A * v)), s * (w.T * A * v)),
    "a sum of squares": (total(j, (j.T * w) * (j.T * w)), w.T * w),
    "the name of an index": (total(j, absolute(j.T * w)), total(k, absolute(k.T * w))),
    "a constant leaves a sum": (total(j, s * absolute(j.T * w)), s * total(j, absolute(j.T * w))),
    "cancelling": (A + B - A, B),
    "halves": (number(Fraction(1, 2)) * (s + s), s),
    "substituting under a function": (substitute(function("f", w), w, v), function("f", v)),
    "a linear gradient": (gradient(w.T * v + s, w), v),
    "a quadratic gradient": (gradient(w.T * A * w, w), (A + A.T) * w),
    "a quartic gradient": (gradient((w.T * w) * (w.T * w), w), number(4) * (w.T * w) * w),
    "a constant function in a gradient": (gradient(absolute(s) * (w.T * v), w), absolute(s) * v),
    "a constant inverse in a gradient": (gradient(w.T * inverse(A) * v, w), inverse(A) * v),
}
DIFFERENT = {
    "matrices do not commute": (A * B, B * A),
    "a matrix is not symmetric": (A, A.T),
    "a bilinear form is not symmetric": (w.T * A * v, v.T * A * w),
    "a trace is not commutative": (trace(A * B * A.T * B * B), trace(A * A.T * B * B * B)),
    "an inverse does not cancel": (inverse(X.T * X) * X.T * X, identity("p")),
    "a denominator does not cancel": (s * inverse(s), one),
    "two indices may differ": (j.T * k, one),
    "two indices may agree": (j.T * k, zero(SCALAR)),
    "two sizes": (size("n"), size("p")),
    "two functions": (function("f", s), function("g", s)),
    "zeros of two shapes": (zero(("n", "p")), zero(("p", "n"))),
    "an index and a vector": (j, variable("j", "p")),
}


@pytest.mark.parametrize("pair", EQUAL.values(), ids=EQUAL)
def test_equal_for_all_sizes(pair):
    assert pair[0] == pair[1]


@pytest.mark.parametrize("pair", DIFFERENT.values(), ids=DIFFERENT)
def test_not_equal_in_general(pair):
    assert pair[0] != pair[1]


def test_a_summed_index_is_not_free_and_a_transposed_variable_is():
    assert total(j, absolute(j.T * X.T * y) * (k.T * w)).free == (X * w).free | y.free | k.free


def test_a_term_cannot_be_changed():
    with pytest.raises(AttributeError):
        s.shape = ("n", "n")
    with pytest.raises(TypeError):
        s.monomials[frozenset(), ()] = 1
