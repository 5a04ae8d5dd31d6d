"""A file as a list of statements: formulas cut at their relations, with the words around them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from regproof.homework.expression import Expr, Op, function
from regproof.homework.limits import MAX_FORMULA_TOKENS, MAX_FORMULAS, CannotCheck, past_limit
from regproof.homework.reading import cues, layout
from regproof.homework.reading.document import Maths, Prose, passages
from regproof.homework.reading.parser import parse
from regproof.homework.reading.tex import Kind, Stream, Token, text_of
from regproof.homework.reading.tidy import tidy
from regproof.homework.reading.vocabulary import RELATIONS

_SENTENCE_END = re.compile(r"(?<!i\.e)(?<!e\.g)(?<!s\.t)(?<!w\.r\.t)[.!?](?=[\s*}]|$)|[。！？]")
_NEARBY = 600  # characters of prose that can bear on a formula
_INEQUALITIES = frozenset("<>≤≥≠")


@dataclass(frozen=True)
class Side:
    text: str
    line: int
    expr: Expr | None
    unreadable: str = ""  # why there is no expr


@dataclass(frozen=True)
class Statement:
    sides: tuple[Side, ...]
    relations: tuple[str, ...]
    display: bool
    block: int  # which stretch of mathematics it stands in
    section: int
    before: str  # the words since the last formula
    sentence: str  # the words of its sentence so far
    after: str = ""
    conditions: tuple["Statement", ...] = ()  # "… if z > λ"

    @property
    def line(self) -> int:
        return self.sides[0].line

    @property
    def continues(self) -> bool:
        """Whether it begins with a relation, and so carries on an earlier chain."""
        return not self.sides[0].text

    @property
    def is_inequality(self) -> bool:
        return bool(self.relations) and set(self.relations) <= _INEQUALITIES

    def follows(self, cue: re.Pattern[str]) -> bool:
        return cue.search(self.before) is not None

    def expressions(self) -> list[Expr]:
        return [side.expr for side in self.sides if side.expr]


@dataclass(frozen=True)
class Document:
    statements: list[Statement]
    prose: str
    bold: frozenset[str]
    unread: dict[int, str] = field(default_factory=dict)  # lines passed over, each with the reason


def read_document(source: str, latex: bool) -> Document:
    prose: list[Prose] = []
    parts: list[Prose | Maths] = []
    for passage in passages(source, latex):
        if isinstance(passage, Prose):
            prose.append(passage)
            parts.append(passage)
        else:
            parts.append(replace(passage, tokens=tidy(passage.tokens)))
    tokens = [token for part in parts if isinstance(part, Maths) for token in part.tokens]
    summed = re.findall(r"[∑∏]_\{?([a-z])", text_of(tokens))
    statements = list(_statements(parts, frozenset("ijkl").union(summed)))
    followed = [
        replace(statement, after=following)
        for statement, following in zip(statements, _words_after(statements, parts), strict=True)
    ]
    in_formulas = [token.text for token in tokens if token.kind is Kind.PROSE]
    return Document(
        _explanations_first(_with_conditions(list(_spread_lists(followed)))),
        " ".join([*(each.text for each in prose), *in_formulas]),
        frozenset(token.text for token in tokens if token.kind is Kind.BOLD),
        dict(_passed_over(prose)),
    )


def _passed_over(prose: Iterable[Prose]) -> Iterator[tuple[int, str]]:
    for passage in prose:
        for line, text in enumerate(passage.text.split("\n"), passage.line):
            if cues.INCLUDES_A_FILE.search(text):
                yield line, "it includes another file, which is never opened; check that one too"
            elif cues.MATHS_IN_PLAIN_TEXT.match(text[:_NEARBY]):
                yield line, "it seems to hold a formula in plain text; put it between $ signs"


def _words_after(statements: Sequence[Statement], parts: Sequence[Prose | Maths]) -> list[str]:
    last = parts[-1].text if parts and isinstance(parts[-1], Prose) else ""
    following = [*(statement.before for statement in statements[1:]), last[:_NEARBY]]
    return following[: len(statements)]


def _statements(parts: Sequence[Prose | Maths], indices: frozenset[str]) -> Iterator[Statement]:
    words, sentence, section, count = "", "", 0, 0
    for block, part in enumerate(parts):
        if isinstance(part, Prose):
            words += part.text
            continue
        for row in layout.rows(part.tokens):
            for piece in row:
                if isinstance(piece, str):
                    words += f" {piece} "
                    continue
                count += 1
                if count > MAX_FORMULAS:
                    raise past_limit("formulas in a file", MAX_FORMULAS, piece[0].line)
                section += bool(cues.HEADING.search(words[-20 * _NEARBY :]))
                words = re.sub(r"\s+", lambda gap: "\n" if "\n" in gap[0] else " ", words)
                words = words[-_NEARBY:]
                sentence = _SENTENCE_END.split(f"{sentence} □ {words}")[-1][-_NEARBY:]
                sides, relations = _sides(piece, indices)
                yield Statement(sides, relations, part.display, block, section, words, sentence)
                words = ""
            words += "\n" if part.display else ""
        if part.display:
            sentence = ""


def _sides(
    tokens: list[Token], indices: frozenset[str]
) -> tuple[tuple[Side, ...], tuple[str, ...]]:
    if len(tokens) > MAX_FORMULA_TOKENS:
        raise past_limit("tokens in one formula", MAX_FORMULA_TOKENS, tokens[0].line)
    sides = []
    for part in layout.split(tokens, *RELATIONS):
        while part and part[-1].text in ("&", r"\quad", "."):
            part.pop()
        line = (part or tokens)[0].line
        try:
            sides.append(Side(text_of(part), line, _parse_side(part, indices)))
        except CannotCheck as reason:
            sides.append(Side(text_of(part), line, None, str(reason)))
    return tuple(sides), tuple(layout.relations_in(tokens))


def _parse_side(tokens: list[Token], indices: frozenset[str]) -> Expr:
    """ℝ^{n×p} is read as the function `reals` of its sizes."""
    if not re.match(r"ℝ|R\^(\{?[a-zA-SU-Z(])", text_of(tokens)):
        return parse(tokens, indices)
    stream, sizes, name = Stream(tokens[1:]), list[Expr](), "reals"
    while stream:
        stream.take()
        script = stream.argument()
        if re.fullmatch(r"\++|[>≥]0", text_of(script)):
            name = "positive reals"
        else:
            sizes = [parse(size, indices).bare for size in layout.split(script, "·")]
    return function(name, *sizes)


def _spread_lists(statements: Sequence[Statement]) -> Iterator[Statement]:
    """In `a, b ∈ ℝ` and `λ, α > 0`, what is said of the last name is said of each."""
    names: list[Statement] = []
    for statement in statements:
        first = statement.sides[0].expr
        listed = statement.before.strip() == "," and names and names[-1].block == statement.block
        if not listed:
            yield from names
            names = []
        if not statement.relations and first and first.is_variable:
            names.append(statement)
            continue
        if names and (statement.relations == ("∈",) or statement.is_inequality):
            rest, after = statement.sides[1:], statement.after
            yield from (
                replace(name, sides=name.sides + rest, relations=statement.relations, after=after)
                for name in names
            )
        else:
            yield from names
        names = []
        yield statement
    yield from names


def _with_conditions(statements: Sequence[Statement]) -> list[Statement]:
    """Attach a condition that trails a formula to that formula."""
    result: list[Statement] = []
    for statement in statements:
        if result and _qualifies(result[-1], statement):
            result[-1] = replace(result[-1], conditions=(*result[-1].conditions, statement))
        else:
            result.append(statement)
    return result


def _qualifies(formula: Statement, condition: Statement) -> bool:
    if formula.is_inequality and not formula.display or not formula.relations:
        return False
    if condition.continues or "∈" in formula.relations and formula.sides[0].text != "0":
        return False
    first = condition.sides[0].expr
    fixes_a_name = condition.relations == ("=",) and first is not None and first.op is Op.SYMBOL
    if not (condition.is_inequality or fixes_a_name):
        return False
    same_row = formula.block == condition.block and "\n" not in condition.before
    if same_row and re.fullmatch(r"[\s,(]*", condition.before):
        return condition.is_inequality
    if formula.conditions and cues.CONTINUES_A_LIST.match(condition.before):
        return condition.is_inequality and bool(condition.before.strip(" \n,"))
    # "If z > 0, w = 1, if z < 0, w = -1": there each condition leads.
    leads = re.match(r"[\s,，]*(?:then|we|时)", condition.after) or (
        re.fullmatch(r"\s*[,，:]\s*", condition.after) and re.match(r"\s*[,，\n]", condition.before)
    )
    trails = condition.follows(cues.QUALIFIES) and not condition.before.strip()[:1].isupper()
    return trails and (same_row or not leads)


def _explanations_first(statements: Sequence[Statement]) -> list[Statement]:
    """Move "where r = y − Xw" and "since A is symmetric" before the formulas that they explain."""
    result: list[Statement] = []
    insert_at: int | None = None
    for statement in statements:
        is_mention = not statement.relations and not statement.display
        explains = statement.follows(cues.EXPLAINS) or (
            is_mention and statement.follows(cues.QUALIFIES)
        )
        begins_sentence = re.match(
            r"\W*(?:Since|Because|As|Using|With|Assuming|If|For|When|因为|由于)", statement.before
        )
        if statement.continues or (statement.display and statement.follows(cues.CONCLUDES)):
            insert_at = None
        elif result and explains and not begins_sentence and result[-1].relations:
            if insert_at is None:
                insert_at = _start_of_chain(result)
        elif insert_at is not None and (
            statement.display
            or _SENTENCE_END.search(statement.before)
            or statement.follows(cues.CONCLUDES)
        ):
            insert_at = None
        if insert_at is None:
            result.append(statement)
        else:
            result.insert(insert_at, statement)
            insert_at += 1
    return result


def _start_of_chain(statements: Sequence[Statement]) -> int:
    at = len(statements) - 1
    while at and statements[at].continues:
        at -= 1
    return at
