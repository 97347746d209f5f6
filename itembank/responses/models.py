from django.db import models

from itembank.accounts.models import User
from itembank.banks.models import Bank
from itembank.files import StoredFile
from itembank.immutable import Immutable
from itembank.items.models import ItemVersion


class Batch(Immutable):
    """The one row about a Parquet file of answers."""

    still_changeable = ("file", "covariates", "erased_at")  # when its person data are erased

    bank = models.ForeignKey(Bank, models.PROTECT, related_name="batches")
    name = models.CharField(max_length=200)
    file = StoredFile(max_length=200)
    checksum = models.CharField(max_length=64)  # of the file's bytes, as imported
    fingerprint = models.CharField(max_length=64)  # of the answers, however the file spelt them
    persons = models.PositiveIntegerField()
    responses = models.PositiveIntegerField()
    first_date = models.DateField()
    last_date = models.DateField()
    timed_paper = models.BooleanField(default=False)
    has_positions = models.BooleanField()
    covariates = models.JSONField(default=list)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    erased_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["first_date", "pk"]
        constraints = [
            models.UniqueConstraint("bank", "name", name="batch_name_once"),
            models.UniqueConstraint("bank", "fingerprint", name="answers_counted_once"),
            models.CheckConstraint(
                name="batch_dates_in_order",
                condition=models.Q(first_date__lte=models.F("last_date")),
            ),
        ]

    def __str__(self) -> str:
        return self.name


class BatchItem(Immutable):
    """That a batch holds answers to an item version, and how many."""

    batch = models.ForeignKey(Batch, models.PROTECT, related_name="items")
    version = models.ForeignKey(ItemVersion, models.PROTECT, related_name="batch_items")
    responses = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint("batch", "version", name="batch_item_once")]
