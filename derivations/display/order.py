"""The order in which a person writes terms and factors. SymPy keeps neither."""

import sympy
from sympy import Basic, Expr

from regproof.derivations.proof import notation as nodes

_PENALTIES = set("λαμρδ")
_ALPHABET = "nασηθλμρδqabcdyzXxvwhrgstum"


def terms_in_order(total: Expr) -> list[Expr]:
    """Named values, then data, then penalties; the short before the long; a plus sign first."""
    ordered = sorted(total.args, key=_term_key)
    first = next((x for x in ordered if factors_in_order(x)[0] > 0), ordered[0])
    return [first, *(x for x in ordered if x is not first)]


def factors_in_order(product: Expr) -> tuple[sympy.Rational, list[Expr], list[Expr]]:
    """The rational coefficient, the factors above the line, and those below it."""
    coefficient, numbers, matrices, below = sympy.Integer(1), [], [], []
    for factor in _flattened(product):
        if isinstance(factor, sympy.Rational):
            coefficient *= factor
        elif isinstance(factor, sympy.MatrixExpr):
            matrices.append(factor)
        elif isinstance(factor, sympy.Pow) and factor.exp.is_negative:
            below.append(factor.base**-factor.exp)
        else:
            numbers.append(factor)
    return coefficient, sorted(numbers, key=_factor_key) + matrices, sorted(below, key=_factor_key)


def _flattened(product: Expr) -> list[Expr]:
    if not isinstance(product, sympy.Mul):
        return [product]
    return [factor for part in product.args for factor in _flattened(part)]


def _leaves(node: Basic) -> list[str]:
    if isinstance(node, sympy.Symbol | sympy.MatrixSymbol):
        return [node.name]
    if isinstance(node, nodes.Ones | sympy.Identity):
        return ["1"]
    return [leaf for part in node.args for leaf in _leaves(part)]


def _ranks(node: Basic) -> list[tuple[int, str]]:
    return [(_ALPHABET.find(leaf[0]) % (len(_ALPHABET) + 1), leaf) for leaf in _leaves(node)]


def _term_key(term: Expr) -> tuple[object, ...]:
    _, above, _ = factors_in_order(term)
    is_value = len(above) == 1 and isinstance(above[0], nodes.NamedNumber) and above[0].args[1:]
    penalised = any(leaf[0] in _PENALTIES for leaf in _leaves(term))
    return not is_value, penalised, len(_leaves(term)), _ranks(term), str(term.func)


def _factor_key(factor: Expr) -> tuple[object, ...]:
    base = factor.base if isinstance(factor, sympy.Pow) else factor
    is_weight = set(_leaves(base)) <= {*_PENALTIES, "n", "η", "θ", "c"}
    is_letter = isinstance(base, sympy.Symbol) or (
        isinstance(base, nodes.Named) and not base.args[1:]
    )
    return not is_weight, not is_letter, not isinstance(base, sympy.Add), _ranks(factor)
