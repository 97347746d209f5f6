"""The import pages as a browser would use them: by labels, and with all of a form's values."""

import re
from collections import defaultdict
from urllib.parse import urljoin

import lxml.html
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.imports.decks.builder import Deck


def faulty_deck():
    """Slide 1 is sound, 2 has no key, 3 no ID, and 4 an ID that is none."""
    deck = Deck()
    deck.item(title="Sky")
    deck.item(key=(), options=("one", "two", "three"), title="Unkeyed", id="M0021121")
    deck.item(key=0, title="Nameless", id="")
    deck.item(title="Misnamed", id="M00411")
    return "deck.pptx", deck.data


def as_upload(name, data):
    return SimpleUploadedFile(name, data.encode() if isinstance(data, str) else data)


class Visitor:
    def __init__(self, client, run_jobs, committing):
        self.client, self._run_jobs, self._committing = client, run_jobs, committing

    def open(self, url):
        response = self.client.get(url)
        assert response.status_code == 200
        self.url, self.page = url, lxml.html.fromstring(response.content.decode())
        assert not re.search(r"--[a-z]", self.text), "a page names a command's option"
        return self

    @property
    def text(self):
        return " ".join(self.page.get_element_by_id("main").text_content().split())

    def send(self, url, data, work=True):
        with self._committing():
            response = self.client.post(url, data)
            if work:
                self._run_jobs()
        if response.status_code == 200:
            self.page = lxml.html.fromstring(response.content.decode())
            return self
        return self.open(response.url)

    def upload(self, kind, *files, work=True, **more):
        field = "sources" if kind == "items" else "file"
        data = {field: [as_upload(*file) for file in files], **more}
        return self.send(f"/banks/main/import/{kind}/", data, work)

    def control(self, label, within=""):
        root = self.page
        if within:
            [root] = root.xpath("//article[contains(header/h2, $t)]|//tr[th = $t]", t=within)
        found = root.xpath(".//label[starts-with(normalize-space(), $t)]", t=label)[0]
        name = found.get("for")
        return self.page.get_element_by_id(name) if name else found.find(".//input")

    def asks(self, label):
        return bool(self.page.xpath("//label[starts-with(normalize-space(), $t)]", t=label))

    def set(self, label, value=True, within=""):
        control = self.control(label, within)
        if control.tag == "select":
            control.value = control.xpath(".//option[starts-with(., $t)]/@value", t=value)[0]
        elif control.checkable:
            control.checked = value
        else:
            control.value = value
        return self

    def press(self, text, work=True):
        button = self.page.xpath("//main//button[starts-with(., $t)]", t=text)[0]
        form, data = next(button.iterancestors("form")), defaultdict(list)
        for name, value in [*form.form_values(), (button.get("name", "unnamed"), "")]:
            data[name].append(value or "")
        action = button.get("formaction") or form.get("action", "")
        return self.send(urljoin(self.url, action), data, work)

    def follow(self, text):
        return self.open(self.page.xpath("//main//a[contains(., $t)]/@href", t=text)[0])
