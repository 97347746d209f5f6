from argparse import ArgumentParser

from django.utils.translation import gettext as _

from itembank.api.shapes.items import describe_item
from itembank.commands.base import BankCommand, Result
from itembank.items import markup
from itembank.items.content import Content
from itembank.items.formats import LETTERS
from itembank.items.lookup import find_version


class Command(BankCommand):
    help = "Show one version of an item with its wording, key, parameters and uses."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("id", metavar="ID")

    def run(self, id: str) -> Result:
        version = find_version(self.bank, id)
        shared = version.stimulus.pages if version.stimulus else []
        return describe_item(version) | {"stimulus_text": markup.legible("<br>".join(shared))}

    def show(self, result: Result) -> None:
        self._given(result, "id source_id title status domain subdomain demand format max_score")
        self.say("")
        content = Content.from_json(result["content"])
        for text in filter(None, (result["stimulus_text"], markup.legible(content.stem))):
            self.say(text)
        for letter, option in zip(LETTERS, content.options, strict=False):
            self.say(f"  {letter}  {markup.legible(option)}")
        response = content.response
        if response and response.key_text:
            self.say(_("Key: {key}").format(key=response.key_text))
        self.say("")
        self._given(result, "tags custom_fields source versions releases enemies")
        self.table([result["parameters"] or {}], "model", "a", "b", "c", "steps", "se_b", "n")

    def _given(self, result: Result, keys: str) -> None:
        self.facts(result, *(key for key in keys.split() if result[key]))
