from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate


class AccountsConfig(AppConfig):
    name = "itembank.accounts"

    def ready(self) -> None:
        from itembank import immutable

        pre_migrate.connect(immutable.drop_triggers, sender=self)
        post_migrate.connect(immutable.install_triggers, sender=self)
