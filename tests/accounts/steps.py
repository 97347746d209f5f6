import time

from allauth.mfa.totp.internal.auth import TOTP, format_hotp_value, hotp_value
from django.contrib.auth import get_user

from itembank.accounts.actors import OPERATOR
from itembank.accounts.users import create_user
from tests.installation import PASSWORD

KEY = "JBSWY3DPEHPK3PXP" * 2


def account(name="owner", *, second_factor=False):
    user = create_user(OPERATOR, name, PASSWORD)
    if second_factor:
        TOTP.activate(user, KEY)
    return user


def code_now(key=KEY):
    return format_hotp_value(hotp_value(key, int(time.time()) // 30))


def sign_in(client, name="owner", password=PASSWORD, **options):
    return client.post("/sign-in/", {"username": name, "password": password}, **options)


def who(client):
    """The name of whoever is signed in, or ""."""
    return get_user(client).username


def confirm(client, user):
    """Signed in, and with the password given again just now."""
    client.force_login(user)
    client.post("/account/confirm/", {"password": PASSWORD})
