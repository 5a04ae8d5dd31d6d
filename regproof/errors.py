"""The error that a user's mistake raises."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """The job could not run. The message names the cause and says what to try."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """' Did you mean ...?' for the nearest known name, or nothing when none is near."""
    by_folded = {option.casefold(): option for option in known}
    longer = [option for option in by_folded if option.startswith(name.casefold())]
    nearest = longer or get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.5)
    return f" Did you mean '{by_folded[nearest[0]]}'?" if nearest else ""
