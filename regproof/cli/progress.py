"""What a command shows while it works."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_line() -> Iterator[Callable[[str], None]]:
    """On a terminal, one line that names the stage and is wiped at the end."""
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    with Progress(
        SpinnerColumn(),
        "{task.description}",
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        disable=not sys.stderr.isatty(),
    ) as line:
        task = line.add_task("", total=None)
        # Drawn at once: while flint computes, no other thread can draw.
        yield lambda stage: line.update(task, description=stage, refresh=True)
