"""The formats in which mathematics can be written out."""

from enum import StrEnum


class Format(StrEnum):
    TEXT = "text"
    LATEX = "latex"
    MARKDOWN = "markdown"
