"""Creating accounts, and the links that the server prints when it starts."""

from datetime import timedelta

from allauth.mfa.models import Authenticator
from django.contrib.auth.password_validation import validate_password
from django.core import signing
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Lower
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import OPERATOR, Actor
from itembank.accounts.models import User
from itembank.errors import Conflict, Forbidden, NotFound, Refusal

DEMO_LINK_LIFE = timedelta(days=1)
_DEMO_SALT = "itembank.demo-link"


def require_administrator(actor: Actor) -> None:
    if actor.only_bank:
        raise Forbidden(_("This token is confined to one bank."))
    if not actor.administers_installation:
        raise Forbidden(_("Only an administrator of the installation can do this."))


@transaction.atomic
def create_user(actor: Actor, username: str, password: str, *, administrator: bool = False) -> User:
    require_administrator(actor)
    user = User(username=User.normalize_username(username), is_superuser=administrator)
    # Signing in ignores letter case, and could not tell the two apart.
    if taken := User.objects.filter(username__iexact=user.username).first():
        raise Conflict(_("There is an account named “{name}” already.").format(name=taken))
    give_password(user, password)
    user.save()
    audit.record(actor, None, "created", user, administrator=administrator)
    return user


def give_password(user: User, password: str) -> None:
    """Checks the account and the password, and saves neither."""
    user.set_password(password)
    try:
        user.full_clean()
        validate_password(password, user)
    except ValidationError as error:
        raise Refusal(" ".join(error.messages)) from error


@transaction.atomic
def set_email(actor: Actor, user: User, address: str) -> None:
    """Where the person's notices go. With no address they stay in the product."""
    if actor.user != user:
        require_administrator(actor)
    try:
        user.email = User._meta.get_field("email").clean(address, user)
    except ValidationError as error:
        raise Refusal(" ".join(error.messages)) from error
    user.save(update_fields=["email"])
    audit.record(actor, None, "set the e-mail address of", user)


def find_user(username: str, *, active_only: bool = True) -> User:
    user = User.objects.filter(username=username).first()
    if user is None:
        raise NotFound(_("There is no account named “{name}”.").format(name=username))
    if active_only and not user.is_active:
        raise Refusal(_("The account “{name}” is deactivated.").format(name=username))
    return user


def all_users(actor: Actor) -> QuerySet[User]:
    """With their roles, and whether they have a `second_factor`."""
    require_administrator(actor)
    factors = Authenticator.objects.filter(user=OuterRef("pk"))
    found = User.objects.annotate(second_factor=Exists(factors)).order_by(Lower("username"))
    return found.prefetch_related("memberships__bank")


def needs_administrator() -> bool:
    return not User.objects.filter(is_superuser=True).exists()


def setup_code() -> str:
    """Shown only in the server's terminal, so that a passer-by cannot claim a new installation."""
    return salted_hmac("itembank.setup", "", algorithm="sha256").hexdigest()[:20]


@transaction.atomic
def create_first_administrator(code: str, username: str, password: str) -> User:
    if not needs_administrator():
        raise Forbidden(_("This installation has an administrator already."))
    if not constant_time_compare(code, setup_code()):
        raise Refusal(_("The set-up code is wrong. Open the link that the server printed."))
    return create_user(OPERATOR, username, password, administrator=True)


def demo_code(user: User) -> str:
    return signing.dumps(user.pk, salt=_DEMO_SALT)


def demo_user(code: str) -> User:
    try:
        pk = signing.loads(code, salt=_DEMO_SALT, max_age=DEMO_LINK_LIFE)
        return User.objects.get(pk=pk, is_demo=True, is_active=True)
    except (signing.BadSignature, User.DoesNotExist) as error:
        raise NotFound(
            _("This link has expired. `itembank serve --demo` prints a new one.")
        ) from error
