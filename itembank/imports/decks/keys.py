"""Which options a written key names. Whatever could be read in two ways names none."""

import re

from itembank.imports.marks import WRONG

_LABEL = r"\(?(?:[a-z]|\d\d?)[.)]?"
_BETWEEN = r"\s*[,;+&|]\s*(?:(?:and|und)\s+)?|\s+(?:(?:and|und)\s+)?"
_LABELS = re.compile(
    rf"({_LABEL}(?:(?:{_BETWEEN}){_LABEL})*)(?:(?<=[.)])\s+(.*)|\s*([-–—:(,=].*))?"
)
_AROUND_TEXT = "-–—:()=. "


def named_options(key: str, options: list[str], *, numbered: bool = False) -> list[int] | None:
    """By label or by their words. A key of several lines names one option in each."""
    texts = [comparable(option) for option in options]
    names = [str(n + 1) if numbered else chr(ord("a") + n) for n in range(len(texts))]
    if "\n" in key:
        lines = [_exactly(line.lower(), names, texts) for line in key.split("\n")]
        return [index for line in lines for index in line] if all(lines) else None
    by_words = [index for index, text in enumerate(texts) if text and text == comparable(key)]
    if re.fullmatch("[A-Z]{2,}", key) and list(key) == sorted(set(key)):
        key = ",".join(key)
    key = re.sub(r"^(?:options?|antwort) ", "", key.lower())
    by_label = _exactly(key, names, texts) or _labels(key, names, texts)
    if by_label and by_words and by_label != by_words:
        return None
    if numbered and by_label:  # "2" may be the second option, or the one that says "2 cm"
        opening = {index for index, text in enumerate(texts) if text.split()[:1] == [key]}
        if opening - set(by_label):
            return None
    return by_label or (by_words if len(by_words) == 1 else None)


def leans_elsewhere(key: str, options: list[str], marked: list[int]) -> bool:
    """Whether a key that names no options clearly still begins with some that are not marked."""
    if letters := re.match(
        r"(?![AI] [a-z]{3})(?:\(?[A-H]\b[.)]?(?:[/,] ?| or | and |$| (?!=)))+", key
    ):
        return bool({ord(c) - ord("A") for c in re.findall("[A-Z]", letters[0])} - set(marked))
    start = comparable(re.split(r"[,.;] | \(| [-–] | because ", key)[0])
    named = [
        index
        for index, text in enumerate(map(comparable, options))
        if start == text or re.match(rf"\(?{re.escape(start)}[.)] ", text)
    ]
    return bool(named) and not set(named) & set(marked)


def comparable(text: str) -> str:
    return " ".join(text.lower().split()).rstrip(".")


def _exactly(key: str, names: list[str], texts: list[str]) -> list[int]:
    """One label, with nothing or with its option's own text, such as "D) A and B"."""
    match = re.fullmatch(r"\(?(\w+)([-–—:()=. ].*)?", key)
    if not match or match[1] not in names:
        return []
    index = names.index(match[1])
    said = comparable(match[2] or "").strip(_AROUND_TEXT)
    return [index] if said in ("", texts[index].strip(_AROUND_TEXT)) else []


def _labels(key: str, names: list[str], texts: list[str]) -> list[int] | None:
    is_article = re.match(r"a \(.*\) \w", key)  # "a (light) blue"
    if is_article or not (match := _LABELS.fullmatch(key)):
        return None
    written = re.findall(r"(\(?)\b([a-z]|\d+)\b([.)]?)", match[1])
    labels = [label for _before, label, _after in written]
    if not set(labels) <= set(names):
        return None
    indexes = [names.index(label) for label in labels]
    if len(labels) > 1:
        forms = {before + after.strip(".") for before, _label, after in written}
        is_quoted = any(re.search(rf"\b{re.escape(comparable(key))}\b", text) for text in texts)
        # In "D) A and B" and "D. C. elegans", the later letters are the option's text.
        if len(forms) > 1 or is_quoted or (written[0][2] and (match[2] or not written[1][2])):
            return None
    remark = comparable((match[2] or match[3] or "").strip("-–—:(),= "))
    if remark and remark not in [texts[index] for index in indexes]:
        # A remark may explain the key, but one that names another option may be part of it.
        others = set(re.findall(r"\w+", remark)) & set(names) - set(labels)
        if remark in texts or others - {"a"} or re.search(r"\ba\b(?! \w\w)", remark):
            return None
        if re.fullmatch(rf"\?+|(?:is )?(?:{WRONG}|unsure|not sure)", remark):
            return None
        opening = {i for i, t in enumerate(texts) if t and re.match(rf"{re.escape(t)}\b", remark)}
        if match[2] and opening and not opening & set(indexes):
            return None
    return indexes
