"""`regproof prove`."""

import gc
import json
from typing import Annotated

import typer

from regproof.cli.status import Status


def prove(
    ids: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID]...", help="Claims or topics, such as ridge. Default: all."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Check the theorems and refute the myths, now, and list them."""
    gc.disable()  # Nothing made here is garbage, and looking for some takes a tenth of the time.
    from regproof.derivations import catalogue
    from regproof.render import claims

    named = [claim for name in ids or () for claim in catalogue.select(name)]
    chosen = dict.fromkeys(named or (*catalogue.THEOREMS, *catalogue.MYTHS))
    outcomes = [catalogue.check(claim) for claim in chosen]
    gc.freeze()
    gc.enable()
    if as_json:
        typer.echo(json.dumps(claims.as_json(outcomes), indent=2))
    else:
        typer.echo(claims.as_text(outcomes))
    raise typer.Exit(Status.FOUND_WRONG if any(each.error for each in outcomes) else Status.OK)
