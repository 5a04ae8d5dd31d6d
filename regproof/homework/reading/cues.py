"""What the English or Chinese words around a formula say about it.

Words never make a line wrong. They say what was assumed, or what a bare formula stands for.
A pattern that ends in `$` must stand directly before the formula.
"""

import re

from regproof.homework.structure import Structure


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_FILLER = r"(?:\s+(?:that|also|further|now|us|first|the|model|linear|true|only))*[\s:：,，]*$"

DEFINES = _cue(
    r"(?:\b(?:let|letting|define|defining|denote|denoting|write|writing|put|set|setting|where|with"
    r"|here|consider|introduce|introducing|call|defined (?:as|by))|记|令|设|定义为?|其中|这里|取)"
    + _FILLER
)
DEFINES_FIRMLY = _cue(
    r"(?:\b(?:let|(?:re)?define|defined (?:as|by)|denote)|记|令|设|定义为?)" + _FILLER
)
_ASSUMING = r"assum\w+|suppos\w+|given|let|such that|satisf\w+|start\w* from"
ASSUMES = _cue(rf"(?:\b(?:{_ASSUMING})|假设|假定|已知|满足|设)" + _FILLER)
BOUNDS = _cue(rf"(?:\b(?:{_ASSUMING}|take|fix|with|where)|假设|假定|已知|满足|设|其中)" + _FILLER)
_MENTIONS_ASSUMING = _cue(
    r"assum|suppos|\b(?:let|with|where)\b|given|satisf|假设|假定|已知|满足|设|其中"
)
OPENS_A_CASE = _cue(
    r"(?:\b(?:if|when|whenever|for|at|case(?:\s+\w{1,3})?|region|branch|on|while)"
    r"|当|若|如果|对于?|情[况形]\s*\w?)[\s:：.,()（）*_}]*$"
)
OTHERWISE = _cue(r"\b(?:otherwise|else|remaining case|in between)\b|否则|其[他它余]")
SUMS_UP = _cue(
    r"combin|altogether|together|in summary|summari[sz]|overall|in (?:all|both|every|each|either)"
    r"|compactly|in one|in general|综上|合并|综合|合起来|统一"
)
CONDITIONAL = _cue(
    r"\b(?:if|when|cases?|positive|negative|otherwise|region|branch|side|inside|outside|small|large"
    r"|non-?zero|away|active)\b|当|若|如果|情[况形]|为正|为负"
)
QUALIFIES = _cue(
    r"^[\s,，(（]*(?:(?:which|this|and this|that) (?:is|holds)\s*)?(?:(?:valid|consistent|positive"
    r"|negative|only|exactly)\s*)*(?:if(?: and only if)?|iff|when(?:ever)?|for(?: all| any| every)?"
    r"|provided(?: that)?|as long as|∀|当|若|如果)\s*$"
)
RESTRICTS = _cue(r"^[\s,(]*for (?:\w+ ){0,3}(?:symmetric|invertible|diagonal)(?: matrix)? $")
EXPLAINS = _cue(
    r"^[\s,，.。(（]*(?:where|with|here|since|because|as|using|assuming|\\because|其中|这里|因为|由于|式中)"
)
CONTINUES_A_LIST = _cue(r"^[\s,，、]*(?:and|with|且|和|与|并且)?\s*$")
CONCLUDES = _cue(
    r"(?:\b(?:so|hence|thus|therefore|then|gives?|giving|yields?|implies|get|obtain|requires?|needs?"
    r"|means|forces|i\.e\.)|⇒|⇔|得|所以|因此|故|则|即|需要|要求)[\s:：,，]*$"
)
SETS_TO_ZERO = _cue(
    r"\bzero\b|vanish|first.order|stationar|optimality|\bFOC\b|normal equation|为零|[于为]\s*[零0]|正规方程"
)
# A line that is asked, aimed at, denied or true only in a limit is not the author's own step.
HEDGES = _cue(
    r"\b(?:whether|myth|would|tempting|mistake|wrong|incorrect|false"
    r"|naive\w*|limit|approximately|unless|not true|cannot|instead of|rather than)\b"
    r"|\?|是否|错误|极限|不能"
)
STATES_A_GOAL = _cue(r"(?:\b(?:show|prove|verify|claim)(?: that)?|证明|求证)[\s:：.*}]*$")
DROPS_CONSTANTS = _cue(r"constant|independent of|not depend|常数|无关")
RESCALES = _cue(r"absorb|rescal|吸收")
STARTS_ANEW = _cue(
    r"\b(?:now|new|instead|add\w*|penal\w+|regulari\w+|modif\w+)\b|现在|加入|加上|改为"
)
SPEAKS_OF_THE_OPTIMUM = _cue(
    r"minim|maxim|solution|solv|optim|\bzero\b|vanish|stationar|best|最[优小大]|极[小大值]|解|[为于]\s*[零0]"
)
MAXIMISES = _cue(r"maximi[sz]|likelihood|posterior|最大化|似然|后验")
MINIMISES = _cue(r"minimi[sz]|最小化")
NAMES_A_RESULT = _cue(
    r"gradient|derivative|differentiat|hessian|solution|solv|minimi[sz]er|梯度|导数|求导|解"
)
BEFORE_AN_OBJECTIVE = _cue(
    r"(?:m(?:in|ax)imi[sz](?:e|es|ing|er of)|objective(?: function)?(?: is)?|loss(?: function)?(?: is)?"
    r"|cost(?: function)?(?: is)?|最小化|最大化|(?:目标|损失|代价)函数[为是]?)[\s:：]*$"
)
BEFORE_A_GRADIENT = _cue(
    r"(?:(?:the|its) (?:gradient|derivative) (?:is|equals)|(?:梯度|导数)[为是])[\s:：]*$"
)
BEFORE_A_SOLUTION = _cue(
    r"(?:(?:minimi[sz]er|solution|estimator|estimate) (?:is|equals)(?: therefore| then| given by)?"
    r"|解[为是])[\s:：]*$"
)
BEFORE_A_RESULT = _cue(
    r"(?:\b(?:is|equals|gives|yields|becomes|get|obtain|to)|等于|得到?|[为是])[\s:：]*$"
)
CONSTRAINS = _cue(r"subject to|\bs\.\s?t\.|constrain|约束")
WITHOUT_PENALTY = _cue(r"\bO?LS\b|ordinary|unpenali|unregulari|least.squares|最小二乘")
SPEAKS_OF_A_FIT = _cue(
    r"\bOLS\b|least.squares|fitted|normal equation|orthogonal|最小二乘|拟合|正规方程|正交"
)
NAMES_A_GRADIENT = _cue(r"gradient|derivative|梯度|导数")
NAMES_A_HESSIAN = _cue(r"hessian|second derivative|海森|黑塞|二阶导")
SPEAKS_OF_AN_SVD = _cue(r"\bSVD\b|singular.value|奇异值")
SPEAKS_OF_WIDE_DATA = _cue(r"full row rank|independent rows|rows are (?:linearly )?indep|行满秩")
NOISE_HAS_MEAN_ZERO = _cue(r"mean.zero|zero.mean|零均值|(?:均值|期望)为\s*[零0]")
BEFORE_A_COVARIANCE = _cue(
    r"(?:\band (?:co)?variance(?: matrix)?|[，、且](?:协)?方差(?:矩阵)?为)\s*$"
)
HEADING = re.compile(
    r"(?m)^\s*(?:#+ |\\(?:sub)*section|\\paragraph|---|[*\\a-z{]*\(?[a-h]\)"
    r"|[*\\a-z{]*(?:Problem|Exercise|Question|Part) )"
)
SENTENCE_END = re.compile(r"(?<!i\.e)(?<!e\.g)(?<!s\.t)(?<!w\.r\.t)[.!?](?=[\s*}]|$)|[。！？]")
GIVES_A_REASON = _cue(r"[(（\[]|(?:since|because|using|by|as)\b|因为|由于|利用")
GIVES_A_MEANING = _cue(r"[”\"] means")
DEFINES_IN_A_REMARK = _cue(r"^\W*(?:where|let|define|其中)\s*$")
FOR_ALL = _cue(r"for (?:all|every|any|each) □\W*$")
SUPPOSES = _cue(r"(?:\b(?:suppose|assume)(?: that)?|such that|假设)[\s:：]*$")
LISTS_HYPOTHESES = _cue(r"(?:\*\*|#+ |\{)(?:hypothes[ie]s|assumptions?)\W")
BEGINS_A_PARAGRAPH = re.compile(r"\n(?:\*\*|#|\\|[A-Z])")
ENDS_A_SUPPOSITION = _cue(r"(?:condition|assumption|supposition|case)\b[^.]{0,30}ends")
SAYS_IT_IS_OPTIMAL = _cue(
    r"\s*(?:m(?:in|ax)imi[sz]es|(?:is|be) (?:an?|the) (?:\w+ )?(?:m(?:in|ax)imi[sz]er|solution))"
)
SAYS_IT_IS_SPECIAL = _cue(
    r"\s*(?:meets|satisf\w+ the|solves|lies|(?:is|be|denotes?) (?:an?|the) (?:\S+ ){0,2}"
    r"(?:median|eigen|subgrad|unit|basis|indicator|ones|all.ones|vector (?:with|whose|of (?:all )?ones))"
    r"|[为是].{0,8}(?:中位数|特征向量|次梯度|单位向量|全\s*[1一]))"
)
LEADS_A_FORMULA = _cue(r"\s*(?:[,，:：]|then|时)")
NAMES_A_CASE = _cue(r"case|情[况形]")
AFTER_A_CASE = _cue(r"[\s*}]*[时:：]")
OPENS_A_CONSEQUENCE = _cue(r"[\s,，]*(?:then|we|时)")
EXPLAINS_WHAT_FOLLOWS = re.compile(
    r"^\W*(?:Since|Because|As|Using|With|Assuming|If|For|When|因为|由于)"
)
NAMES_A_MODEL = _cue(r"model|line|模型")
NAMES_A_MATRIX = _cue(r"matri[xc]|矩阵")
ASCENDS = _cue(r"ascent|上升")
SPEAKS_OF_ONE_SAMPLE = _cue(r"single|one (?:training )?(?:example|sample)|stochastic|SGD|单个|随机")
BEFORE_A_SHAPE = _cue(r"(?:\bis|\bbe|\(|为|是)[\w -]{0,30}$")
IS_SQUARE = _cue(r"\W*(?:is|be|为|是)?\s*(?:an? )?(?:square|invertible|non.?singular|可逆|方阵)")
ASSUMES_OF_THE_DATA = _cue(
    r"(?:assum|suppos|假设|假定).*(?:design|column|feature|predictor|data|设计|特征|列|数据)"
)
INCLUDES_A_FILE = re.compile(r"\\(?:input|include|subfile|import)\b")

_STRUCTURES = {
    Structure.SYMMETRIC: r"symmetric|对称",
    Structure.DEFINITE: r"positive.(?:semi.?)?definite|\bS?PS?D\b|covariance matrix|正定|协方差矩阵",
    Structure.DIAGONAL: r"diagonal(?! (?:entr|elem))|对角[矩阵]",
    Structure.ORTHONORMAL: r"orthonormal|orthogonal (?:design|matri|col|feat)|(?:is|be|are) orthogonal(?! to)"
    r"|标准正交|正交(?:设计|矩?阵)",
    Structure.PROJECTION: r"idempotent|projection|幂等|投影",
    Structure.SQUARE: r"invertible|non.?singular|\bsquare\b|可逆|方阵",
    Structure.INTERCEPT: r"intercept|column of (?:ones|1)|bias term|constant column|截距|全\s*1",
    Structure.CENTRED: r"cent(?:red|ered)|standardi[sz]ed|中心化|标准化",
    Structure.UNIT_LENGTH: r"normali[sz]ed|standardi[sz]ed|unit (?:norm|length)|归一化|标准化|单位",
    Structure.UNIT_VARIANCE: r"normali[sz]ed|standardi[sz]ed|unit variance|归一化|标准化",
}
_DENIES = _cue(r"(?:\bnot\b|n't|\bnon-?$|\bwithout\b|\bno\b|\bunless\b|不|非|未)[^.,;。，]{0,30}$")


def structures_named(text: str) -> set[Structure]:
    """The kinds of matrix or vector that the text names without denying them."""
    return {
        structure
        for structure, pattern in _STRUCTURES.items()
        for match in re.finditer(pattern, text, re.IGNORECASE)
        if not _DENIES.search(text[max(0, match.start() - 50) : match.start()])
    }


_ADJECTIVES = _cue(
    r"(?:(?:[\w-]+,? ){0,3}(?:matrix|design)|\w{0,8}阵|symmetric|diagonal|invertible|definite)\s*$"
)
_CLAUSE_END = _cue(r"[.;:。；：]|\b(?:so|then|hence|therefore|but|and the|whose)\b|所以|则")
_SETS_OPTIONS = re.compile(
    r"\s*(?:#|\\(?:use|doc|includegr|begin|hyper|lst|geo|set|title|author))|.*\]\("
)
_PLAIN_MATHS = re.compile(
    r"[\w)|'}] ?= ?[^=]{0,60}[\^+*/(]|[\^)'][\w ]{0,9}= ?\w|\\(?:frac|sum|nabla)\b"
)


def adjectives_before(words: str) -> str:
    """ "a symmetric matrix", where the words end so."""
    found = _ADJECTIVES.search(words[-80:])
    return found[0] if found else ""


def predicate_in(words: str) -> str:
    """What the words after a name say of it, without what they say of the next name."""
    clause = _CLAUSE_END.split(words)[0]
    leads_on = clause == words and re.search(r"\band\b|[，,]", clause)
    return _ADJECTIVES.sub("", clause) if leads_on else clause


def introduces_a_premise(sentence: str, about_one_symbol: bool) -> bool:
    """ "Recall the normal equations …", or "the columns are orthonormal, so XᵀX = I"."""
    quotes = re.search(r"(?i)normal equation|正规方程", sentence)
    if quotes and not NAMES_A_GRADIENT.search(sentence):
        return True
    return about_one_symbol and bool(
        _MENTIONS_ASSUMING.search(sentence) or structures_named(sentence)
    )


def holds_plain_maths(line: str) -> bool:
    return bool(_PLAIN_MATHS.search(line)) and not _SETS_OPTIONS.match(line)


def joint_in_a_case(words: str) -> str | None:
    """ "and", "or", "" for words that add nothing to a branch's condition, None for others."""
    bare = words.strip(" ,.;:()").lower()
    if bare in ("and", "且", "or", "或"):
        return "and" if bare in ("and", "且") else "or"
    idle = re.fullmatch(r"if|when|for|where|当|若|如果|时|", bare) or OTHERWISE.match(bare)
    return "" if idle or bare == "o.w" or words.lstrip().startswith("(") else None
