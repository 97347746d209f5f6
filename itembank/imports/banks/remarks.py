"""What another system's question can hold that an item cannot, and how the report says so."""

from enum import Enum

from django.utils.translation import gettext_lazy as _


class Kept(Enum):
    """Goes into the item's origin, under the member's name."""

    FEEDBACK = _("Feedback and hints are kept as text under Origin, and not shown to candidates")
    RUBRIC = _("Notes for scorers are kept as text under Origin")
    TEMPLATE = _("The text that fills the answer box at first is kept under Origin")
    SCORING = _(
        "Part marks, weights or rules that the bank does not have are kept under Origin, "
        "and only a fully right answer earns its points"
    )
    POINTS = _("The bank gives a point for each right answer. The file's points are under Origin")
    UNITS = _("Other units are kept under Origin, and not accepted as answers")
    LINKS = _("Links became plain text. Their addresses are under Origin")
    HIDDEN = _("Hidden text is kept under Origin")
    METADATA = _("Metadata are kept under Origin")
    RIGHTS = _("A statement of rights is kept under Origin. Record the rights from it")
    STATISTICS = _(
        "Statistics are kept under Origin. Item parameters among them are adopted only if you "
        "give the scaling constant D (--scaling), which QTI does not state"
    )


class Lost(Enum):
    SHUFFLING = _("The options were shuffled for each candidate, and now keep the file's order")
    STYLE = _("Colours and style sheets were not imported. Check that no question relies on them")
    SCRIPT = _("Scripts were not imported")
    MEDIA = _("A placeholder stands for a picture, sound or video. Replace it before approval")
    TEXT = _("The question has no text")
    DIFFERENCE = _("A right and a wrong option say the same")
    FORMULA = _("A formula that spans several lines stayed LaTeX text")
