"""The jobs that import files."""

import re
from collections.abc import Sequence
from itertools import count
from pathlib import PurePath
from typing import Any, TypeVar

import msgspec
from django.core.files import File
from django.utils.translation import gettext as _

from itembank.banks.models import Bank
from itembank.banks.permissions import Can
from itembank.errors import Refusal, some
from itembank.imports.item_options import ItemOptions
from itembank.imports.options import ResponseOptions
from itembank.jobs.queue import Order

Options = TypeVar("Options", ItemOptions, ResponseOptions)


def items_order(files: Sequence[File], key_file: File | None = None, **options: Any) -> Order:
    """`options` are those of `ItemOptions`. `overwrite` may also be true, for every conflict."""
    if isinstance(options.get("overwrite"), bool):
        options["overwrite"] = [{}] if options["overwrite"] else []
    chosen = checked(options | {"key_file": bool(key_file)}, ItemOptions)
    title = _("Check items from {files}") if chosen.dry_run else _("Import items from {files}")
    return Order(
        "import_items",
        title.format(files=some([name_of(file) for file in files], 3)),
        Can.WRITE,
        msgspec.to_builtins(chosen),
        [*files, key_file] if key_file else files,
    )


def responses_order(file: File, name: str = "", timed_paper: bool = False, **options: Any) -> Order:
    """`options` are those of `ResponseOptions`. With no name the batch is named after the file."""
    chosen = msgspec.to_builtins(checked(options, ResponseOptions))
    return Order(
        "import_responses",
        _("Import responses from {file}").format(file=name_of(file)),
        Can.MAINTAIN,
        {"name": (name or "").strip(), "timed_paper": timed_paper, "options": chosen},
        [file],
    )


def unused_name(bank: Bank, file_name: str) -> str:
    stem = re.sub(r"\.\w+(\.gz)?$", "", file_name)[:190] or file_name
    taken = set(bank.batches.filter(name__startswith=stem).values_list("name", flat=True))
    names = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
    return next(name for name in names if name not in taken)


def pairs(texts: Sequence[str]) -> dict[str, str]:
    """Mappings as people type them: "9=omitted"."""
    split = [text.rpartition("=") for text in texts if text.strip()]
    for _left, sign, right in split:
        if not sign:
            raise Refusal(_("“{text}” needs the form NAME=VALUE.").format(text=right))
    return {left.strip(): right.strip() for left, _sign, right in split}


def checked(options: dict[str, Any], kind: type[Options]) -> Options:
    given = {name: value for name, value in options.items() if value not in (None, "")}
    try:
        return msgspec.convert(given, kind)
    except msgspec.ValidationError as error:
        raise Refusal(_("An option is not valid: {cause}").format(cause=error)) from error


def name_of(file: File) -> str:
    return PurePath(str(file.name)).name
