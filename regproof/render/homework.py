"""Feedback on written derivations, for people and as JSON."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from regproof.homework.report import Report, Status, Step, Verdict
from regproof.render.escape import for_terminal

_LONGEST_FORMULA = 200


def as_json(report: Report) -> str:
    steps = [
        {key: value if value != "" else None for key, value in asdict(step).items()}
        for step in report.steps
    ]
    return json.dumps(
        {
            "format": 1,
            "path": report.path,
            "verdict": report.verdict,
            "first_wrong_line": report.first_wrong_line,
            "error": report.error or None,
            "steps": steps,
        }
    )


def as_text(report: Report) -> str:
    """Every step, then the verdict."""
    width = max((len(str(step.line)) for step in report.steps), default=0)
    lines = [line for step in report.steps for line in _lines_of(step, width)]
    return _printable("\n".join([*lines, *[""] * bool(lines), verdict_line(report)]))


def as_brief_text(report: Report) -> str:
    """The verdict, then only the steps that need attention."""
    steps = report.with_status(Status.WRONG) or report.with_status(Status.NOT_CHECKED)
    width = max((len(str(step.line)) for step in steps), default=0)
    lines = [f"  {line}" for step in steps for line in _lines_of(step, width)]
    return _printable("\n".join([verdict_line(report), *lines]))


def verdict_line(report: Report) -> str:
    if report.error:
        return f"{report.path}: not read: {report.error}"
    if report.verdict is Verdict.WRONG:
        return f"{report.path}: wrong, first on line {report.first_wrong_line}"
    checked = _counted(len(report.with_status(Status.CHECKED)), "step")
    if report.verdict is Verdict.CORRECT:
        return f"{report.path}: correct, {checked} checked on exact examples"
    lines = sorted({step.line for step in report.with_status(Status.NOT_CHECKED)})
    if lines:
        listed = f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines))}"
        return f"{report.path}: incomplete, {checked} checked, but not {listed}"
    lack = (
        "it only defines and assumes"
        if report.steps
        else "no equations found; put them between $ signs"
    )
    return f"{report.path}: incomplete, {lack}"


def summary(reports: Sequence[Report]) -> str:
    counts = Counter("not read" if report.error else str(report.verdict) for report in reports)
    parts = [f"{counts[kind]} {kind}" for kind in (*Verdict, "not read") if counts[kind]]
    lines = [f"{_counted(len(reports), 'file')}: {', '.join(parts)}"]
    firsts = (steps[0].see for report in reports if (steps := report.with_status(Status.WRONG)))
    common = [
        f"{topic} ({count})"
        for topic, count in Counter(filter(None, firsts)).most_common(3)
        if count > 1
    ]
    if common:
        lines.append(f"Most first errors are in {', '.join(common)}.")
    return "\n".join(lines)


def _printable(text: str) -> str:
    return for_terminal(unicodedata.normalize("NFC", text))


def _counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'s' * (count != 1)}"


def _lines_of(step: Step, width: int) -> Iterator[str]:
    formula = step.read_as
    if len(formula) > _LONGEST_FORMULA:
        formula = formula[:_LONGEST_FORMULA] + "…"
    status = step.status.upper() if step.status is Status.WRONG else step.status
    lead = f"line {step.line:>{width}}  "
    is_remark = step.reason and step.status in (Status.GIVEN, Status.CHECKED)
    remark = f"  ({step.reason})" if is_remark else ""
    yield f"{lead}{status:<11}  {step.role:<10}  {formula}{remark}".rstrip()
    if not is_remark:
        yield from (" " * len(lead) + "│ " + detail for detail in _details(step))


def _details(step: Step) -> Iterator[str]:
    if step.reason:
        is_a_formula = not re.match(r"[a-z]{2,}\b|a [a-z]{2}", step.reason)
        sentence = step.reason if is_a_formula else step.reason[0].upper() + step.reason[1:]
        yield sentence if sentence.endswith("?") else sentence + "."
    if example := step.counterexample:
        values = ", ".join(f"{name} = {value}" for name, value in example.values.items())
        if values:
            yield f"Try {values}" + (f" ({example.note})" if example.note else "") + ":"
        yield f"the left side is {example.left}, but the right side is {example.right}."
    if step.hint:
        yield step.hint
    if step.see:
        yield f"Compare: regproof show {step.see}"
