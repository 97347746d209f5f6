import secrets
from functools import cached_property
from typing import Self

import msgspec
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from itembank.accounts.models import User
from itembank.banks.ids import IdPattern
from itembank.banks.rules import Rules
from itembank.errors import NotFound, Refusal


def new_person_key() -> str:
    return secrets.token_hex(32)


class Bank(models.Model):
    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=200)
    id_pattern = models.CharField(max_length=100)
    settings = models.JSONField(default=dict)  # only where the bank departs from `Rules`
    person_key = models.CharField(max_length=64, default=new_person_key)
    is_demo = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.slug

    @property
    def rules(self) -> Rules:
        return msgspec.convert(self.settings, Rules)

    @cached_property
    def ids(self) -> IdPattern:
        return IdPattern(self.id_pattern)

    def lock(self) -> None:
        """Makes other writers to this bank wait until the transaction ends."""
        Bank.objects.select_for_update(no_key=True).values("pk").get(pk=self.pk)

    def domain(self, text: str) -> "Domain":
        """By code or name, in any letter case."""
        domains = list(self.domains.all())
        wanted = text.strip().casefold()
        for field in ("code", "name"):
            for domain in domains:
                if getattr(domain, field).casefold() == wanted:
                    return domain
        raise NotFound(
            gettext("The bank has no domain “{name}”. It has: {known}.").format(
                name=text, known=", ".join(f"{d.code} ({d.name})" for d in domains)
            )
        )


class Domain(models.Model):
    bank = models.ForeignKey(Bank, models.PROTECT, related_name="domains")
    code = models.CharField(max_length=8)
    name = models.CharField(max_length=200)
    last_number = models.PositiveIntegerField(default=0)
    targets = models.JSONField(default=dict)  # see `loop.targets`

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("bank", "code", name="domain_code_once")]

    def __str__(self) -> str:
        return self.name

    def subdomain(self, text: str) -> "Subdomain":
        return Subdomain.among(list(self.subdomains.all()), text, self)

    def demand(self, text: str) -> "Demand":
        return Demand.among(list(self.demands.all()), text, self)


class Category(models.Model):
    """One of the numbered classes into which a domain's items fall."""

    domain = models.ForeignKey(Domain, models.PROTECT, related_name="%(class)ss")
    number = models.PositiveSmallIntegerField()
    name = models.CharField(max_length=200)

    class Meta:
        abstract = True
        ordering = ["domain_id", "number"]
        constraints = [
            models.UniqueConstraint("domain", "number", name="%(class)s_number_once"),
            models.UniqueConstraint("domain", "name", name="%(class)s_name_once"),
        ]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def among(cls, categories: list[Self], text: str, domain: Domain) -> Self:
        """By name, in any letter case, or by number."""
        wanted = " ".join(text.split()).casefold()
        by_text = {str(c.number): c for c in categories} | {
            c.name.casefold(): c for c in categories
        }
        if wanted in by_text:
            return by_text[wanted]
        raise Refusal(
            gettext("{domain} has no {kind} “{name}”. It has: {known}.").format(
                domain=domain,
                kind=cls._meta.verbose_name,
                name=text,
                known=", ".join(f"{c.number} {c.name}" for c in categories),
            )
        )


class Subdomain(Category):
    class Meta(Category.Meta):
        verbose_name = _("subdomain")


class Demand(Category):
    class Meta(Category.Meta):
        verbose_name = _("cognitive demand")


class Role(models.TextChoices):
    VIEWER = "viewer", _("Viewer")
    AUTHOR = "author", _("Author")
    GUEST_REVIEWER = "guest_reviewer", _("Guest reviewer")
    REVIEWER = "reviewer", _("Reviewer")
    MAINTAINER = "maintainer", _("Maintainer")
    ADMIN = "admin", _("Admin")


class Membership(models.Model):
    """One role of one person. A person may hold several."""

    bank = models.ForeignKey(Bank, models.PROTECT, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)

    class Meta:
        constraints = [
            models.UniqueConstraint("bank", "user", "role", name="role_once"),
            models.CheckConstraint(name="role_known", condition=models.Q(role__in=Role.values)),
        ]


class Notice(models.Model):
    """Something that one person should know about."""

    bank = models.ForeignKey(Bank, models.PROTECT, related_name="notices")
    user = models.ForeignKey(User, models.CASCADE, related_name="notices")
    text = models.TextField()
    path = models.CharField(max_length=300)  # of the page that it is about
    created_at = models.DateTimeField(auto_now_add=True)
    is_read = models.BooleanField(default=False)

    class Meta:
        ordering = ["-pk"]
