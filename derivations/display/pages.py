"""Lay one claim out as a page of Unicode text, Markdown or LaTeX."""

import re
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from regproof.derivations.display.formulas import LATEX, TEXT, Printer
from regproof.derivations.display.outline import Outline, Paragraph, Reason, outline, sentence
from regproof.derivations.proof.claim import Claim

WIDTH = 100


class Page(ABC):
    printer: Printer = LATEX

    def __call__(self, claim: Claim) -> str:
        blocks = self._blocks(outline(claim, self.printer))
        return self.finish("\n\n".join(filter(None, blocks))) + "\n"

    @abstractmethod
    def heading(self, title: str, claim: str, status: str) -> str: ...

    @abstractmethod
    def section(self, label: str, items: Sequence[str]) -> str: ...

    @abstractmethod
    def step(self, paragraph: Paragraph) -> str: ...

    def link(self, claim: str) -> str:
        return claim

    def finish(self, page: str) -> str:
        return page

    def because(self, reason: Reason, linked: bool = False) -> str:
        numbers = ", ".join(map(str, reason.steps))
        steps = [f"step{'s' * (len(reason.steps) > 1)} {numbers}"] if reason.steps else []
        sources = "; ".join([*steps, *(map(self.link, reason.claims) if linked else reason.claims)])
        return f"{reason.words} [{sources}]" if sources else reason.words

    def opening(self, paragraph: Paragraph) -> list[str]:
        said = [sentence(d if "” means" in d else f"write {d}") for d in paragraph.introduces]
        if paragraph.reason:
            why = self.because(paragraph.reason, linked=True)
            return [*said, f"{paragraph.sentence.removesuffix('.')} ({why})."]
        return [*said, paragraph.sentence] if paragraph.sentence else said

    def _blocks(self, claim: Outline) -> Iterator[str]:
        truth = claim.corrected_by
        yield self.heading(f"Myth: {claim.title}" if truth else claim.title, claim.id, claim.status)
        yield self._section("In truth" if truth else "In words", [claim.summary])
        yield from self._statement(claim, "Example" if truth else "Hypotheses")
        if not truth:
            yield self._section("Conclusion", list(map(sentence, claim.conclusions)))
        yield self.section("Working" if truth else "Proof", [])
        yield from map(self.step, claim.paragraphs)
        if truth:
            yield self._section("Against the myth", list(map(sentence, claim.conclusions)))
            yield self._section(f"What is true ({self.link(truth.id)})", [truth.summary])
            yield from self._statement(truth, "Hypotheses")
            yield self._section("Conclusion", list(map(sentence, truth.conclusions)))

    def _statement(self, claim: Outline, hypotheses: str) -> Iterator[str]:
        yield self._section("Notation", [f"{x}." for x in (claim.setting, *claim.definitions) if x])
        yield self._section(hypotheses, list(map(sentence, claim.hypotheses)))
        assumed = [f"{name}: {wording}." for name, wording in claim.assumptions]
        yield self._section("Assumed, not proved", assumed)

    def _section(self, label: str, items: Sequence[str]) -> str:
        return self.section(label, items) if items else ""


class TextPage(Page):
    printer = TEXT

    def heading(self, title: str, claim: str, status: str) -> str:
        return f"{title}\n{claim}: {status}"

    def section(self, label: str, items: Sequence[str]) -> str:
        return "\n".join([label, *(_wrapped(item, 2) for item in items)])

    def step(self, paragraph: Paragraph) -> str:
        margin = 6 + 2 * paragraph.depth
        lines = [_wrapped(each, margin) for each in self.opening(paragraph)]
        left = paragraph.left
        if len(left) > WIDTH // 4 and len(paragraph.rows) > 1:
            lines, left = [*lines, " " * margin + left], " "
        for row in paragraph.rows:
            line = f"{' ' * margin}{left} {row.comparison} {row.right}"
            why = f"({self.because(row.reason)})".replace("$", "")
            if len(line) + len(why) + 3 <= WIDTH:
                lines.append(f"{line}   {why}")
            else:
                lines += [line, _wrapped(why, margin + 6)]
            left = " " * len(left)
        return f"{paragraph.number:>3}." + "\n".join(lines)[4:]

    def finish(self, page: str) -> str:
        return re.sub(r"\n\n(?= +\d+\. )", "\n", page).replace("$", "")


class MarkdownPage(Page):
    def heading(self, title: str, claim: str, status: str) -> str:
        return f"## {title}\n\n`{claim}`: {status}."

    def section(self, label: str, items: Sequence[str]) -> str:
        if len(items) <= 1:
            return " ".join([f"**{label}.**", *items])
        return f"**{label}.**\n\n" + "\n".join(f"- {item}" for item in items)

    def step(self, paragraph: Paragraph) -> str:
        text = " ".join([f"**{paragraph.number}.**", *self.opening(paragraph)])
        rows = [
            f"&{row.comparison} {row.right} && {_in_math(self.because(row.reason))}"
            for row in paragraph.rows
        ]
        if not rows:
            return text
        body = " \\\\\n".join(rows)
        return f"{text}\n\n$$\n\\begin{{aligned}}\n{paragraph.left} {body}\n\\end{{aligned}}\n$$"

    def link(self, claim: str) -> str:
        return f"`{claim}`"


class LatexPage(Page):
    """Needs amsmath and nothing else."""

    def heading(self, title: str, claim: str, status: str) -> str:
        return f"\\subsection*{{{title}}}\n\n{self.link(claim)}: {status}."

    def section(self, label: str, items: Sequence[str]) -> str:
        head = f"\\medskip\\noindent\\textbf{{{label}.}}"
        if len(items) <= 1:
            return " ".join([head, *items])
        listed = "".join(f"  \\item {{}}{item}\n" for item in items)
        return f"{head}\n\\begin{{itemize}}\n{listed}\\end{{itemize}}"

    def step(self, paragraph: Paragraph) -> str:
        text = " ".join([f"\\noindent\\textbf{{{paragraph.number}.}}", *self.opening(paragraph)])
        rows = [
            f"  &{row.comparison} {row.right} \\\\*\n"
            f"  &\\qquad\\text{{\\small ({self.because(row.reason)})}}"
            for row in paragraph.rows
        ]
        if not rows:
            return text
        body = " \\\\\n".join(rows)
        return f"{text}\n\\begin{{align*}}\n  &{paragraph.left} \\\\*\n{body}\n\\end{{align*}}"

    def link(self, claim: str) -> str:
        return f"\\texttt{{{claim}}}"

    def finish(self, page: str) -> str:
        plain = page.replace("“", "``").replace("”", "''").replace("–", "--")
        return plain.replace(r"\mathbb", r"\mathbf")


def _wrapped(prose: str, margin: int) -> str:
    # No-break spaces keep each formula on one line.
    bound = re.sub(r"\$([^$]*)\$", lambda math: math[1].replace(" ", "\xa0"), prose)
    indent = " " * margin
    lines = textwrap.fill(
        bound,
        WIDTH,
        initial_indent=indent,
        subsequent_indent=indent + "  ",
        break_long_words=False,
        break_on_hyphens=False,
    )
    return lines.replace("\xa0", " ")


def _in_math(prose: str) -> str:
    pieces = enumerate(prose.split("$"))
    return " ".join(piece if k % 2 else f"\\text{{{piece}}}" for k, piece in pieces if piece)
