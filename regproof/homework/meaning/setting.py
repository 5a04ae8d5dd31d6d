"""What has been stated so far about the symbols that are free to take any value."""

from dataclasses import dataclass, field, replace

from regproof.homework.expression import Dimension, Expr, Op, Shape
from regproof.homework.limits import MAX_RANGE, CannotCheck
from regproof.homework.meaning.conventions import POSITIVE, Conventions
from regproof.homework.names import letter
from regproof.homework.reading import cues

UNIT: Dimension = ("1",)
SCALAR: Shape = (UNIT, UNIT)


@dataclass(frozen=True)
class Setting:
    conventions: Conventions
    # By name and number of indices: x_i ∈ ℝ^d declares ("x", 1).
    shapes: dict[tuple[str, int], Shape] = field(default_factory=dict)
    structures: dict[str, frozenset[str]] = field(default_factory=dict)

    def declare(self, variable: Expr, sizes: tuple[Expr, ...]) -> None:
        rows, columns, *_ = (*map(dimension, sizes), UNIT, UNIT)
        key = variable.unindexed.name, len(variable.indices)
        if key in self.shapes and not variable.indices:
            self.structures.pop(key[0], None)
        self.shapes[key] = rows, columns

    def describe(self, name: str, structures: set[str]) -> None:
        self.structures[name] = self.structures.get(name, frozenset()) | structures

    def supposing(self, name: str, structures: set[str]) -> "Setting":
        supposed = replace(self, structures=dict(self.structures))
        supposed.describe(name, structures)
        return supposed

    def structure_of(self, name: str) -> frozenset[str]:
        stated = self.structures.get(name, frozenset())
        return stated | self._usual_structure(name, stated)

    def _usual_structure(self, name: str, stated: frozenset[str]) -> set[str]:
        if name in self.conventions.shares:
            return {"a share"}
        if letter(name) in POSITIVE:
            return {"positive"}
        if name in ("U", "V", "D", "Σ", "S") and cues.SPEAKS_OF_AN_SVD.search(
            self.conventions.prose
        ):
            return {"orthonormal"} if name in ("U", "V") else {"diagonal"}
        if name in ("Σ", "Ω") or (name == "W" and not stated and (name, 0) not in self.shapes):
            return {"positive definite"}
        return set()


def dimension(size: Expr) -> Dimension:
    atoms: list[str] = []
    for term in size.bare.terms:
        if term.op is Op.SYMBOL:
            atoms.append(term.name)
        elif term.op is Op.NUMBER and term.name.isdigit() and 0 < int(term.name) <= MAX_RANGE:
            atoms += UNIT * int(term.name)
        else:
            raise CannotCheck(f"a size must be a letter, a number up to {MAX_RANGE} or their sum")
    return tuple(sorted(atoms))
