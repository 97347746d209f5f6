"""Finding the shared stimulus that an imported item names."""

from collections import defaultdict

from django.utils.translation import gettext as _

from itembank.banks.models import Bank
from itembank.imports.facts import SharedStimulus
from itembank.imports.parsed import Fault
from itembank.items.models import Stimulus, StimulusVersion


class Stimuli:
    """A title alone is no identity: two passages may both be called "Text 1"."""

    def __init__(self, bank: Bank) -> None:
        self._bank = bank
        self._by_title: dict[str, dict[int, StimulusVersion]] = defaultdict(dict)
        self._by_text: dict[SharedStimulus, StimulusVersion] = {}
        self._last_number: dict[int, int] = {}
        for version in StimulusVersion.objects.filter(stimulus__bank=bank).order_by("number"):
            self._by_title[version.title][version.stimulus_id] = version
            self._by_text[SharedStimulus(version.title, tuple(version.pages))] = version
            self._last_number[version.stimulus_id] = version.number

    def find(
        self, wanted: SharedStimulus | None, pinned: StimulusVersion | None
    ) -> StimulusVersion | None:
        """Unsaved if the text is new: then it follows `pinned`, if that has the same title."""
        if wanted is None:
            return pinned
        if pinned and pinned.title != wanted.title:
            pinned = None
        if pinned and wanted.pages in ((), tuple(pinned.pages)):
            return pinned
        if not wanted.pages:
            return self._only_one(wanted.title)
        if wanted not in self._by_text:
            version = StimulusVersion(title=wanted.title, pages=list(wanted.pages), number=1)
            if pinned:
                self._last_number[pinned.stimulus_id] += 1
                version.stimulus_id = pinned.stimulus_id
                version.number = self._last_number[pinned.stimulus_id]
            else:
                version.stimulus = Stimulus(bank=self._bank)
            self._by_text[wanted] = version
        return self._by_text[wanted]

    def _only_one(self, title: str) -> StimulusVersion:
        found = list(self._by_title[title].values())
        if len(found) != 1:
            raise Fault(
                "unknown_stimulus",
                _(
                    "The bank has {count} shared stimuli called “{title}”. Give its text in the "
                    "column stimulus."
                ).format(count=len(found), title=title),
            )
        return found[0]
