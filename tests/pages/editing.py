"""The editor's side of its talk with the server."""

import json
import re

from itembank.items.lookup import find_version


class Window:
    def __init__(self, client, path):
        self.client, self.path = client, f"/banks/main/{path}"
        self.page = client.get(self.path)
        start = self.page.context["start"]
        self.sheet = json.loads(json.dumps(start["sheet"]))
        self.base, self.copy = start["base"], start["copy"]

    @classmethod
    def on(cls, client, version):
        return cls(client, f"items/{version}/edit/")

    def type(self, **parts):
        for name, value in parts.items():
            (self.sheet if name in self.sheet else self.sheet["answer"])[name] = value
        return self

    def send(self, action, **more):
        message = {"action": action, "sheet": self.sheet, "base": self.base, "copy": self.copy}
        reply = self.client.post(self.path.partition("?")[0], message | more, format="json").json()
        self.base, self.copy = reply["base"], reply["copy"]
        return reply

    def save(self, bank, **answers):
        """The version that saving leads to. The answers go to the question that it raises."""
        reply = self.send("save")
        if answers:
            head = re.search(r'name="head" value="(\d+)"', reply["question"])
            reply = self.send("save", answers=answers | ({"head": head[1]} if head else {}))
        assert "next" in reply, reply
        return find_version(bank, reply["next"].split("/")[4])
