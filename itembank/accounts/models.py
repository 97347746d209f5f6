from django.contrib.auth.models import AbstractUser
from django.db import models

from itembank.immutable import Immutable


class User(AbstractUser):
    """A superuser administers the installation, and so every bank in it."""

    is_demo = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="demo_user_is_no_administrator",
                condition=~models.Q(is_demo=True, is_superuser=True),
            )
        ]

    @property
    def roles(self) -> dict[str, list[str]]:
        """By bank."""
        held: dict[str, list[str]] = {}
        for bank, role in sorted((each.bank.slug, each.role) for each in self.memberships.all()):
            held.setdefault(bank, []).append(role)
        return held


class Token(models.Model):
    """A secret with which a program signs its requests. Only its hash is kept."""

    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()

    class Meta:
        abstract = True


class ApiToken(Token):
    """Acts for its owner, in one bank or, with none named, in all of theirs."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    bank = models.ForeignKey("banks.Bank", models.CASCADE, null=True, related_name="+")
    read_only = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.user}: {self.name}"


class AuditEntry(Immutable):
    """Who did what to which thing, when."""

    at = models.DateTimeField(auto_now_add=True)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    actor = models.CharField(max_length=150)
    bank = models.ForeignKey("banks.Bank", models.PROTECT, null=True, related_name="audit")
    verb = models.CharField(max_length=40)
    subject_type = models.CharField(max_length=40)
    subject_id = models.BigIntegerField()
    subject = models.TextField()
    details = models.JSONField(default=dict)

    class Meta:
        indexes = [models.Index(fields=["subject_type", "subject_id"])]
