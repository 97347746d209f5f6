"""Signs that authors type at an option to mark it: a star, a tick, "(x)" and their like."""

import re
from collections.abc import Iterator, Sequence

RIGHT = r"correct(?: answer)?|right answer|richtig|korrekt"
WRONG = r"incorrect|wrong(?: answer)?|distractor|falsch"
_STARS, _TICKS, _CROSSES = "*∗⁎＊★☆⭐", "✓✔☑✅🗸🗹", "✗✘❌☒"
_EMPTY, _FILLED = "☐○□◯❑❍", "●◉■"
_PICTOGRAMS = "\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\U0001f300-\U0001faff"
_END = r"(?=[.):]?\s*$)"  # "blue*." and "C*)" are marked too
_NO_SUM = r"(?!\s*[-−+=<>*/·] )"


def _enclosed(inner: str) -> str:
    return rf"[(\[] ?(?:{inner}) ?[)\]]"


def _mark(leading: str, trailing: str) -> re.Pattern[str]:
    return re.compile(rf"^\s*(?:{leading})\s*|(?<!\s)(?:{trailing}){_END}", re.IGNORECASE)


def _sign(signs: str, words: str = "", *, enclosed: str = "", last: str = "") -> re.Pattern[str]:
    """`words` need brackets, a dash or an arrow. `enclosed` need brackets. `last` only trail."""
    sign = f"[{signs}]\ufe0f?"
    anywhere = f"{_enclosed('|'.join(filter(None, (sign, words, enclosed))))}|{sign}"
    pointed = words and rf"(?:<?[-–—=]{{1,4}}>?|<{{1,4}}|[←⇦⬅→])\s*(?:{words})!?"
    return _mark(anywhere, rf"\s*(?:{'|'.join(filter(None, (anywhere, pointed, last)))})")


_X = _enclosed("[x×]")
# In this order, since a mark in brackets must go with its brackets.
MARKS = {
    "star": _sign(_STARS),
    "tick": _sign(_TICKS, RIGHT, enclosed="√|key|answer|lösung", last=r"(?<=\s)√"),
    "cross": _sign(_CROSSES, WRONG),
    "x": _mark(rf"{_X}{_NO_SUM}|x(?=\t|\s+\(?[A-H][.)])", rf"\s+{_X}|(?: *\t\s*| {{3,}})x"),
    "empty": _mark(rf"[{_EMPTY}]|{_enclosed('')}", rf"\s*☐|\s+{_enclosed('')}"),
    "filled": _mark(f"[{_FILLED}]|{_enclosed('[•●]')}", rf"\s+{_enclosed('[•●]')}"),
}
# What may stand before an option's letter.
BEFORE_LETTER = (
    rf"(?:[(\[] ?[xX×•√{_STARS}{_TICKS}]? ?[)\]]|[{_STARS}{_PICTOGRAMS}]{{1,3}}\ufe0f?"
    r"|[xX√+>=]{1,3}(?=\s))\s*"
)
AFTER_LETTER = f"[{_STARS}{_TICKS}]"
_FUNCTION = re.compile(r"(?:\b(?:[a-z]|sin|cos|tan|cot|log|ln|exp)|[′'])\s*$")
_VARIABLE = re.compile(r"\b[xyz]\b|[(\[]\w[)\]]|\w[(\[]", re.IGNORECASE)
# These may as well be part of the option, so only a person can remove them.
_SUSPECT = re.compile(
    rf"^(?:[{_PICTOGRAMS}]|[-=<>+#!√]{{0,3}}[=>+#!√](?= [^\W\d]{{2}}))"
    rf"|[{_PICTOGRAMS}](?=\ufe0f?$)|[{_TICKS}]|(?<=[^\W\d]{{2}})\*(?= [^\W\d]{{2}})"
    rf"|(?<= )(?:[-=<>+#!]{{0,3}}[<=+#!]|<[-=]{{1,4}}|x)$|!!$|{_X}"
    rf"|{_enclosed(r'[+!#]{1,3}|true|yes|ok|right|wahr|ja')}$"
    rf"|(?:[(\[]|[-–—:.] )(?:this is )?(?:the )?(?:{RIGHT})\b|(?-i:\b(?:CORRECT|RICHTIG))\W*$",
    re.IGNORECASE,
)


def marks_in(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    """A text that is nothing but a sign has no mark, nor has "sin (x)"."""
    for name, mark in MARKS.items():
        if not (match := mark.search(text)) or match[0].strip() == text.strip():
            continue
        if name != "x" or not _FUNCTION.search(text[max(match.start() - 9, 0) : match.start()]):
            yield name, match


def unmarked(text: str) -> str:
    for _name, match in marks_in(text):
        return text[: match.start()] + text[match.end() :]
    return text


def speaks_of_variables(texts: Sequence[str]) -> bool:
    """Beside "height (y)", the end of "width (x)" is no mark."""
    return any(map(_VARIABLE.search, texts))


def suspect(texts: Sequence[str], key: Sequence[int] | None) -> tuple[int, str] | None:
    """An option and its sign, if that sets the right ones apart. With no key, any may be right."""
    matches = [_SUSPECT.search(text) if len(text) > 2 else None for text in texts]
    signs = [match[0].strip("-–—:. ") or match[0] if match else "" for match in matches]
    for right in [key] if key else [[i for i, s in enumerate(signs) if s == one] for one in signs]:
        wrong = [index for index in range(len(texts)) if index not in right]
        own, others = ({signs[index] for index in side} for side in (right, wrong))
        if len(own) != 1 or len(others) != 1 or own in (others, {""}):
            continue
        sign = own.pop()
        is_x = sign.strip("()[] ").lower() == "x"
        if not (is_x and speaks_of_variables([texts[index] for index in wrong])):
            return right[0], sign
    return None
