"""A checked claim as sentences and calculations, ready for any layout.

Prose holds its mathematics between $ signs. The sides of a calculation are bare mathematics.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

import sympy
from sympy import Basic

from regproof.derivations.display.formulas import Printer
from regproof.derivations.proof import notation as nodes
from regproof.derivations.proof.claim import Claim
from regproof.derivations.proof.steps import Move, Step
from regproof.derivations.proof.structure import definitions, variables


@dataclass(frozen=True)
class Reason:
    words: str
    steps: tuple[int, ...]
    claims: tuple[str, ...]


@dataclass(frozen=True)
class Row:
    comparison: str
    right: str
    reason: Reason


@dataclass(frozen=True)
class Paragraph:
    """One numbered step: a sentence, or else a calculation that starts from `left`."""

    number: int
    depth: int
    introduces: tuple[str, ...]
    sentence: str = ""
    reason: Reason | None = None
    left: str = ""
    rows: tuple[Row, ...] = ()


@dataclass(frozen=True)
class Outline:
    id: str
    title: str
    status: str
    summary: str
    setting: str
    definitions: tuple[str, ...]
    hypotheses: tuple[str, ...]
    assumptions: tuple[tuple[str, str], ...]  # each name, with its wording
    conclusions: tuple[str, ...]
    paragraphs: tuple[Paragraph, ...]
    uses: tuple[str, ...]
    corrected_by: "Outline | None"  # only a myth has one


def outline(claim: Claim, printer: Printer) -> Outline:
    derivation, truth = claim.derivation, claim.correction
    stated = [*derivation.hypotheses, *derivation.conclusions]
    introduced: set[nodes.Definition] = set()
    wordings = dict.fromkeys((a.name, printer.prose(a.wording)) for a in derivation.assumptions)
    return Outline(
        id=claim.id,
        title=printer.prose(claim.title),
        status="refuted by an exact counterexample" if truth else _proved(claim),
        summary=printer.prose(claim.summary),
        setting="" if truth else _setting([*stated, *(s.statement for s in claim.steps)], printer),
        definitions=_introduce(stated, introduced, printer),
        hypotheses=tuple(map(printer.words, derivation.hypotheses)),
        assumptions=tuple(wordings),
        conclusions=tuple(map(printer.words, derivation.conclusions)),
        paragraphs=tuple(
            _paragraph(list(steps), introduced, printer, is_example=truth is not None)
            for _, steps in groupby(derivation.steps, lambda step: step.number)
        ),
        uses=claim.uses,
        corrected_by=truth and outline(truth, printer),
    )


def sentence(prose: str) -> str:
    return prose[0].upper() + prose[1:] + "."


def _proved(claim: Claim) -> str:
    return "proved for all sizes" + (", given the facts assumed" if claim.assumes else "")


def _setting(statements: Iterable[Basic], printer: Printer) -> str:
    """The shape of each vector and matrix. Every other letter is a real number."""
    groups: dict[str, list[str]] = {}
    for x in sorted({x for statement in statements for x in _matrices(statement)}, key=_by_shape):
        rows, columns = x.shape
        space = f"∈ ℝ^{rows}" if columns == 1 else f"∈ ℝ^{{{rows} × {columns}}}"
        groups.setdefault(space, []).append(x.name)
    parts = [f"${', '.join(dict.fromkeys(names))} {space}$" for space, names in groups.items()]
    return printer.prose(", ".join(parts))


def _matrices(statement: Basic) -> set[Basic]:
    bound = {every.args[0] for every in statement.atoms(nodes.ForAll)}
    parameters = {x for definition in definitions(statement) for x in definition.parameters}
    every = variables(statement) | bound | parameters
    return {x for x in every if x.is_Matrix and not isinstance(x, nodes.Index)}


def _by_shape(x: Basic) -> tuple[bool, str, str]:
    return x.cols == 1, str(x.shape), x.name


def _introduce(
    statements: Iterable[Basic], introduced: set[nodes.Definition], printer: Printer
) -> tuple[str, ...]:
    sentences = []
    for definition in (d for statement in statements for d in definitions(statement)):
        if definition not in introduced:
            introduced.add(definition)
            applied, body = definition(*definition.parameters), definition.body
            if isinstance(applied, nodes.Phrase):
                sentences.append(f"“{printer.words(applied)}” means: {printer.words(body)}")
            elif printer.math(applied) != printer.math(body):
                sentences.append(f"${printer.math(applied)} = {printer.math(body)}$")
    return tuple(sentences)


def _paragraph(
    steps: Sequence[Step], introduced: set[nodes.Definition], printer: Printer, is_example: bool
) -> Paragraph:
    first = steps[0]
    head = first.number, first.depth, _introduce((s.statement for s in steps), introduced, printer)
    if first.move == Move.TAKE:
        names = [printer.symbols(s.statement.name) for s in steps if s.move == Move.TAKE]
        conditions = [printer.words(s.statement) for s in steps if s.move == Move.SUPPOSE]
        taken = "Take any " + " and ".join(f"${name}$" for name in names)
        return Paragraph(*head, "".join([taken, *(f" such that {c}" for c in conditions), "."]))
    if first.move == Move.SUPPOSE:
        opening = "Now let" if is_example else "Suppose that"
        return Paragraph(*head, f"{opening} {printer.words(first.statement)}.")
    if first.move == Move.ASSUME or not isinstance(first.statement, sympy.Rel):
        return Paragraph(*head, sentence(printer.words(first.statement)), _reason(first, printer))
    rows = (
        Row(printer.comparison(s.statement), printer.math(s.statement.rhs), _reason(s, printer))
        for s in steps
    )
    return Paragraph(*head, left=printer.math(first.statement.lhs), rows=tuple(rows))


def _reason(step: Step, printer: Printer) -> Reason:
    words = f"assumed: {step.reason}" if step.move == Move.ASSUME else printer.prose(step.reason)
    return Reason(words, step.earlier_steps, step.claims)
