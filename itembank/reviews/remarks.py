"""The free text that people write to each other."""

from django.utils.translation import gettext as _

from itembank.errors import Refusal
from itembank.items.markup import printable

MAX_CHARACTERS = 10_000


def remark(text: str) -> str:
    text = "\n".join(printable(line) for line in text.strip().splitlines())
    if len(text) > MAX_CHARACTERS:
        raise Refusal(
            _("This text has {count} characters. The limit is {limit}.").format(
                count=len(text), limit=MAX_CHARACTERS
            )
        )
    return text
