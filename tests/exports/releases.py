"""Releases for the export tests, made through the product's own operations."""

import csv
import io
import zipfile
from dataclasses import dataclass, field, replace

import numpy as np
from PIL import Image

import calibration
from calibration.items import probabilities
from exports.exporting import export_release
from itembank.accounts.actors import OPERATOR
from itembank.items import markup
from itembank.items.content import Content, Region, SlidePicture
from itembank.items.formats import Essay, Matrix, MultipleChoice, ShortAnswer, SingleChoice
from itembank.items.media import adding_media
from itembank.items.models import Stimulus
from itembank.items.pictures import MediaFile, Picture
from itembank.items.versions import Draft, NewItem, create_items
from itembank.parameters.curves import record_fields
from itembank.parameters.history import adopt
from itembank.parameters.models import ParameterRecord
from itembank.pools.releases import create_release
from itembank.reviews.approval import approve

FIGURE = Picture.of(Image.new("RGB", (40, 30), "teal"))
MAP = Picture.of(Image.new("RGB", (20, 20), "olive"))
SLIDE = Picture.of(Image.new("RGB", (160, 90), "white"))
BELL = MediaFile(b"ID3" + bytes(40), "mp3")
FILM = MediaFile(b"\0\0\0\x10ftypisom" + bytes(40), "mp4")
PASSAGE = [f'<p>The ferry leaves at noon.</p><img src="media/{MAP.name}" alt="A map">']
THETA = [-3.0, -1.0, 0.0, 0.5, 2.5]
OPTIONS = ("three", "four", "five", "six")
ROWS = ("Two is even.", "Three is even.", "Four is even.")


def rasch(*steps):
    return calibration.Item(steps)


def two_pl(a, *steps):
    return calibration.Item(steps, a, model="2pl")


def three_pl(a, b, c):
    return calibration.Item((b,), a, c, "3pl")


def asking(response, question="<p>Which is right?</p>", **more):
    return Content(question=question, response=response, **more)


@dataclass(frozen=True)
class Spec:
    content: Content = field(default_factory=lambda: asking(SingleChoice(OPTIONS, 1)))
    curve: calibration.Item = field(default_factory=lambda: rasch(0.0))
    subdomain: str = "1"
    shares_passage: bool = False
    title: str = "A question"


# Every format, model and kind of content, by source ID.
MIXED = {
    "single": Spec(
        asking(
            SingleChoice((*OPTIONS, markup.inline_from_text(r"\(\frac{1}{2}\)")), 1),
            markup.paragraphs_from_text(r"What is \(\sqrt{16}\)?"),
            pages=("<p>Look <u>closely</u>.</p>", f'<img src="media/{FIGURE.name}" alt="A box">'),
            instruction="Tick one box.",
            slides=(SlidePicture(SLIDE.name, (Region(0.1, 0.5, 0.2, 0.1, option=0),)),),
        ),
        two_pl(1.2, -1.0),
    ),
    "guessable": Spec(asking(SingleChoice(OPTIONS, 3)), three_pl(1.9, 0.1, 0.2), "2", True),
    "plain": Spec(asking(SingleChoice(OPTIONS[:2], 0)), rasch(1 / 3), "2", True),
    "multiple": Spec(asking(MultipleChoice(OPTIONS, (0, 2))), two_pl(0.8, 0.0)),
    "multiple-partial": Spec(asking(MultipleChoice(OPTIONS, (1, 3), True)), two_pl(1.3, -0.5, 0.8)),
    "matrix": Spec(asking(Matrix(("true", "false"), ROWS, (0, 1, 0))), rasch(-0.4), "3"),
    "matrix-partial": Spec(
        asking(Matrix(("true", "false"), ROWS, (0, 1, 0), True)), rasch(0.9, -0.6, 1.4), "3"
    ),
    "text": Spec(asking(ShortAnswer(("New York", "N.Y. (US$)", "Köln"))), rasch(2.0)),
    "text-case": Spec(asking(ShortAnswer(("NaCl",), case_sensitive=True)), two_pl(1.1, 1.5)),
    "number": Spec(asking(ShortAnswer(("0,3", "-12"), 0.1, unit="cm")), two_pl(0.7, -2.0)),
    "elsewhere": Spec(Content(response=SingleChoice(("",) * 4, 2)), two_pl(1.4, 0.7), "2"),
}
WITH_ESSAY = MIXED | {"essay": Spec(asking(Essay(2)), rasch(-0.2, 0.6))}

# Answers as the bank spells them, to be scored by the bank and by a consumer.
ANSWERS = {
    "single": ["A", "B", "E"],
    "guessable": ["A", "D"],
    "multiple": ["A,C", "A", "A,B,C", "B,D"],
    "multiple-partial": ["B,D", "B", "A,B,D", "A,B", "A,C", "A,B,C,D"],
    "matrix": ["A,B,A", "A,B,B", "A,B,-"],
    "matrix-partial": ["A,B,A", "A,A,A", "-,B,-", "B,A,B"],
    "text": [
        *("New York", "  new   YORK ", "n.y. (us$) ", "KÖLN "),
        *("NewYork", "New York City", "in Köln", "NxYx (US$)"),
    ],
    "text-case": ["NaCl", " NaCl ", "nacl", "NaCl2"],
    "number": ["0.3", "0.2", "0.4", ".40", "0.41", "0.199", "-12.1", "-1.2e1", "12", "0"],
}


def release_of(domain, specs, name="Spring 1", **options):
    bank = domain.bank
    with adding_media(bank, [FIGURE, MAP, SLIDE, BELL, FILM]):
        passage = Stimulus.objects.create(bank=bank).versions.create(
            number=1, title="The ferry", pages=PASSAGE
        )
        new = [
            NewItem(
                Draft(
                    spec.title,
                    domain.subdomain(spec.subdomain),
                    domain.demand("1"),
                    spec.content,
                    passage if spec.shares_passage else None,
                ),
                source_id=source_id,
            )
            for source_id, spec in specs.items()
        ]
        versions = create_items(OPERATOR, bank, new)
    approve(OPERATOR, bank, [(version, 1) for version in versions])
    errors = calibration.StandardErrors(b=0.08)
    records = [
        ParameterRecord(version=version, origin="test", n=812, **record_fields(spec.curve, errors))
        for version, spec in zip(versions, specs.values(), strict=True)
    ]
    adopt(OPERATOR, bank, records, population=(0.25, 1.44))
    return create_release(OPERATOR, domain, name, **options)


def with_curves(*curves):
    """Items that have nothing but parameters."""
    return {
        f"item{number}": replace(Spec(Content(points=curve.max_score)), curve=curve)
        for number, curve in enumerate(curves, 1)
    }


def ids_of(release):
    """Structured IDs by source ID."""
    return dict(release.items.values_list("source_id", "version__structured_id"))


def exported(release, format_name):
    return export_release(OPERATOR, release, format_name)


def unpacked(export):
    """What a person has after downloading and unzipping."""
    with zipfile.ZipFile(io.BytesIO(export.download()[1])) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def saved(export, folder):
    with zipfile.ZipFile(io.BytesIO(export.download()[1])) as archive:
        archive.extractall(folder)
    return folder


def rows_of(data, delimiter=","):
    return list(csv.DictReader(io.StringIO(data.decode()), delimiter=delimiter))


def left_out(export):
    return {entry["source_id"]: entry["code"] for entry in export.left_out}


def curves_of(export, specs, id_file="items.csv"):
    """The bank's curves in the order of an export's list of items."""
    return [specs[row["source_id"]].curve for row in rows_of(export.files[id_file])]


def assert_same_chances(chances, curves):
    """`chances` has each item's scores × THETA. Agreement to 1e-6 is what the docs promise."""
    for theirs, curve in zip(chances, curves, strict=True):
        np.testing.assert_allclose(theirs, probabilities([curve], THETA)[0], rtol=0, atol=1e-6)


def most_informative(curves, theta):
    """The index of the item with the highest Fisher information, from the curves' slopes."""
    below, at, above = np.moveaxis(probabilities(curves, theta + np.array([-1e-5, 0, 1e-5])), 2, 0)
    return int(((above - below) ** 2 / np.where(at > 0, at, 1)).sum(axis=1).argmax())
