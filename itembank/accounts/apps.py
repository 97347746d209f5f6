from functools import partial
from typing import Any

from django.apps import AppConfig
from django.core.management import call_command
from django.db.models.signals import post_migrate, pre_migrate
from django.http import HttpRequest


class AccountsConfig(AppConfig):
    name = "itembank.accounts"

    def ready(self) -> None:
        from allauth.mfa import signals as factors
        from allauth.socialaccount.signals import social_account_added

        from itembank import immutable

        pre_migrate.connect(immutable.drop_triggers, sender=self)
        post_migrate.connect(immutable.install_triggers, sender=self)
        post_migrate.connect(_create_table_of_attempts, sender=self)
        for signal, verb in (
            (factors.authenticator_added, "added a second factor to"),
            (factors.authenticator_removed, "removed a second factor from"),
            (factors.authenticator_reset, "renewed the recovery codes of"),
            (social_account_added, "connected the provider to"),
        ):
            signal.connect(partial(_audit, verb), weak=False, dispatch_uid=verb)


def _create_table_of_attempts(using: str, **_: Any) -> None:
    call_command("createcachetable", database=using, verbosity=0)


def _audit(verb: str, request: HttpRequest, **_: Any) -> None:
    from itembank.accounts import audit
    from itembank.accounts.actors import Actor

    user: Any = request.user
    audit.record(Actor(user), None, verb, user)
