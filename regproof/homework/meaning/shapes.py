"""Give every symbol a shape, or say in words why no choice of shapes fits.

An undeclared symbol has a few candidate shapes. They are tried in turn, so a mismatch is reported
only when every reading of the formula has one.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from regproof.homework.expression import (
    BLANK,
    MINUS_ONE,
    TWO,
    ZERO,
    Dimension,
    Expr,
    Op,
    Shape,
    function,
    node,
    product,
    symbol,
)
from regproof.homework.limits import Budget, CannotCheck
from regproof.homework.meaning import guesses
from regproof.homework.meaning.conventions import DESIGNS, POSITIVE, RESPONSES
from regproof.homework.meaning.dimensions import COLUMNS, ROWS, Dimensions, is_open
from regproof.homework.meaning.guesses import Form, Slice
from regproof.homework.meaning.setting import SCALAR, UNIT, Setting, dimension
from regproof.homework.names import capital, letter
from regproof.homework.spelling import spell, spell_shape

_MAX_READINGS = 200
_Option = TypeVar("_Option")
_Typed = tuple[Expr, Shape]


class Mismatch(Exception):
    """No reading has fitting shapes. `certain` is false where that rests on a guess."""

    def __init__(self, message: str, hint: str = "", certain: bool = True) -> None:
        super().__init__(message)
        self.hint, self.certain = hint, certain


@dataclass(frozen=True)
class Typing:
    roots: list[Expr]  # with every ambiguous notation replaced by a plain one
    root_shapes: list[Shape]
    shapes: dict[str, Shape]
    indices: dict[str, Dimension]  # the range of each free index
    samples: Dimension
    has_alternative: bool  # another layout or order of I fits too; ask for it with `alternative`


def infer(
    roots: Sequence[Expr], setting: Setting, budget: Budget, alternative: bool = False
) -> Typing:
    furthest: tuple[int, Mismatch] | None = None
    for lenient in (False, True):
        picks: list[int] | None = []
        for _ in range(_MAX_READINGS):
            if picks is None:
                break
            reading = _Reading(setting, picks, lenient, alternative)
            try:
                return reading.of_all(roots)
            except Mismatch as mismatch:
                if furthest is None or reading.visited > furthest[0]:
                    furthest = reading.visited, mismatch
            finally:
                budget.spend(reading.visited)
            picks = reading.next_picks()
        if picks is not None and lenient:
            raise CannotCheck("the shapes of its symbols are not clear; declare them")
    assert furthest
    raise furthest[1]


class _Reading:
    """One choice among the candidate shapes. A lenient one admits v² and Xw + b."""

    def __init__(
        self, setting: Setting, picks: list[int], lenient: bool, alternative: bool
    ) -> None:
        self._setting, self._picks = setting, picks
        self._lenient, self._alternative = lenient, alternative
        self._choices: dict[Hashable, tuple[int, int]] = {}  # which option, of how many
        self._dimensions = Dimensions()
        self._shapes: dict[str, Shape] = {}
        self._bound: dict[str, Shape] = {}
        self._indices: dict[str, Dimension] = {}
        self._usual_ranges: list[tuple[Dimension, Dimension]] = []
        self._identities: list[Dimension] = []
        self._oblong: dict[str, bool] = {}
        self._has_alternative = False
        self.visited = 0

    def next_picks(self) -> list[int] | None:
        made = list(self._choices.values())
        while made and made[-1][0] + 1 == made[-1][1]:
            made.pop()
        return [*(pick for pick, _ in made[:-1]), made[-1][0] + 1] if made else None

    def of_all(self, roots: Sequence[Expr]) -> Typing:
        typed = [self._root(root) for root in roots]
        self._settle_open_dimensions()
        resolve, resolve_shape = self._dimensions.resolve, self._dimensions.resolve_shape

        def sized(expr: Expr) -> Expr:
            return (
                replace(expr.map(sized), size=resolve(expr.size)) if expr.size else expr.map(sized)
            )

        return Typing(
            [sized(expr) for expr, _ in typed],
            [resolve_shape(shape) for _, shape in typed],
            {name: resolve_shape(shape) for name, shape in self._shapes.items()},
            {name: resolve(size) for name, size in self._indices.items()},
            resolve(ROWS),
            self._has_alternative,
        )

    def _root(self, root: Expr) -> _Typed:
        typed = self._of(root)
        self._keep_oblong_matrices_oblong()
        return typed

    def _keep_oblong_matrices_oblong(self) -> None:
        """A matrix that one formula leaves free to be oblong is not made square by the next."""
        for name, shape in self._shapes.items():
            rows, columns = self._dimensions.resolve_shape(shape)
            if self._oblong.setdefault(name, rows != columns) and rows == columns:
                raise Mismatch(f"it needs {name} to be square, which is not stated", certain=False)

    def _settle_open_dimensions(self) -> None:
        conventions, dimensions = self._setting.conventions, self._dimensions
        for size, usual in self._usual_ranges:
            dimensions.default(size, usual)
        in_use = {
            size for shape in self._shapes.values() for size in dimensions.resolve_shape(shape)
        }
        for size in self._identities:
            if is_open(dimensions.resolve(size)) and dimensions.resolve(size) not in in_use:
                self._has_alternative = True
                dimensions.default(size, ROWS if self._alternative else COLUMNS)
        dimensions.default(ROWS, (conventions.samples,))
        dimensions.default(COLUMNS, (conventions.features,))

    def _choose(self, key: Hashable, options: Sequence[_Option]) -> _Option:
        if key not in self._choices:
            position = len(self._choices)
            self._choices[key] = (self._picks[position:] or [0])[0], len(options)
        return options[self._choices[key][0]]

    def _says(self, expr: Expr, shape: Shape) -> str:
        conventions = self._setting.conventions
        names = {ROWS[0]: conventions.samples, COLUMNS[0]: conventions.features}
        rows, columns = (
            tuple(names.get(atom, "k" if atom[0] == "?" else atom) for atom in size)
            for size in self._dimensions.resolve_shape(shape)
        )
        return f"{spell(expr)} is {spell_shape((rows, columns))}"

    def _of(self, expr: Expr) -> _Typed:
        self.visited += 1
        match expr.op:
            case Op.NUMBER | Op.BLANK:
                return expr, SCALAR
            case Op.SYMBOL:
                return expr, self._symbol(expr.name)
            case Op.IDENTITY | Op.ONES:
                return self._constant(expr)
            case Op.INDEX:
                return self._indexed(expr)
            case Op.WITHOUT:
                base, shape = self._of(expr.args[0])
                self._use_index(expr.args[1], shape[0] if shape[1] == UNIT else shape[1], expr)
                part = "entry" if shape[1] == UNIT else "column"
                return node(Op.WITHOUT, base, expr.args[1], name=part), shape
            case Op.NAMED if expr.name in self._bound:
                return symbol(expr.name), self._bound[expr.name]
            case Op.NAMED | Op.NEGATE:
                inner, shape = self._of(expr.args[0])
                return expr.with_args(inner), shape
            case Op.TRANSPOSE | Op.PRIME:
                inner, shape = self._of(expr.args[0])
                if expr.op is Op.PRIME and shape == SCALAR and inner.is_variable:
                    raise Mismatch(f"it is not clear what {spell(expr)} means", certain=False)
                return node(Op.TRANSPOSE, inner), (shape[1], shape[0])
            case Op.ADD:
                terms, shape = self._alike(expr.args, "they cannot be added")
                return expr.with_args(*terms), shape
            case Op.PRODUCT | Op.DOT:
                return self._product(expr)
            case Op.DIVIDE:
                above, shape = self._of(expr.args[0])
                hint = (
                    "There is no division by a matrix: multiply by its inverse, on the proper side."
                )
                return expr.with_args(above, self._scalar(expr.args[1], "a divisor", hint)), shape
            case Op.POWER:
                return self._power(expr)
            case Op.FUNCTION:
                return self._function(expr)
            case Op.REDUCE:
                return self._reduction(expr)
            case Op.DERIVATIVE | Op.SUBDIFFERENTIAL:
                return self._derivative(expr)
            case Op.OPTIMUM:
                body = self._scalar(expr.args[0], "an objective")
                variables = [self._variable(variable) for variable in expr.args[1:]]
                shape = variables[0][1] if expr.name.startswith("arg") else SCALAR
                return expr.with_args(body, *(variable for variable, _ in variables)), shape
            case Op.MOMENT:
                return self._moment(expr)
            case Op.LET:
                return self._let(expr)
            case Op.CASES:
                values, shape = self._alike([b.args[0] for b in expr.args], "they cannot be cases")
                pairs = zip(expr.args, values, strict=True)
                return expr.with_args(
                    *(b.with_args(v, self._of(b.args[1])[0]) for b, v in pairs)
                ), shape
            case Op.COMPARE:
                sides, _ = self._alike(expr.args, "they cannot be compared", are_sides=True)
                return expr.with_args(*sides), SCALAR
            case Op.MATRIX:
                return self._matrix(expr)
            case Op.GROUP if len(expr.args) != 2 or expr.name != "[":
                raise CannotCheck(f"the list {spell(expr)} is not understood")
        return expr.map(lambda part: self._scalar(part, "part of a condition")), SCALAR

    def _scalar(self, expr: Expr, role: str, hint: str = "") -> Expr:
        typed, shape = self._of(expr)
        if shape != SCALAR:
            raise Mismatch(f"{self._says(expr, shape)}, but {role} must be a number", hint)
        return typed

    def _symbol(self, name: str, form: Form | None = None) -> Shape:
        if name in self._bound:
            return self._bound[name]
        if name not in self._shapes and name not in self._indices:
            declared = self._setting.shapes.get((name, 0))
            self._shapes[name] = declared or self._shape_of_form(
                name, form or self._choose(name, guesses.forms(name, self._setting))
            )
        return self._shapes.get(name, SCALAR)

    def _shape_of_form(self, name: str, form: Form) -> Shape:
        fresh = self._dimensions.fresh
        length = ROWS if letter(name) in (*RESPONSES, "ε") else fresh()
        return {
            Form.SCALAR: SCALAR,
            Form.COLUMN: (length, UNIT),
            Form.ROW: (UNIT, length),
            Form.MATRIX: (length, fresh()),
            Form.SQUARE: (length, length),
            Form.DESIGN: (ROWS, COLUMNS),
            Form.DESIGN_TRANSPOSED: (COLUMNS, ROWS),
        }[form]

    def _variable(self, variable: Expr) -> _Typed:
        typed, shape = self._of(variable)
        if not typed.is_variable or BLANK in typed.indices:
            raise Mismatch(f"{spell(variable)} cannot be a variable here", certain=False)
        return typed, shape

    def _constant(self, expr: Expr) -> _Typed:
        _, _, label = expr.name.partition("_")
        parts = [node(Op.NUMBER if p.isdigit() else Op.SYMBOL, name=p) for p in label.split("+")]
        size = dimension(node(Op.ADD, *parts)) if label else self._dimensions.fresh()
        if expr.op is Op.ONES:
            self._usual_ranges.append((size, ROWS))
            return replace(expr, size=size), (size, UNIT)
        self._identities.append(size)
        return replace(expr, size=size), (size, size)

    def _use_index(self, index: Expr, size: Dimension, where: Expr) -> None:
        if index.op is not Op.SYMBOL:
            return
        if size == UNIT or not self._dimensions.unify(
            self._indices.setdefault(index.name, size), size
        ):
            message = f"the range of {index.name} does not fit {spell(where)}"
            raise Mismatch(message, certain=False)

    def _indexed(self, expr: Expr) -> _Typed:
        base, indices = expr.unindexed, expr.indices
        is_free = base.op is Op.SYMBOL and base.name not in self._bound
        kind = Slice.ENTRY
        if is_free and len(indices) == 1:
            options = guesses.slices(base.name, indices[0].name, self._setting)
            kind = self._choose((base.name, indices[0].name), options)
            if kind is Slice.ENTRY:
                self._symbol(base.name, Form.COLUMN)
        if is_free and (kind is not Slice.ENTRY or len(indices) == 2):
            base = symbol(capital(base.name))
            self._symbol(base.name, self._choose(("whole", base), guesses.matrices(base.name)))
        typed, (rows, columns) = self._of(base)
        if len(indices) == 1 and kind is Slice.ENTRY:
            if UNIT not in (rows, columns):
                raise Mismatch(f"{spell(expr)} has one index on a matrix", certain=False)
            self._use_index(indices[0], columns if rows == UNIT else rows, expr)
            return expr.with_args(typed, *indices), SCALAR
        if len(indices) == 1:
            indices = (BLANK, indices[0]) if kind is Slice.COLUMN else (indices[0], BLANK)
        if len(indices) != 2:
            raise CannotCheck(f"{spell(expr)} has too many indices")
        self._use_index(indices[0], rows, expr)
        self._use_index(indices[1], columns, expr)
        result = expr.with_args(typed, *indices)
        shape = (rows if indices[0] == BLANK else UNIT, columns if indices[1] == BLANK else UNIT)
        if kind is Slice.ROW_AS_COLUMN:
            result, shape = node(Op.TRANSPOSE, result), (columns, UNIT)
        declared = self._setting.shapes.get((expr.unindexed.name, len(expr.indices)))
        if declared and not self._dimensions.unify_shapes(declared, shape):
            raise Mismatch(f"{spell(expr)} does not fit its declaration", certain=False)
        return result, shape

    def _alike(
        self, parts: Sequence[Expr], so: str, are_sides: bool = False
    ) -> tuple[list[Expr], Shape]:
        """Parts that need one shape. A written 0 has any."""
        typed = []
        for part in parts:
            typed.append(self._of(part))
            if are_sides:
                self._keep_oblong_matrices_oblong()
        shaped = [
            (part, shape) for part, (_, shape) in zip(parts, typed, strict=True) if part != ZERO
        ]
        if self._lenient and not are_sides and any(UNIT in s and s != SCALAR for _, s in shaped):
            shaped = [
                (part, shape) for part, shape in shaped if shape != SCALAR or not _is_offset(part)
            ]
        first, shape = shaped[0] if shaped else (ZERO, SCALAR)
        for other, other_shape in shaped[1:]:
            says = self._says
            if not self._dimensions.unify_shapes(shape, other_shape):
                message = f"{says(first, shape)} and {says(other, other_shape)}, so {so}"
                raise Mismatch(message, self._hint_for_unlike(shape, other_shape, are_sides))
        return [expr for expr, _ in typed], shape

    def _hint_for_unlike(self, first: Shape, second: Shape, are_sides: bool) -> str:
        first, second = map(self._dimensions.resolve_shape, (first, second))
        if first == second[::-1]:
            return "One is the transpose of what the other needs."
        other = second if first == SCALAR else first
        if SCALAR in (first, second) and other[0] == other[1] and not are_sides:
            return "A number is added to a matrix as a multiple of the identity: write λI, not λ."
        return ""

    def _product(self, expr: Expr) -> _Typed:
        factors: list[Expr] = []
        shape = SCALAR
        for position, written in enumerate(expr.args):
            factor, right = self._of(written)
            if (
                expr.op is Op.DOT
                and shape[1] == right[1] == UNIT
                and UNIT not in (shape[0], right[0])
            ):
                factors, shape = [node(Op.TRANSPOSE, *factors)], (UNIT, shape[0])
            if SCALAR in (shape, right):
                shape = right if shape == SCALAR else shape
            elif self._dimensions.unify(shape[1], right[0]):
                shape = shape[0], right[1]
            else:
                left = self._says(product(*expr.args[:position]), shape)
                raise Mismatch(
                    f"{left} and {self._says(written, right)}, so they cannot be multiplied",
                    "Check the order of the factors, and for a missing or extra transpose.",
                )
            factors.append(factor)
        return product(*factors), shape

    def _power(self, expr: Expr) -> _Typed:
        base, shape = self._of(expr.args[0])
        exponent = self._scalar(expr.args[1], "an exponent")
        if self._lenient and exponent == TWO and UNIT in shape and shape != SCALAR:
            return expr.with_args(function("norm2", base), TWO), SCALAR
        if not self._dimensions.unify(*shape):
            lacks = "inverse" if exponent == MINUS_ONE else "powers"
            hint = "Only a square matrix has an inverse; (AB)⁻¹ = B⁻¹A⁻¹ needs A and B square."
            raise Mismatch(
                f"{self._says(expr.args[0], shape)}, not square, so it has no {lacks}",
                hint if exponent == MINUS_ONE else "",
            )
        return expr.with_args(base, exponent), shape

    def _function(self, expr: Expr) -> _Typed:
        name = expr.name
        if name == "π":
            return expr, SCALAR
        if name in ("max", "min", "hadamard"):
            typed = [self._of(argument) for argument in expr.args]
            shapes = [shape for _, shape in typed if shape != SCALAR] or [SCALAR]
            if len(typed) < 2 or not all(
                self._dimensions.unify_shapes(shapes[0], s) for s in shapes
            ):
                raise Mismatch(f"{spell(expr)} is not understood", certain=False)
            return expr.with_args(*(argument for argument, _ in typed)), shapes[0]
        if name == "inner":
            arguments, shape = self._alike(expr.args, "they have no inner product")
            self._expect_vector(expr, shape)
            return expr.with_args(*arguments), SCALAR
        if len(expr.args) != 1 or name.endswith("reals"):
            raise CannotCheck(f"{spell(expr)} is not understood")
        argument, (rows, columns) = self._of(expr.args[0])
        shape, result = (rows, columns), expr.with_args(argument)
        if name == "abs" and shape != SCALAR:
            meanings = ["abs", "norm2"] if UNIT in shape else ["det"]
            name = self._choose(("bars", expr), meanings)
            result = function(name, argument)
        if name in ("tr", "det") and not self._dimensions.unify(rows, columns):
            raise Mismatch(f"{self._says(expr.args[0], shape)}, but {name} needs a square matrix")
        if name.startswith("norm"):
            self._expect_vector(expr, shape)
        if name == "pinv":
            return (function("max", argument, ZERO) if shape == SCALAR else result), (columns, rows)
        if name == "diag":
            return result, (rows, rows if columns == UNIT else UNIT)
        if name in ("sqrt", "log", "exp") and shape != SCALAR:
            raise Mismatch(f"{name} of a vector or matrix is not supported", certain=False)
        return result, shape if name in ("abs", "sign") else SCALAR

    def _expect_vector(self, where: Expr, shape: Shape) -> None:
        if shape == SCALAR and not self._lenient:
            self.visited = 0  # only a nudge towards another reading, never the message
            raise Mismatch(f"{spell(where)} needs a vector", certain=False)

    def _reduction(self, expr: Expr) -> _Typed:
        body, index, first, last, left_out = expr.args
        size = self._dimensions.fresh() if last == BLANK else dimension(last)
        if first == ZERO:
            size = tuple(sorted((*size, "1")))
        outer = self._indices.get(index.name)
        self._indices[index.name] = size
        typed, shape = self._of(body)
        del self._indices[index.name]
        if outer:
            self._indices[index.name] = outer
        self._use_index(left_out, size, expr)
        self._usual_ranges.append((size, COLUMNS if index.name in ("j", "k", "l") else ROWS))
        if expr.name not in ("sum", "mean") and shape != SCALAR:
            raise Mismatch(f"{spell(body)} is not a number", certain=False)
        result = replace(expr.with_args(typed, *expr.args[1:]), size=size)
        return result, (size, UNIT) if expr.name == "stack" else shape

    def _derivative(self, expr: Expr) -> _Typed:
        body, of = self._of(expr.args[0])
        written = expr.args[1]
        if defined := next(
            (n for n in expr.args[0].walk() if n.op is Op.NAMED and n.name == written.name), None
        ):
            variable, by = self._of(defined)
        else:
            variable, by = self._variable(written)
        result = expr.with_args(body, variable)
        if by == SCALAR:
            return result, of
        if expr.op is Op.SUBDIFFERENTIAL or (of != SCALAR and (UNIT not in of or UNIT not in by)):
            raise Mismatch(f"{spell(expr)} is not supported for these shapes", certain=False)
        layouts = [False, True]
        if of != SCALAR:
            self._has_alternative, result = True, replace(result, name="jacobian")
            layouts = [self._alternative, not self._alternative]
            by = (by[0] if by[1] == UNIT else by[1]), (of[0] if of[1] == UNIT else of[1])
        if self._choose(("layout", of == SCALAR), layouts):
            return node(Op.TRANSPOSE, result), (by[1], by[0])
        return result, by

    def _moment(self, expr: Expr) -> _Typed:
        (body, shape), (noise, of_noise) = self._of(expr.args[0]), self._of(expr.args[1])
        mean, covariance = (self._of(part) for part in expr.args[2:])
        length = of_noise[0]
        fits = [
            found == SCALAR or self._dimensions.unify_shapes(found, wanted)
            for found, wanted in ((mean[1], of_noise), (covariance[1], (length, length)))
        ]
        if not all(fits) or of_noise[1] != UNIT or (expr.name == "Var" and shape[1] != UNIT):
            raise Mismatch(f"the shapes in {spell(expr)} are not clear", certain=False)
        result = expr.with_args(body, noise, mean[0], covariance[0])
        return result, shape if expr.name == "E" else (shape[0], shape[0])

    def _let(self, expr: Expr) -> _Typed:
        outer, outer_indices = dict(self._bound), dict(self._indices)
        values = [(variable, *self._of(value)) for variable, value in expr.bindings]
        inside = expr.args[0].free_indices()
        parts: list[Expr] = []
        for variable, value, shape in values:
            if variable.name in inside:  # an index stands for another: ρ_k from ρ_j
                self._shapes.pop(value.name, None)
                size = outer_indices.setdefault(value.name, self._dimensions.fresh())
                self._indices[variable.name] = self._indices[value.name] = size
            elif variable.indices:
                variable = self._variable(variable)[0]
            elif value == ZERO and (shape := self._symbol(variable.name)) != SCALAR:
                value = product(ZERO, variable)
            else:
                self._bound[variable.name] = shape
            parts += [variable, value]
        body, shape = self._of(expr.args[0])
        renamed = inside & {variable.name for variable, *_ in values}
        kept = {name: size for name, size in self._indices.items() if name not in renamed}
        self._bound, self._indices = outer, kept | outer_indices
        return expr.with_args(body, *parts), shape

    def _matrix(self, expr: Expr) -> _Typed:
        """Blocks in a row are equally high, and those in a column equally wide."""
        cells = [[self._of(cell) for cell in row.args] for row in expr.args]
        if len({len(row) for row in cells}) != 1:
            raise CannotCheck("the rows of a matrix differ in length")
        heights = [self._shared(row, 0) for row in cells]
        widths = [self._shared(column, 1) for column in zip(*cells, strict=True)]
        rows = [
            node(
                Op.ROW,
                *(
                    _zeros(height, width) if cell == ZERO else cell
                    for (cell, _), width in zip(row, widths, strict=True)
                ),
            )
            for row, height in zip(cells, heights, strict=True)
        ]
        return expr.with_args(*rows), (sum(heights, ()), sum(widths, ()))

    def _shared(self, cells: Sequence[_Typed], axis: int) -> Dimension:
        sizes = [shape[axis] for cell, shape in cells if cell != ZERO]
        if not sizes:
            return self._choose(("zeros", axis), [UNIT, COLUMNS, ROWS])
        if not all(self._dimensions.unify(sizes[0], size) for size in sizes):
            raise Mismatch("the blocks of a matrix do not fit together", certain=False)
        return sizes[0]


def _zeros(height: Dimension, width: Dimension) -> Expr:
    return product(ZERO, Expr(Op.ONES, size=height), node(Op.TRANSPOSE, Expr(Op.ONES, size=width)))


def _is_offset(term: Expr) -> bool:
    """A number that people add to every entry of a vector: an intercept or a mean."""
    term = term.args[0] if term.op is Op.NEGATE else term
    return term.op in (Op.SYMBOL, Op.NAMED) and letter(term.name) not in POSITIVE
