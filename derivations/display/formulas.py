"""Print expressions and statements. A statement is prose, with its mathematics between $ signs."""

import re
from collections.abc import Sequence

import sympy
from sympy import Basic, Expr

from regproof.derivations.display.order import factors_in_order, terms_in_order
from regproof.derivations.display.unicode import to_latex
from regproof.derivations.proof import notation as nodes

_COMPARISONS = {"==": "=", "!=": "≠", ">=": "≥", "<=": "≤", ">": ">", "<": "<"}
_RAISED = str.maketrans("0123456789−npm×", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ⁿᵖᵐˣ", "{ }")
_SPLITS_A_PRODUCT = (sympy.Add, nodes.Total, nodes.Cases, nodes.Gradient)


class Printer:
    """Unicode text. The LaTeX printer overrides only what is laid out in two dimensions."""

    def symbols(self, typed: str) -> str:
        raised = re.sub(r"\^(\w|\{[^}]*\})", lambda up: up[1].translate(_RAISED), typed)
        lowered = re.sub(r"_\{(\w+|@\d)\}", r"_\1", raised)
        return re.sub(r"_\{([^}]*)\}", r"_(\1)", lowered)

    def fraction(self, top: str, bottom: str, grouped: tuple[bool, bool]) -> str:
        return "/".join(
            f"({x})" if wrap else x for x, wrap in zip((top, bottom), grouped, strict=True)
        )

    def brackets(self, inside: str) -> str:
        return f"({inside})"

    def root(self, inside: str) -> str:
        return f"√{inside}" if len(inside) == 1 else f"√({inside})"

    def cases(self, branches: Sequence[tuple[str, str]], otherwise: str) -> str:
        return (
            "{" + "".join(f"{a} if {test}; " for a, test in branches) + f"{otherwise} otherwise}}"
        )

    def table(self, rows: Sequence[Sequence[str]]) -> str:
        if len(rows[0]) == 1:
            return "(" + ", ".join(row[0] for row in rows) + ")"
        return "[" + ", ".join("[" + ", ".join(row) + "]" for row in rows) + "]"

    def join(self, factors: Sequence[str]) -> str:
        text = factors[0]
        for factor in factors[1:]:
            # Keep a subscript, a word or a closing bar from running into what follows.
            runs_on = re.search(r"_\w$|[|⁾]$", text) or re.match(r"[A-Za-z]{2,}[(]|\d", factor)
            text += ("·" if runs_on else "") + factor
        return text

    def prose(self, typed: str) -> str:
        return re.sub(r"\$([^$]*)\$", lambda found: f"${self.symbols(found[1])}$", typed)

    def plain(self, node: Basic) -> str:
        return (self.math(node) if isinstance(node, Expr) else self.words(node)).replace("$", "")

    def comparison(self, relation: Basic) -> str:
        return self.symbols(_COMPARISONS[relation.rel_op])

    def math(self, node: Basic) -> str:
        parts = node.args
        match node:
            case sympy.Eq() if isinstance(node.lhs, nodes.Index) and node.rhs.is_Integer:
                return f"{node.lhs.name} = {node.rhs}"
            case sympy.Rel():
                return f"{self.math(node.lhs)} {self.comparison(node)} {self.math(node.rhs)}"
            case sympy.Add():
                first, *rest = map(self.math, terms_in_order(node))
                minus = self.symbols("−")
                return first + "".join(
                    f" {minus} {x[1:]}" if x.startswith(minus) else f" + {x}" for x in rest
                )
            case sympy.ImmutableMatrix():
                return self.table([list(map(self.math, row)) for row in node.tolist()])
            case sympy.Integer():
                return self.symbols(str(node).replace("-", "−"))
            case sympy.Mul() | sympy.Rational():
                return self._product(node)
            case sympy.Pow() if parts[1].is_negative:
                return self._product(node)
            case sympy.Pow() | sympy.MatPow():
                power = "²" if parts[1] == 2 else f"^{parts[1]}"
                return self._base(parts[0]) + self.symbols(power)
            case nodes.Index():
                return self.symbols(f"e_{node.name}")
            case sympy.Symbol() | sympy.MatrixSymbol():
                return self.symbols(node.name)
            case sympy.Identity() | sympy.ZeroMatrix() | nodes.Ones():
                return self.symbols("I" if node.is_Identity else "0" if node.is_ZeroMatrix else "𝟏")
            case sympy.Transpose() | nodes.Inverse():
                return self._base(parts[0]) + self.symbols("ᵀ" if node.is_Transpose else "⁻¹")
            case nodes.Scalar():
                return self.math(parts[0])
            case nodes.Entry():
                base = self._base(parts[0])
                return f"{self.brackets(base) if '_' in base else base}_{parts[1].name}"
            case nodes.Total() | nodes.Gradient():
                is_sum = isinstance(node, nodes.Total)
                x, body = parts if is_sum else parts[::-1]
                return f"{self.symbols('Σ' if is_sum else '∇')}_{x.name} {self._factor(body)}"
            case nodes.Cases():
                branches = []
                while isinstance(node, nodes.Cases):
                    branches.append((self.math(node.args[1]), self.math(node.args[0])))
                    node = node.args[2]
                return self.cases(branches, self.math(node))
            case nodes.Root():
                return self.root(self.math(parts[0]))
            case nodes.Call():
                return self.symbols(str(parts[0])) + self.brackets(self.math(parts[1]))
            case nodes.Named():
                return self._filled(self.symbols(_holes(node.definition.label)), parts[1:])
        if template := _TEMPLATES.get(type(node)):
            return self._filled(self.symbols(_holes(template)), parts)
        return str(node)

    def words(self, statement: Basic) -> str:
        parts = statement.args
        match statement:
            case nodes.Phrase():
                return self._filled(self.prose(_holes(statement.definition.label)), parts[1:])
            case nodes.Invertible():
                return f"${self.math(parts[0])}$ is invertible"
            case nodes.Not() if isinstance(parts[0], nodes.Invertible):
                return f"${self.math(parts[0].args[0])}$ is singular"
            case nodes.Not():
                return f"it is false that {self._clause(parts[0])}"
            case nodes.And() | nodes.Or():
                joint = " and " if isinstance(statement, nodes.And) else " or "
                return joint.join(map(self._clause, parts))
            case nodes.If():
                condition = self.words if isinstance(parts[0], nodes.And) else self._clause
                return f"if {condition(parts[0])}, then {self.words(parts[1])}"
            case nodes.Iff():
                sides = (self.words(x) if type(x) is nodes.And else self._clause(x) for x in parts)
                return " exactly when ".join(sides)
            case nodes.ForAll():
                return self._for_all(statement)
        return f"${self.math(statement)}$"

    def _for_all(self, statement: Basic) -> str:
        names = []
        while isinstance(statement, nodes.ForAll):
            names.append(f"${self.symbols(statement.args[0].name)}$")
            statement = statement.args[1]
        return f"for every {' and '.join(names)}, {self.words(statement)}"

    def _clause(self, statement: Basic) -> str:
        compound = isinstance(statement, nodes.And | nodes.Or | nodes.If | nodes.Iff | nodes.ForAll)
        return f"({self.words(statement)})" if compound else self.words(statement)

    def _filled(self, template: str, arguments: Sequence[Basic]) -> str:
        def fill(hole: re.Match[str]) -> str:
            argument = arguments[int(hole[2])]
            if isinstance(argument, nodes.Index):
                return self.symbols(argument.name)
            return self._factor(argument) if hole[1] else self.math(argument)

        return re.sub(r"@(!?)(\d)", fill, template)

    def _product(self, node: Expr) -> str:
        coefficient, above, below = factors_in_order(node)
        top = [sympy.Integer(abs(coefficient.p))] if abs(coefficient.p) != 1 or not above else []
        bottom = [sympy.Integer(coefficient.q)] if coefficient.q != 1 else []
        top, bottom = top + above, bottom + below
        sign = self.symbols("−") if coefficient < 0 else ""
        if not bottom:
            return sign + self.join([self._factor(x) for x in top])
        texts = [
            self.math(side[0]) if len(side) == 1 else self.join([self._factor(x) for x in side])
            for side in (top, bottom)
        ]
        loose = len(top) == 1 and _is_loose(top[0])
        return sign + self.fraction(*texts, (loose, len(bottom) > 1 or not _is_atom(bottom[0])))

    def _factor(self, node: Basic) -> str:
        text = self.math(node)
        return self.brackets(text) if _is_loose(node) or text[0] in "−-" else text

    def _base(self, node: Basic) -> str:
        return self.math(node) if _is_atom(node) else self.brackets(self.math(node))


class LatexPrinter(Printer):
    def symbols(self, typed: str) -> str:
        return to_latex(typed)

    def fraction(self, top: str, bottom: str, grouped: tuple[bool, bool]) -> str:
        return rf"\frac{{{top}}}{{{bottom}}}"

    def brackets(self, inside: str) -> str:
        return rf"\left({inside}\right)" if re.search(r"\\(frac|sum)", inside) else f"({inside})"

    def root(self, inside: str) -> str:
        return rf"\sqrt{{{inside}}}"

    def cases(self, branches: Sequence[tuple[str, str]], otherwise: str) -> str:
        rows = "".join(rf"{a} & \text{{if }} {test} \\ " for a, test in branches)
        return rf"\begin{{cases}} {rows}{otherwise} & \text{{otherwise}} \end{{cases}}"

    def table(self, rows: Sequence[Sequence[str]]) -> str:
        if len(rows[0]) == 1:
            return self.brackets(", ".join(row[0] for row in rows))
        return r"\begin{pmatrix} " + r" \\ ".join(map(" & ".join, rows)) + r" \end{pmatrix}"

    def join(self, factors: Sequence[str]) -> str:
        return " ".join(factors)


_TEMPLATES = {
    nodes.SquaredNorm: "‖{0}‖²",
    nodes.Trace: "tr({0})",
    nodes.Abs: "|{0}|",
    nodes.Sign: "sign({0})",
    nodes.Max: "max({0}, {1})",
    nodes.Expectation: "E[{0}]",
    nodes.Covariance: "Cov({0})",
}


def _holes(label: str) -> str:
    """{0} becomes @0, which survives translation. {0!} is bracketed if it is a sum."""
    return re.sub(r"\{(\d)(!?)\}", r"@\2\1", label)


def _is_loose(node: Basic) -> bool:
    return (
        _is_loose(node.args[0])
        if type(node) is nodes.Scalar
        else isinstance(node, _SPLITS_A_PRODUCT)
    )


def _is_atom(node: Basic) -> bool:
    if isinstance(node, sympy.Rational):
        return bool(node.is_Integer and node >= 0)
    compound = (
        sympy.Mul,
        sympy.Pow,
        sympy.Transpose,
        nodes.Inverse,
        nodes.Scalar,
        nodes.SquaredNorm,
    )
    return not isinstance(node, _SPLITS_A_PRODUCT + compound)


TEXT = Printer()
LATEX = LatexPrinter()
