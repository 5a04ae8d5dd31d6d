"""How much a file may ask for, and the two ways of giving up."""

from dataclasses import dataclass

from regproof.errors import InputError

MAX_BYTES = 200_000
MAX_MATHS_TOKENS = 30_000
MAX_FORMULAS = 1_000
MAX_FORMULA_TOKENS = 2_000
MAX_NESTING = 30
MAX_MACRO_TOKENS = 200_000
MAX_EXPONENT = 100
MAX_RANGE = 1_000
MAX_DIGITS = 100

MAX_EXPANDED_NODES = 4_000
MAX_BITS = 50_000
WORK_PER_LINE = 250_000
WORK_PER_FILE = 1_000_000


class CannotCheck(Exception):
    """One line cannot be judged. The message is the reason, and the other lines go on."""


def past_limit(what: str, limit: int, line: int) -> InputError:
    """The whole file is refused."""
    return InputError(f"line {line} is past the limit of {limit:,} {what}. Simplify or split it.")


@dataclass
class Budget:
    """Work is counted in operations, not seconds, so every machine gives the same verdict."""

    file: int = WORK_PER_FILE
    line: int = WORK_PER_LINE

    def start_line(self) -> None:
        self.line = min(self.file, WORK_PER_LINE)

    def spend(self, operations: int) -> None:
        if operations > self.line:
            whole = "file" if operations > self.file else "line"
            self.line = 0
            raise CannotCheck(f"it needs more work than the limit for one {whole}")
        self.line -= operations
        self.file -= operations
