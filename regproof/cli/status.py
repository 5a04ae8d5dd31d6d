"""Exit statuses, the same for every command."""

from enum import IntEnum


class Status(IntEnum):
    OK = 0
    FOUND_WRONG = 1
    COULD_NOT_RUN = 2
    INCOMPLETE = 3
