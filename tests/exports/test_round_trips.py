"""What is exported comes back through the bank's own imports with the same keys."""

import pytest

from itembank.accounts.actors import OPERATOR
from itembank.banks.administration import create_bank
from itembank.items import markup
from itembank.items.formats import Choice, ShortAnswer, numbers_in
from itembank.items.lookup import versions_of
from itembank.items.versions import Draft
from itembank.pools.releases import create_release
from tests.exports.releases import FIGURE, MAP, WITH_ESSAY, exported, ids_of, left_out, unpacked

CLASSES = "--domain", "M", "--subdomain", "1", "--demand", "1"


def key_of(response):
    """By the options' words, as Moodle keeps no order of a matrix's columns."""
    if isinstance(response, Choice):
        return [markup.plain(response.options[index]) for index in response.key_list]
    if isinstance(response, ShortAnswer):
        read = str if response.tolerance is None else numbers_in
        rules = response.tolerance, response.case_sensitive, response.unit
        return *map(read, response.accepted), rules
    return None


@pytest.fixture
def returned(form, command, tmp_path):
    """Exports the form, imports it into a new bank, and gives the drafts by source ID."""

    def round_trip(format_name):
        export = exported(form, format_name)
        name = "questions.xml" if format_name == "catquiz" else export.download()[0]
        (tmp_path / name).write_bytes(export.files[name])
        bank = create_bank(OPERATOR, "other", "Other bank")
        command("import-items", "other", tmp_path / name, *CLASSES)
        sources = {item_id: source_id for source_id, item_id in ids_of(form).items()}
        drafts = {
            sources[version.structured_id]: Draft.of(version) for version in versions_of(bank)
        }
        assert set(drafts) == set(WITH_ESSAY) - set(left_out(export))
        return drafts

    return round_trip


@pytest.mark.parametrize("format_name", ["qti3", "qti21", "catquiz", "xlsx"])
def test_items_come_back_with_their_keys_and_points(returned, format_name):
    for source_id, draft in returned(format_name).items():
        ours, theirs = WITH_ESSAY[source_id].content, draft.content
        assert (theirs.format, theirs.max_score) == (ours.format, ours.max_score), source_id
        assert key_of(theirs.response) == key_of(ours.response), source_id


@pytest.mark.parametrize("format_name", ["qti3", "qti21", "catquiz"])
def test_words_formulas_and_pictures_come_back(returned, format_name):
    drafts = returned(format_name)
    single, sharing = drafts["single"].content, drafts["guessable"]
    assert (single.text, single.media) == (WITH_ESSAY["single"].content.text, {FIGURE.name})
    assert "<msqrt>" in "".join(single.html)
    passage = sharing.stimulus.pages if format_name == "qti3" else sharing.content.html
    assert markup.media_in("".join(passage)) == [MAP.name]


def test_an_item_exports_alike_whether_it_came_with_d_1_or_1_702(db, command, tmp_path):
    names = "catsim", "jscat", "catr", "mirtcat", "testdesign", "concerto", "catquiz", "qti3"

    def files_after_import(slug, scaling, slope):
        (tmp_path / "items.csv").write_text(
            "source_id,question,option_a,option_b,key,status,model,D,a,b\n"
            f"one,Which?,yes,no,A,approved,2pl,{scaling},{slope},0.5\n"
        )
        bank = create_bank(OPERATOR, slug, slug)
        command("import-items", slug, tmp_path / "items.csv", *CLASSES)
        release = create_release(OPERATOR, bank.domain("M"), "r")
        return {name: unpacked(exported(release, name)) for name in names}

    assert files_after_import("normal", 1.702, 0.5) == files_after_import("logistic", 1, 0.851)
