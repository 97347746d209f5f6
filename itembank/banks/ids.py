"""Structured item IDs, such as M0011121, and the pattern that makes them."""

import re
from string import Formatter
from typing import NamedTuple

from django.utils.translation import gettext as _

from itembank.errors import Refusal

DEFAULT_PATTERN = "{domain}{number:03}{position}{subdomain}{demand}{version}"
DOMAIN_CODE = "[A-Z]{1,8}"
_REQUIRED = {"domain", "number", "version"}


class IdParts(NamedTuple):
    """A part that the pattern leaves out is None."""

    domain: str
    number: int
    version: int
    position: int | None = None
    subdomain: int | None = None
    demand: int | None = None


class IdPattern:
    def __init__(self, text: str) -> None:
        self.text = text
        self.widths: dict[str, int] = {}
        expression = ""
        for literal, name, width in _split(text):
            expression += re.escape(literal)
            if name:
                self.widths[name] = width
                body = DOMAIN_CODE if name == "domain" else f"[0-9]{{{width}}}"
                expression += f"(?P<{name}>{body})"
        self._expression = re.compile(expression)
        self._narrower = re.compile(expression.replace("[0-9]{", "[0-9]{1,"))

    def parse(self, text: str) -> IdParts | None:
        if not (match := self._expression.fullmatch(text)):
            return None
        parts = match.groupdict()
        return IdParts(parts.pop("domain"), **{name: int(value) for name, value in parts.items()})

    def fits_narrower(self, text: str) -> bool:
        """Whether a pattern that this one widens could have issued the text."""
        return bool(self._narrower.fullmatch(text))

    def format(self, parts: IdParts) -> str:
        for name, width in self.widths.items():
            if name != "domain" and (value := getattr(parts, name)) >= 10**width:
                wider = f"{{{name}:0{len(str(value))}}}"
                raise Refusal(
                    _(
                        "The ID pattern has no room for {name} {value}. A maintainer can widen it "
                        "to {wider} on the page Framework or with `itembank configure`; "
                        "existing IDs stay valid."
                    ).format(name=name, value=value, wider=wider)
                )
        return self.text.format(**parts._asdict())

    def widens(self, earlier: "IdPattern") -> bool:
        """Only then can no new ID equal one that was issued to another item."""
        skeleton = [re.sub(r":0\d\}", "}", pattern.text) for pattern in (self, earlier)]
        return skeleton[0] == skeleton[1] and all(
            width >= earlier.widths[name] for name, width in self.widths.items()
        )


def _split(text: str) -> list[tuple[str, str | None, int]]:
    refusal = Refusal(
        _(
            "The ID pattern “{pattern}” is not valid. It needs {{domain}}, {{number}} and "
            "{{version}}, may add {{position}}, {{subdomain}} and {{demand}}, each once, with "
            "widths such as {{number:04}} and only - _ . or capitals between them."
        ).format(pattern=text)
    )
    if len(text) > 100 or not re.fullmatch(r"([-_.A-Z]|\{[a-z]+(:0[1-9])?\})+", text):
        raise refusal
    pieces = [(lit, name, int(spec or 1)) for lit, name, spec, _c in Formatter().parse(text)]
    names = [name for _literal, name, _width in pieces if name]
    known = _REQUIRED <= set(names) <= set(IdParts._fields)
    if not known or len(set(names)) < len(names) or "{domain}" not in text:
        raise refusal
    return pieces
