"""The export formats. Each is written by the module of its name in `exports.formats`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from django.utils.functional import _StrOrPromise


@dataclass(frozen=True)
class Entry:
    title: "_StrOrPromise"
    description: "_StrOrPromise"


FORMATS = {
    "qti3": Entry(
        _("QTI 3.0"), _("Items, keys and parameters in the standard package for test players.")
    ),
    "qti21": Entry(_("QTI 2.1"), _("Items and keys in the older QTI package, as TAO takes it.")),
    "catsim": Entry(_("catsim"), _("Parameters of one-point items for the Python package catsim.")),
}
