"""What a bank may set for itself."""

from typing import Annotated

from msgspec import Meta, Struct

Share = Annotated[float, Meta(ge=0, le=1)]
Positive = Annotated[float, Meta(gt=0)]


class Rules(Struct, frozen=True, forbid_unknown_fields=True):
    self_approval: bool = False  # for teams of one
    answer_first: bool = False  # reviewers answer an item before they see its key
    checklist: tuple[str, ...] = (
        "The content is correct",
        "It suits the target group",
        "No group should have an unfair advantage",
        "Stimulus, task and options are engaging and sensible",
        "It is worded economically",
        "Spelling and grammar are right",
        "It follows the standard layout",
        "The key is right",
        "It is legible on a small screen",
        "The classification is right",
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
