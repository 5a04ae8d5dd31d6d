"""How long work tells its caller which stage it has reached."""

from collections.abc import Callable

Progress = Callable[[str], object]


def quietly(stage: str) -> None:
    """The `Progress` that reports nothing."""
