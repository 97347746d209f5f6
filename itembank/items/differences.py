"""Two pieces of HTML with their differences marked, word by word."""

import re
from collections import Counter
from difflib import SequenceMatcher
from typing import NamedTuple

# A formula, picture or recording counts as one word.
_TOKEN = re.compile(
    r"(?P<whole><math\b.*?</math>|<img\b[^>]*>|<audio\b.*?</audio>|<video\b.*?</video>)"
    r"|<(?P<closes>/?)(?P<tag>\w+)[^>]*>|(?P<space>\s+|&nbsp;)|&\w+;|\w+(?:[.,]\d+)*|.",
    re.DOTALL,
)
_LOOKS = {"strong": "b", "em": "i"} | {tag: tag for tag in ("b", "i", "u", "s", "sub", "sup")}
_EXACT_UP_TO = 2000  # words; beyond that the matcher skips frequent ones, to stay quick


class _Word(NamedTuple):
    start: int
    end: int
    look: tuple[str, frozenset[str]]


def marked(before: str, after: str) -> tuple[str, str]:
    """`before` with <del> around what went, `after` with <ins> around what came. Both sanitised."""
    old, new = _words(before), _words(after)
    matcher = SequenceMatcher(
        a=[word.look for word in old],
        b=[word.look for word in new],
        autojunk=len(new) > _EXACT_UP_TO,
    )
    changes = [change for change in matcher.get_opcodes() if change[0] != "equal"]
    gone = [word for _kind, start, end, _from, _to in changes for word in old[start:end]]
    come = [word for _kind, _from, _to, start, end in changes for word in new[start:end]]
    return _wrapped(before, gone, "del"), _wrapped(after, come, "ins")


def _words(html: str) -> list[_Word]:
    words, open_looks = [], Counter[str]()
    for token in _TOKEN.finditer(html):
        if token["tag"] in _LOOKS:
            open_looks[_LOOKS[token["tag"]]] += -1 if token["closes"] else 1
        elif not token["tag"] and not token["space"]:
            # The editor may write the same attributes in another order.
            text = " ".join(sorted(re.findall(r'\w+="[^"]+"', token[0])))
            is_media = token["whole"] and not token[0].startswith("<math")
            look = (text if is_media else token[0], frozenset(+open_looks))
            words.append(_Word(token.start(), token.end(), look))
    return words


def _wrapped(html: str, words: list[_Word], tag: str) -> str:
    pieces, position = [], 0
    for word in words:
        pieces += [html[position : word.start], f"<{tag}>{html[word.start : word.end]}</{tag}>"]
        position = word.end
    return re.sub(rf"</{tag}>(\s*)<{tag}>", r"\1", "".join(pieces) + html[position:])
