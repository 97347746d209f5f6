from django.apps import AppConfig
from django.db.models.signals import post_migrate


class ItemsConfig(AppConfig):
    name = "itembank.items"

    def ready(self) -> None:
        from itembank.items import search

        post_migrate.connect(search.install_index, sender=self)
