"""`regproof show`."""

from typing import Annotated

import typer

from regproof.cli.status import Status
from regproof.render.formats import Format


def show(
    id: Annotated[str, typer.Argument(metavar="ID", help="A claim, such as ridge/closed-form.")],
    format: Annotated[
        Format, typer.Option(case_sensitive=False, help="How to write the mathematics.")
    ] = Format.TEXT,
) -> None:
    """Show one claim: its hypotheses, and each step with its reason."""
    from regproof.derivations import catalogue
    from regproof.render import claims

    outcome = catalogue.check(catalogue.find(id))
    if outcome.error:
        typer.echo(f"regproof: this claim failed its check.\n{outcome.error}", err=True)
        raise typer.Exit(Status.FOUND_WRONG)
    typer.echo(claims.page(outcome.claim, format), nl=False)
