"""What a bank may set for itself."""

from typing import Annotated

from django.utils.translation import gettext_noop
from msgspec import Meta, Struct

Share = Annotated[float, Meta(ge=0, le=1)]
Entry = Annotated[str, Meta(min_length=1, max_length=300)]
Positive = Annotated[float, Meta(gt=0)]


class Rules(Struct, frozen=True, forbid_unknown_fields=True):
    self_approval: bool = False  # for teams of one
    answer_first: bool = False  # reviewers answer an item before they see its key
    checklist: Annotated[tuple[Entry, ...], Meta(max_length=50)] = (
        gettext_noop("The content is correct"),
        gettext_noop("It suits the target group"),
        gettext_noop("No group should have an unfair advantage"),
        gettext_noop("Stimulus, task and options are engaging and sensible"),
        gettext_noop("It is worded economically"),
        gettext_noop("Spelling and grammar are right"),
        gettext_noop("It follows the standard layout"),
        gettext_noop("The key is right"),
        gettext_noop("It is legible on a small screen"),
        gettext_noop("The classification is right"),
    )
    rights_warning_days: Annotated[int, Meta(ge=0, le=3650)] = 90
    # An unanswered item that was seen at least this long counts as wrong.
    omission_seconds: Annotated[float, Meta(ge=0)] = 5.0
    min_answers: Annotated[int, Meta(ge=1)] = 30
    min_p: Share = 0.30
    max_p: Share = 0.85
    min_item_total: Share = 0.25
    max_distractor_correlation: Share = 0.10
    max_infit: Positive = 1.2
    dif_alpha: Annotated[float, Meta(gt=0, lt=1)] = 0.01
    drift_size: Positive = 0.25
    maintenance_days: Annotated[int, Meta(ge=0, le=3650)] = 30  # 0: never by itself
    dif_covariates: str = "gender, sex"  # which of a batch's covariates maintenance checks
