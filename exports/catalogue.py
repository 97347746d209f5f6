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
    "concerto": Entry(
        _("Concerto"), _("Single-choice and typed items with parameters, as a Concerto table.")
    ),
    "catquiz": Entry(
        _("Moodle catquiz"), _("Questions as Moodle XML, with parameters for the catquiz plugin.")
    ),
    "mirtcat": Entry(_("mirtCAT"), _("Parameters and questions for the R package mirtCAT.")),
    "catr": Entry(_("catR"), _("Parameters and subdomains for the R package catR.")),
    "testdesign": Entry(
        _("TestDesign"), _("Parameters and constraints for the R package TestDesign.")
    ),
    "catsim": Entry(_("catsim"), _("Parameters of one-point items for the Python package catsim.")),
    "jscat": Entry(
        _("jsCAT"), _("Parameters of one-point items for the JavaScript library jsCAT.")
    ),
    "conquest": Entry(_("ConQuest"), _("Rasch difficulties as anchors for a ConQuest run.")),
    "xlsx": Entry(_("Excel"), _("A spreadsheet of the items, keys and parameters, for people.")),
    "bundle": Entry(
        _("Bundle"), _("The whole release as documented JSON, for a player of your own.")
    ),
}
