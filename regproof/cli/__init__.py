"""The `regproof` command. Commands import their libraries when run, so that --help is quick."""

import io
import sys

import typer

from regproof.cli.cases import cases
from regproof.cli.check import check
from regproof.cli.handbook import handbook
from regproof.cli.homework import homework
from regproof.cli.prove import prove
from regproof.cli.show import show
from regproof.cli.solve import solve
from regproof.cli.status import Status
from regproof.errors import InputError
from regproof.render.escape import for_terminal

app = typer.Typer(
    help="The mathematics of linear regression, machine-checked.",
    epilog="Exit status: 0 all is well, 1 something is wrong, 2 could not run, "
    "3 not everything could be checked.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


app.command()(prove)
app.command()(show)
app.command()(solve)
app.command()(homework)
app.command()(check)
app.command()(cases)
app.command()(handbook)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"regproof {version('regproof')}")
        raise typer.Exit


@app.callback()
def _options(
    version: bool = typer.Option(
        False, "--version", callback=_print_version, is_eager=True, help="Show the version."
    ),
) -> None:
    pass


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="regproof")
    except InputError as error:
        typer.echo(f"regproof: {for_terminal(str(error))}", err=True)
        sys.exit(Status.COULD_NOT_RUN)
