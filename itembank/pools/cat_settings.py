"""How an adaptive test runs. The defaults are the standard CAT."""

import math
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

import msgspec
from django.utils.translation import gettext as _
from msgspec import Meta

from itembank.errors import Refusal

LONGEST = 200
Length = Annotated[int, Meta(ge=1, le=LONGEST)]
Slots = Annotated[int, Meta(ge=0, le=50)]
Theta = Annotated[float, Meta(ge=-10, le=10)]
Shares = dict[str, Annotated[float, Meta(ge=0, le=1_000_000)]]


class CatSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Build it with `of`, which checks the values. Lengths count scored items."""

    start_theta: Theta = 0.0
    start_among_best: Length = 10
    easy_items: Slots = 0  # opening items with an 80% chance of success
    selection: Literal["maximum_information"] = "maximum_information"
    target_chance: Annotated[float, Meta(ge=0.2, le=0.9)] = 0.5
    estimator: Literal["map", "eap", "wle", "ml"] = "map"
    position_effects: bool = True  # the scale's, if it has any
    content_balance: Literal["equal_subdomains", "blueprint", "none"] = "equal_subdomains"
    # For "blueprint": weights by name. Either may be empty, and neither need add up to 1.
    subdomain_shares: Shares = {}
    demand_shares: Shares = {}
    exposure_control: Literal["none", "randomesque", "randomesque_ties", "sympson_hetter"] = "none"
    among_best: Length = 5
    max_exposure: Annotated[float, Meta(ge=0.01, le=1)] = 0.25
    max_length: Length = 30
    min_length: Length = 1
    max_se: Annotated[float, Meta(ge=0.05, le=2)] | None = None
    max_minutes: Annotated[float, Meta(ge=0.5, le=600)] | None = None
    pass_mark: Theta | None = None
    confidence: Annotated[float, Meta(ge=0.5, le=0.999)] = 0.95
    pretest_slots: Slots = 0  # unscored, on top of the length
    rare_slots: Slots = 0  # scored, within the length

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        """What is not given keeps its default, so `of(release.cat_settings)` always works."""
        if unknown := sorted(values.keys() - set(cls.__struct_fields__)):
            message = _("There is no CAT setting “{name}”. There are: {known}.")
            raise Refusal(message.format(name=unknown[0], known=", ".join(cls.__struct_fields__)))
        try:
            settings = msgspec.convert(dict(values), cls, strict=False)
        except msgspec.ValidationError as error:
            raise Refusal(_("The CAT settings are wrong: {cause}.").format(cause=error)) from None
        if conflict := settings._conflict():
            raise Refusal(conflict)
        return settings

    @property
    def needs_tuning(self) -> bool:
        return self.exposure_control == "sympson_hetter" or self.rare_slots > 0

    def as_dict(self) -> dict[str, Any]:
        return msgspec.to_builtins(self)

    def _conflict(self) -> str | None:
        if self.min_length > self.max_length:
            return _("The minimum length is above the maximum length of {length}.").format(
                length=self.max_length
            )
        if self.easy_items + self.rare_slots >= self.max_length:
            return _("Easy opening items and slots for rarely seen items fill the whole test.")
        shares = [s for s in (self.subdomain_shares, self.demand_shares) if s]
        if self.content_balance == "blueprint" and not (
            shares and all(math.fsum(s.values()) for s in shares)
        ):
            return _("Content balance by a blueprint needs shares above 0.")
        return None
