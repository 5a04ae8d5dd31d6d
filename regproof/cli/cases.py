"""`regproof cases`: the fixed cases with their exact answers."""

from typing import Annotated

import typer
from typer import Option

from regproof.check.models import checkable
from regproof.cli.check import ModelOption


def cases(
    model: ModelOption,
    convention: Annotated[
        str | None, Option(metavar="C", help="The objective, as for check.  [default: sklearn]")
    ] = None,
    list_only: Annotated[
        bool, Option("--list", help="Print only each id and what it catches.")
    ] = False,
    json: Annotated[bool, Option("--json", help="Print JSON, which is the default.")] = False,
) -> None:
    """Print the fixed cases and their exact answers, as JSON."""
    from regproof.check.catalogue import catalogue
    from regproof.render.check.data import cases_json
    from regproof.render.check.text import cases_text

    found = catalogue(checkable(model), convention)
    typer.echo(cases_text(found) if list_only and not json else cases_json(found))
