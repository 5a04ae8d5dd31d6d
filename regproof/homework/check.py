"""Check one file."""

from pathlib import Path

from flint import ctx

from regproof.errors import InputError
from regproof.homework.evaluation.numbers import PRECISION
from regproof.homework.judging.judge import judge
from regproof.homework.reading.document import is_latex, read_source
from regproof.homework.reading.statements import read_document
from regproof.homework.report import Report, Step


def check_file(path: Path) -> Report:
    """A file that is refused gets a report that says why, so that the others can go on."""
    try:
        return Report(str(path), check_text(read_source(path), is_latex(path)))
    except InputError as error:
        return Report(str(path), error=str(error))
    except Exception as fault:
        return Report(str(path), error=f"regproof failed on it ({fault!r}). Please report that.")


def check_text(source: str, latex: bool = False) -> tuple[Step, ...]:
    try:
        with ctx.workprec(PRECISION):
            return judge(read_document(source, latex))
    except RecursionError:
        raise InputError("it is past the limit on nesting. Simplify it.") from None
