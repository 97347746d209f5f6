"""Files that prove a licence. They may hold names and prices, so only maintainers read them."""

import uuid

from django.core.files import File
from django.db import transaction
from django.utils.translation import gettext as _

from itembank import files
from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, require
from itembank.errors import NotFound, Refusal
from itembank.items.markup import one_line
from itembank.items.models import EvidenceFile, Rights

MAX_MEGABYTES = 25


def add_evidence(actor: Actor, rights: Rights, upload: File) -> EvidenceFile:
    bank = rights.bank
    require(actor, bank, Can.MAINTAIN)
    name = one_line(upload.name or "")[-200:]
    if upload.size > MAX_MEGABYTES * 2**20:
        raise Refusal(
            _("{name} is larger than {limit} MB, the limit for evidence.").format(
                name=name, limit=MAX_MEGABYTES
            )
        )
    with files.all_or_none() as save, transaction.atomic():
        stored = save(f"evidence/{bank.pk}/{uuid.uuid4().hex}", upload)
        evidence = rights.files.create(name=name, file=stored, size=upload.size)
        audit.record(actor, bank, "added the evidence", evidence, licence=str(rights))
    return evidence


def find_evidence(bank: Bank, pk: int) -> EvidenceFile:
    if evidence := EvidenceFile.objects.filter(rights__bank=bank, pk=pk).first():
        return evidence
    raise NotFound(_("The bank has no such evidence file."))


def read_evidence(actor: Actor, evidence: EvidenceFile) -> bytes:
    require(actor, evidence.rights.bank, Can.MAINTAIN)
    data = files.read(evidence.file)
    audit.record(actor, evidence.rights.bank, "downloaded the evidence", evidence)
    return data


@transaction.atomic
def remove_evidence(actor: Actor, evidence: EvidenceFile) -> None:
    bank = evidence.rights.bank
    require(actor, bank, Can.MAINTAIN)
    audit.record(actor, bank, "removed the evidence", evidence, licence=str(evidence.rights))
    evidence.delete()
    files.discard(evidence.file)
