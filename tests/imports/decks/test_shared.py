import json
import subprocess

import pytest

from tests.imports.decks.builder import Deck, Slide, opened, read
from tests.imports.decks.expected import differences

pytestmark = pytest.mark.shared


def expected_of(shared, name):
    return json.loads((shared / "decks" / f"{name}.expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", ["clean", "messy", "plain", "faulty", "bulk130"])
def test_each_deck_gives_its_expected_file(shared, name):
    parsed = read((shared / "decks" / f"{name}.pptx").read_bytes())
    assert differences(parsed, expected_of(shared, name)) == []


def test_the_messy_deck_is_drawn_without_a_trace_of_its_markers(shared, renderer):
    parsed = read((shared / "decks" / "messy.pptx").read_bytes(), pictures=True)
    assert differences(parsed, expected_of(shared, "messy")) == []
    for item in parsed.items:
        assert len(item.content.slides) == len(item.slides)
        last = opened(next(p for p in item.pictures if p.name == item.content.slides[-1].media))
        below_title = last.crop((0, 130, *last.size)).getcolors(10**6)
        assert not any(r > g + 60 and b > g + 60 for _count, (r, g, b) in below_title)


@pytest.mark.libreoffice
def test_a_deck_saved_by_libreoffice_gives_the_same_items(shared, tmp_path):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [
        "soffice",
        profile,
        "--headless",
        "--convert-to",
        "pptx",
        shared / "decks/messy.pptx",
    ]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    found = differences(read((tmp_path / "messy.pptx").read_bytes()), expected_of(shared, "messy"))
    assert {difference[1] for difference in found} <= {"math"}  # it may drop inline equations


def test_every_slide_of_the_real_files_is_skipped_or_named_with_a_reason(shared):
    paths = sorted((shared / "decks" / "real").glob("*.pptx"))
    assert len(paths) == 10
    for path in paths:
        parsed = read(path.read_bytes())
        numbers = sorted(entry.place.slide for entry in (*parsed.problems, *parsed.skipped))
        assert numbers == list(range(1, len(Deck(path.read_bytes()).file.slides) + 1))
        assert "unreadable" not in {problem.kind for problem in parsed.problems}


def as_essays(path):
    """A real file with an answer box on each slide, so that all its content is read."""
    deck = Deck(path.read_bytes())
    for number, page in enumerate(deck.file.slides, 1):
        Slide(page).box(14, 6, deck.file.slide_height.pt - 20, 60)
        page.notes_slide.notes_text_frame.text = "Format: essay"
        Slide(page).text(f"M{number:03}1111", 6, 0, 120)
    return deck


def test_real_equations_arrive_as_mathml(shared):
    item = as_essays(shared / "decks/real/pptx2marp_everything.pptx").read().items[1]
    html = "".join(item.content.html)
    assert html.count("<math") == 3
    assert all(text in item.content.text for text in ("List 5", "factorización"))


@pytest.mark.libreoffice
@pytest.mark.parametrize(
    "name", ["poi_bug54570", "poi_smartart-simple", "poi_54542_cropped_bitmap"]
)
def test_real_objects_are_cut_from_the_slide(shared, name):
    item = as_essays(shared / "decks/real" / f"{name}.pptx").only(pictures=True)
    assert all(len(opened(picture).getcolors(10**7)) > 10 for picture in item.pictures)
    assert len(item.pictures) > 1


@pytest.mark.parametrize("name", ["poi_bug54570", "poi_smartart-simple"])
def test_without_libreoffice_real_objects_are_held_rather_than_left_blank(shared, name):
    assert as_essays(shared / "decks/real" / f"{name}.pptx").kinds() == ["not_drawn"]
