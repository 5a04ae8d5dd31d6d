"""`regproof homework`: find the first wrong line of written derivations."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from regproof.cli.status import Status
from regproof.render.escape import for_terminal


def homework(
    files: Annotated[list[Path], Argument(metavar="FILE...", help="Markdown or LaTeX, in UTF-8.")],
    steps: Annotated[
        bool, Option("--steps", help="With several files, show every step of each.")
    ] = False,
    json: Annotated[bool, Option("--json", help="Print one line of JSON for each file.")] = False,
) -> None:
    """Find the first wrong line of a written derivation.

    Each step is evaluated exactly on small examples. A file is correct only if every step was
    checked, and wrong only with a counterexample or a mismatch of shapes; otherwise it is
    incomplete. Nothing in a file is run. A file may hold up to 200 kB.
    """
    from regproof.homework.check import check_file
    from regproof.homework.report import Verdict
    from regproof.render import homework as render

    reports = []
    for path in files:
        report = check_file(path)
        reports.append(report)
        if report.error:
            typer.echo(f"regproof: {for_terminal(render.verdict_line(report))}", err=True)
        if json:
            typer.echo(render.as_json(report))
        elif report.error:
            continue
        elif len(files) == 1:
            typer.echo(render.as_text(report))
        else:
            typer.echo(render.as_text(report) + "\n" if steps else render.as_brief_text(report))
    if len(files) > 1 and not json:
        typer.echo("\n" * (not steps) + render.summary(reports))

    verdicts = {report.verdict for report in reports}
    if any(report.error for report in reports):
        raise typer.Exit(Status.COULD_NOT_RUN)
    if Verdict.WRONG in verdicts:
        raise typer.Exit(Status.FOUND_WRONG)
    if Verdict.INCOMPLETE in verdicts:
        raise typer.Exit(Status.INCOMPLETE)
