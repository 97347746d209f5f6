"""Exporting a release. Pages, the API and the command all call this."""

from importlib import import_module
from typing import TYPE_CHECKING

from django.utils.translation import gettext as _

from exports.catalogue import FORMATS
from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.permissions import Can, require
from itembank.errors import Refusal
from itembank.pools.models import Release

if TYPE_CHECKING:
    from exports.files import Export


def export_release(actor: Actor, release: Release, format_name: str, **details: str) -> "Export":
    """`details` go into the audit entry."""
    export = preview_export(actor, release, format_name)
    details |= {"format": format_name, "checksum": release.checksum}
    audit.record(actor, release.bank, "exported", release, **details)
    return export


def preview_export(actor: Actor, release: Release, format_name: str) -> "Export":
    """Not audited, so show only the files' names and what is left out."""
    from exports.snapshot import snapshot_of  # loads numpy

    require(actor, release.bank, Can.MAINTAIN)
    if format_name not in FORMATS:
        raise Refusal(
            _("There is no export format “{name}”. There are: {known}.").format(
                name=format_name, known=", ".join(FORMATS)
            )
        )
    return import_module(f"exports.formats.{format_name}").export(snapshot_of(release))
