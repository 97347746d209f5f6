from django.utils.translation import gettext as _

from itembank.backups.verifying import FAULTS, verify
from itembank.commands.base import ProductCommand, Result
from itembank.errors import Refusal


class Command(ProductCommand):
    help = "Name the stored files that are missing, altered or orphaned."

    def run(self) -> Result:
        found = verify()
        lines = [
            f"  {fault}: {entry if isinstance(entry, str) else ', of '.join(entry.values())}"
            for fault in FAULTS
            for entry in found[fault]
        ]
        if lines:
            raise Refusal("\n".join([_("The installation has faults."), *lines]), **found)
        return found

    def show(self, result: Result) -> None:
        self.say(_("No faults. Stored files checked: {count}.").format(count=result["files"]))
