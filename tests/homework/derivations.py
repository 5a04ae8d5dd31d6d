"""The labelled derivations that the tests read. All are model-written and model-labelled.

`corpus/` holds whole files, with their labels in JSON. `kinds/` holds short ones, one kind of
notation or wording each: a line `=== verdict: title`, then the text, in which a comment marks
the first wrong line.
"""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from regproof.homework.check import check_text
from regproof.homework.report import Report

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Labelled:
    name: str
    source: str
    verdict: str
    line: int | None

    def check(self):
        return check(self.source, latex=self.name.endswith(".tex"))


def check(source, latex=False):
    return Report("derivation", check_text(source, latex))


def corpus(folder):
    labels = json.loads((HERE / "corpus" / folder / "labels.json").read_text(encoding="utf-8"))
    return [
        Labelled(
            f"{folder}/{name}",
            (HERE / "corpus" / folder / name).read_text(encoding="utf-8"),
            label["verdict"],
            label["line"],
        )
        for name, label in labels.items()
    ]


def kinds():
    found = []
    for path in sorted((HERE / "kinds").glob("*.md")):
        text = path.read_text(encoding="utf-8")
        for verdict, title, source in re.findall(
            r"(?ms)^=== (\w+): (.*?)\n(.*?)(?=^=== |\Z)", text
        ):
            before, marker, _ = source.partition("<!-- wrong -->")
            line = before.count("\n") + 1 if marker else None
            found.append(Labelled(f"{path.stem}: {title}", source, verdict, line))
    return found
