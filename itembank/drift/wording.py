"""A verdict in plain words."""

from django.utils.translation import gettext as _

from itembank.drift.models import DriftStatus, Verdict


def describe(verdict: Verdict) -> str:
    if verdict.status == DriftStatus.TOO_LITTLE_DATA and not verdict.n:
        return _("It has had no new answers since it got its parameters.")
    if verdict.status == DriftStatus.TOO_LITTLE_DATA:
        return _(
            "Too few new answers to tell whether it has changed (N\u00a0=\u00a0{n:,})."
        ).format(n=verdict.n)
    if verdict.status == DriftStatus.STABLE:
        if verdict.details["accepted"]:
            return _("No further change since the one that was accepted.")
        return _("It behaves as its parameters say (N\u00a0=\u00a0{n:,}).").format(n=verdict.n)
    shift = verdict.shift or 0
    if verdict.kind == "slope":
        change = (
            _("Its slope has risen by {size}") if shift > 0 else _("Its slope has fallen by {size}")
        )
    elif verdict.kind == "creep":
        change = (
            _("It has slowly become {size} logits harder")
            if shift > 0
            else _("It has slowly become {size} logits easier")
        )
    else:
        change = (
            _("It has become {size} logits harder")
            if shift > 0
            else _("It has become {size} logits easier")
        )
    low, high = sorted(bound if shift > 0 else -bound for bound in verdict.interval or (0, 0))
    sentence = _(
        "{change} since {month} (95% interval {low:z.2f} to {high:z.2f}, N\u00a0=\u00a0{n:,})."
    ).format(
        change=change.format(size=f"{abs(shift):.2f}"),
        month=verdict.since,
        low=low,
        high=high,
        n=verdict.details["n_since"],
    )
    if verdict.status == DriftStatus.WATCH:
        return f"{sentence} {_('That is too small, or not yet certain enough, for an alarm.')}"
    return sentence
