"""The job that previews a file of responses."""

from typing import Any

import msgspec
from django.utils.translation import gettext as _

from itembank.errors import Refusal
from itembank.imports.flow.habits import recall
from itembank.imports.flow.pending import pending_of, uploads_of
from itembank.imports.flow.storing import storable
from itembank.imports.options import ResponseOptions
from itembank.imports.responses import ResponseFile, preview_of
from itembank.imports.wording import flags_in
from itembank.jobs.work import Work


def run_preview(work: Work) -> None:
    pending = pending_of(work)
    [(name, data)] = uploads_of(pending)
    work.report(0, _("Reading {file}").format(file=name))
    file, preview = _look(work, name, data, pending.options)
    if recalled := recall(pending, (table["headers"] for table in preview["tables"])):
        work.report(0.3, _("Reading it like the last file with these columns"))
        file, preview = _look(work, name, data, pending.options)
    if file and not preview["problems"]:
        work.report(0.7, _("Comparing with the stored batches"))
        preview |= _rehearse(work, file)
    messages = {problem["message"] for problem in preview["problems"]}
    preview["flags"] = sorted({flag for message in messages for flag in flags_in(message)})
    preview["recalled"] = recalled or pending.preview.get("recalled", False)
    with work.finishing():
        pending.preview = storable(preview)
        pending.save(update_fields=["options", "preview"])


def _look(
    work: Work, name: str, data: bytes, options: dict[str, Any]
) -> tuple[ResponseFile | None, dict[str, Any]]:
    try:
        file = ResponseFile(work.bank, name, data, msgspec.convert(options, ResponseOptions))
    except Refusal as refusal:
        sheets = refusal.details.get("sheets", [])
        return None, {"error": str(refusal), "sheets": sheets, "tables": [], "problems": []}
    found = preview_of(file)
    headers = [column.header for column in found.columns]
    return file, msgspec.to_builtins(found) | {"tables": [{"headers": headers}]}


def _rehearse(work: Work, file: ResponseFile) -> dict[str, Any]:
    try:
        read = file.read()
    except Refusal as refusal:
        return {"problems": refusal.details.get("problems") or [{"message": str(refusal)}]}
    same = work.bank.batches.filter(fingerprint=read.prepared.fingerprint).first()
    return {
        "persons": read.prepared.fields["persons"],
        "responses": read.prepared.fields["responses"],
        "item_count": len(read.prepared.counts),
        "same_as": same.name if same else "",
        "notes": read.notes,
    }
