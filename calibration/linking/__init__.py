"""Linking a free calibration, or a form, to the bank's scale."""

from calibration.linking.anchors import Comparison, Round, Rule, screen_anchors
from calibration.linking.forms import FormLink, link_form
from calibration.linking.methods import Link, Method, link

__all__ = [
    "Comparison",
    "FormLink",
    "Link",
    "Method",
    "Round",
    "Rule",
    "link",
    "link_form",
    "screen_anchors",
]
