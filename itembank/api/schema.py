import re

from drf_spectacular.openapi import AutoSchema


class Summarised(AutoSchema):
    def get_summary(self) -> str:
        """The docstring's first sentence, which the API's page shows beside each route."""
        sentence = re.split(r"(?<=\.)\s", self.get_description(), maxsplit=1)[0]
        return " ".join(sentence.replace("`", "").split())
