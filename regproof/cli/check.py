"""`regproof check`: judge another implementation."""

import gc
import json as jsonlib
import signal
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from regproof.check.models import CHECKABLE, checkable
from regproof.cli.progress import progress_line
from regproof.cli.status import Status
from regproof.errors import InputError
from regproof.render.escape import for_terminal

if TYPE_CHECKING:
    from regproof.check.subject.target import Target

ModelOption = Annotated[str, Option(metavar="M", help=f"One of {', '.join(CHECKABLE)}.")]

_LITERALS = {"true": True, "false": False, "none": None, "null": None}


def _text(metavar: str, help: str) -> Any:
    return Option(metavar=metavar, help=help)


def check(
    words: Annotated[
        list[str],
        Argument(
            metavar="TARGET",
            help="package.module:Name, path/file.py:Name, or -- and then a program's command.",
        ),
    ],
    model: ModelOption,
    param: Annotated[
        list[str] | None, _text("NAME=VALUE", "Pass the subject an argument. May be repeated.")
    ] = None,
    convention: Annotated[
        str | None,
        _text("C", "Pin the objective: sklearn, glmnet, textbook, statsmodels, or settings."),
    ] = None,
    strict: Annotated[bool, Option("--strict", help="Fail on declined cases too.")] = False,
    alpha_name: Annotated[str | None, _text("NAME", "What the subject calls alpha.")] = None,
    l1_ratio_name: Annotated[str | None, _text("NAME", "What it calls l1_ratio.")] = None,
    python: Annotated[str | None, _text("PATH", "The interpreter to run it with.")] = None,
    case: Annotated[list[str] | None, _text("ID", "Run only this case. May be repeated.")] = None,
    input: Annotated[str | None, _text("JSON", "Run only this input.")] = None,
    data: Annotated[
        list[Path] | None, _text("FILE.csv", "Add your own data as a case. May be repeated.")
    ] = None,
    target: Annotated[str | None, _text("COLUMN", "For --data: y.  [default: the last]")] = None,
    ignore: Annotated[list[str] | None, _text("COLUMN", "For --data: leave a column out.")] = None,
    alpha: Annotated[str | None, _text("A", "For --data.  [default: one that matters]")] = None,
    l1_ratio: Annotated[str | None, _text("R", "For --data.  [default: 1/2]")] = None,
    expected_failures: Annotated[
        Path | None, _text("FILE.toml", "The cases that are known to fail, with reasons.")
    ] = None,
    examples: Annotated[int, _text("N", "How many inputs the search tries.")] = 100,
    seed: Annotated[int, _text("N", "The search's seed.")] = 0,
    timeout: Annotated[float, _text("SECONDS", "How long one fit may take.")] = 10,
    json: Annotated[bool, Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Judge an implementation, and say why it is wrong.

    It names the objective that the code minimises, tries fixed cases, searches for more, and
    shrinks each failure. Checking code runs it, with your rights: check only what you trust.
    """
    from regproof.check.expected import read_expected
    from regproof.check.subject.session import Session

    chosen = checkable(model)
    naming = {"--alpha-name": alpha_name, "--l1-ratio-name": l1_ratio_name, "--python": python}
    reading = {"--target": target, "--ignore": ignore, "--alpha": alpha, "--l1-ratio": l1_ratio}
    is_program = "--" in sys.argv
    if is_program:
        _refuse(naming, "is for Python code, not for a program after --")
    if not data:
        _refuse(reading, "goes with --data. For the fixed cases the check sets the parameters")
    names = {"alpha": alpha_name, "l1_ratio": l1_ratio_name}
    subject = _subject(words, is_program, dict(map(_parameter, param or ())), names, python)
    given = None if input is None else _fields(input)
    expected = read_expected(expected_failures) if expected_failures else {}

    with _tidy_on_signal(), Session(subject, chosen, timeout) as session, progress_line() as line:
        line("Loading")  # these take a second, which the subject spends on its own imports
        from regproof.check import run
        from regproof.check.regression.data import read_data
        from regproof.render.check.data import report_json
        from regproof.render.check.reproduce import shell_line
        from regproof.render.check.text import as_text

        gc.freeze()  # so that the collector does not keep walking through SymPy
        own = [read_data(f, chosen, target, ignore or (), alpha, l1_ratio) for f in data or ()]
        options = run.Options(convention, strict, case or (), given, own, expected, examples, seed)
        report = run.check(session, options, line)
    for note in (note for table in own for note in table.notes):
        typer.echo(f"note: {for_terminal(note)}", err=True)

    always = {"--model": chosen, "--param": param, "--convention": convention, "--strict": strict}
    always |= naming | {"--timeout": timeout != 10 and f"{timeout:g}"}
    by_case = {"--data": data, **reading, "--expected-failures": expected_failures}
    reproduce = partial(
        shell_line,
        head=["regproof", "check", *([] if is_program else words), *_flags(always)],
        by_case=_flags(by_case),
        tail=["--", *words] if is_program else [],
    )
    typer.echo((report_json if json else as_text)(report, reproduce))
    if report.findings or not report.complete:
        raise typer.Exit(Status.FOUND_WRONG if report.findings else Status.INCOMPLETE)


def _subject(
    words: list[str],
    is_program: bool,
    params: Mapping[str, Any],
    names: Mapping[str, str | None],
    python: str | None,
) -> "Target":
    from regproof.check.subject.target import program, python_name

    if is_program:
        return program(words, params)
    if len(words) > 1:
        raise InputError(
            f"Give one target, or put -- before a program: --model M -- {' '.join(words)}"
        )
    return python_name(words[0], params, names, python)


def _refuse(flags: Mapping[str, object], why: str) -> None:
    for flag, value in flags.items():
        if value:
            raise InputError(f"{flag} {why}.")


def _parameter(text: str) -> tuple[str, Any]:
    """The value is read as JSON or as True, False or None, and is otherwise text."""
    name, equals, value = (part.strip() for part in text.partition("="))
    if not equals or not name:
        raise InputError(f"Write --param as NAME=VALUE, such as tol=1e-8, not as '{text}'.")
    for read in (lambda text: _LITERALS[text.casefold()], int, float, jsonlib.loads):
        try:
            return name, read(value)
        except (KeyError, ValueError, RecursionError):
            continue
    return name, value


def _fields(text: str) -> dict[str, Any]:
    try:
        fields = jsonlib.loads(text)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise InputError("""--input takes a JSON object, such as '{"X":[[1],[2]],"y":[1,3]}'.""")
    return fields


def _flags(values: Mapping[str, Any]) -> list[str]:
    """The words that would give these options again."""
    words = []
    for flag, value in values.items():
        for each in filter(None, value if isinstance(value, list) else [value]):
            words += [flag] if each is True else [flag, str(each)]
    return words


@contextmanager
def _tidy_on_signal() -> Iterator[None]:
    """Turn a request to stop into an exception, on whose way out the subject is stopped too."""
    stops = [stop for stop in signal.Signals if stop.name in ("SIGTERM", "SIGHUP")]
    earlier = [signal.signal(stop, lambda number, _: sys.exit(128 + number)) for stop in stops]
    try:
        yield
    finally:
        for stop, handler in zip(stops, earlier, strict=True):
            signal.signal(stop, handler)
