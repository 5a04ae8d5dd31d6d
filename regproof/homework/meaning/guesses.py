"""The shapes that an undeclared symbol may have, the likeliest first."""

from enum import Enum, auto

from regproof.homework.meaning.conventions import COEFFICIENTS, DESIGNS, RESPONSES
from regproof.homework.meaning.setting import Setting
from regproof.homework.names import capital, letter, unmarked


class Form(Enum):
    SCALAR = auto()
    COLUMN = auto()
    ROW = auto()
    MATRIX = auto()
    SQUARE = auto()
    DESIGN = auto()  # one sample a row
    DESIGN_TRANSPOSED = auto()


class Slice(Enum):
    """What x_i may be."""

    ENTRY = auto()
    ROW_AS_COLUMN = auto()
    ROW = auto()
    COLUMN = auto()


_SQUARE = {"symmetric", "positive definite", "diagonal", "a projection", "square"}
_ALWAYS_SCALAR = ("λ", "σ", "τ", "const")


def forms(name: str, setting: Setting) -> list[Form]:
    conventions, base = setting.conventions, letter(name)
    is_vector = name in conventions.vectors or unmarked(name) in conventions.vectors
    if name in conventions.sizes or (not is_vector and (base in _ALWAYS_SCALAR or len(base) > 1)):
        return [Form.SCALAR]
    if not base.isupper() or base in RESPONSES:
        return [Form.COLUMN, Form.ROW] if is_vector else [Form.SCALAR, Form.COLUMN]
    if setting.structure_of(name) & _SQUARE:
        return [Form.SQUARE]
    if not is_vector and (not conventions.uses_matrices or base in "CNLJ" or name[:2] == "S_"):
        return [Form.SCALAR, Form.COLUMN, *matrices(name)]
    return matrices(name) if name in DESIGNS else [*matrices(name), Form.COLUMN]


def matrices(name: str) -> list[Form]:
    return [Form.DESIGN, Form.DESIGN_TRANSPOSED] if name in DESIGNS else [Form.MATRIX]


def slices(name: str, index: str, setting: Setting) -> list[Slice]:
    conventions = setting.conventions
    lines = [Slice.ROW_AS_COLUMN, Slice.ROW, Slice.COLUMN]
    if index in ("j", "k", "l"):
        lines.insert(0, lines.pop())
    declared = setting.shapes.get((name, 1))
    if declared:
        return [Slice.ENTRY] if declared[0] == declared[1] else lines
    is_matrix = name == capital(name)
    whole = setting.shapes.get((name, 0))
    if whole and name not in ("x", "φ"):
        return [Slice.ENTRY] if ("1",) in whole else lines
    if name in conventions.sliced:
        return lines
    if letter(name) in (*RESPONSES, *COEFFICIENTS):
        return [Slice.ENTRY]
    if (
        capital(name) in DESIGNS
        and capital(name) in conventions.names
        and conventions.uses_matrices
    ):
        return [*lines, Slice.ENTRY] if not is_matrix else lines
    return [Slice.ENTRY, *lines]
