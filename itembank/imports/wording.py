"""Messages name a command's options only in brackets, so that pages can do without them."""

import re

_BRACKET = re.compile(r""" \((--[a-z](?:'[^']*'|"[^"]*"|[^()'"])*)\)""")


def without_flags(message: str) -> str:
    return _BRACKET.sub("", message)


def flags_in(message: str) -> set[str]:
    """The options that would mend it, such as "day-first". A page asks for just those."""
    return {name for text in _BRACKET.findall(message) for name in re.findall(r"--([a-z-]+)", text)}
