import sys
from getpass import getpass

from django.utils.translation import gettext as _

from itembank.errors import Refusal


def ask_password() -> str:
    """Never an argument, which others on the machine could read."""
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    if (password := getpass(_("Password: "))) != getpass(_("Password again: ")):
        raise Refusal(_("The two passwords differ."))
    return password
