import csv
import io
import json
import os
import re
import subprocess
import sys
import time
from dataclasses import replace
from importlib import import_module

import pytest
from django.core.management import CommandError
from django.utils import translation
from lxml import etree

from exports.catalogue import FORMATS
from exports.exporting import export_release
from exports.snapshot import snapshot_of
from itembank.accounts.actors import OPERATOR
from itembank.accounts.models import AuditEntry
from itembank.errors import Forbidden, Refusal
from itembank.immutable import drop_triggers
from itembank.items.formats import SingleChoice
from itembank.items.models import Item, Rights
from itembank.items.versions import correct_key, retire, save_draft
from itembank.parameters.history import update_scale
from itembank.parameters.models import ParameterRecord
from itembank.pools.releases import create_release, find_release
from tests.builders import draft, give_parameters
from tests.exports.releases import (
    FIGURE,
    MIXED,
    Spec,
    asking,
    exported,
    ids_of,
    left_out,
    rasch,
    release_of,
    rows_of,
    unpacked,
    with_curves,
)

PARTIAL = {"multiple-partial", "matrix-partial"}
NEED_PARAMETERS = set(FORMATS) - {"qti3", "qti21", "xlsx", "bundle"}


def all_bytes(release):
    return {name: exported(release, name).download() for name in FORMATS}


def test_a_release_exports_to_the_same_bytes_whatever_changes_later(pool, maths, monkeypatch):
    before = all_bytes(pool)
    first, second, third = (entry.version for entry in pool.items.all()[:3])
    give_parameters([first], b=2.0)
    save_draft(OPERATOR, first, draft(maths, title="Another title"), revision=1)
    correct_key(OPERATOR, second, "A")
    retire(OPERATOR, third.item, "It leaked.")
    update_scale(OPERATOR, maths.scale, reporting_mean=100, position_effects=[[1, 5, 0.2]])
    rights = Rights.objects.create(bank=maths.bank, holder="A publisher")
    Item.objects.filter(pk=first.item_id).update(source_id="renamed", rights=rights)
    first.item.enemies.add(second.item)
    maths.subdomains.filter(number=1).update(name="Renamed")
    maths.bank.domains.filter(pk=maths.pk).update(name="Renamed")
    monkeypatch.setattr(time, "time", lambda: 2_500_000_000.0)
    with translation.override("de"):
        assert all_bytes(find_release(maths.bank, pool.name)) == before


def test_reasons_are_translated_for_the_person_but_not_in_the_files(pool, monkeypatch):
    def in_capitals(message):
        return message.upper() if translation.get_language() == "de" else message

    monkeypatch.setattr(translation._trans, "gettext", in_capitals)
    with translation.override("de"):
        export = exported(pool, "catsim")
    assert export.left_out[0]["reason"].startswith("IT IS WORTH SEVERAL POINTS")
    assert b"It is worth several points" in export.files["README.txt"]


def test_only_a_maintainer_may_export(pool, member):
    with pytest.raises(Forbidden):
        export_release(member("author", "reviewer"), pool, "bundle")
    assert not AuditEntry.objects.filter(verb="exported").exists()


def test_an_export_is_audited(pool, member):
    maintainer = member("maintainer")
    export_release(maintainer, pool, "catsim")
    entry = AuditEntry.objects.get(verb="exported")
    assert (entry.user, entry.subject) == (maintainer.user, "Spring 1")
    assert entry.details == {"format": "catsim", "checksum": pool.checksum}


def test_an_unknown_format_is_refused_with_the_known_ones(pool):
    with pytest.raises(Refusal, match=r"no export format “mate”.*qti3"):
        exported(pool, "mate")


def test_a_release_whose_parameters_were_altered_is_refused(pool):
    drop_triggers()
    ParameterRecord.objects.update(b=0.123)
    with pytest.raises(Refusal, match="no longer matches its checksum"):
        exported(pool, "catsim")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [(lambda path: path.write_bytes(b"other"), "damaged"), (os.remove, "missing")],
)
def test_a_damaged_or_missing_picture_is_refused(pool, storage, damage, cause):
    stored = pool.bank.media.get(name=FIGURE.name).file
    damage(storage / stored)
    with pytest.raises(Refusal, match=f"{stored} is {cause}"):
        exported(pool, "qti3")


def test_a_format_that_can_hold_no_item_refuses_and_says_why(maths):
    release = release_of(maths, with_curves(rasch(0.0)))
    with pytest.raises(Refusal, match="M0011111: Its content is not kept in the bank"):
        exported(release, "qti3")
    assert not AuditEntry.objects.filter(verb="exported").exists()


@pytest.mark.parametrize(
    ("format_name", "missing"),
    {
        "qti3": {"elsewhere"},
        "qti21": {"elsewhere"},
        "concerto": set(MIXED) - {"single", "guessable", "plain", "text-case"},
        "catquiz": {"elsewhere", "multiple", "matrix"},
        "mirtcat": set(),
        "catr": {"guessable"},
        "testdesign": set(),
        "catsim": PARTIAL,
        "jscat": PARTIAL,
        "conquest": set(MIXED) - {"plain", "matrix", "matrix-partial", "text"},
        "xlsx": set(),
        "bundle": set(),
    }.items(),
)
def test_every_item_is_either_written_or_named_as_left_out(pool, format_name, missing):
    export = exported(pool, format_name)
    assert set(left_out(export)) == missing
    files = unpacked(export)
    note = files.pop("README.txt", b"").decode()
    written = b"".join(files.values()).decode(errors="ignore")
    for source_id, item_id in ids_of(pool).items():
        assert (item_id in written) == (source_id not in missing), source_id
    for entry in export.left_out:
        assert f"{entry['id']}: {entry['reason']}" in note


@pytest.mark.parametrize("format_name", FORMATS)
def test_an_uncalibrated_item_is_left_out_or_written_without_parameters(form, format_name):
    snapshot = snapshot_of(form)
    items = [replace(i, estimate=None) if i.source_id == "plain" else i for i in snapshot.items]
    module = import_module(f"exports.formats.{format_name}")
    export = module.export(replace(snapshot, items=tuple(items)))
    assert left_out(export).get("plain") == (
        "uncalibrated" if format_name in NEED_PARAMETERS else None
    )
    files = unpacked(export)
    assert ids_of(form)["plain"].encode() not in files.get("usage.xml", b"")
    if format_name == "bundle":
        assert json.loads(files["release.json"])["items"][2]["parameters"] is None


def test_the_note_names_what_the_format_cannot_hold(pool, maths):
    update_scale(OPERATOR, maths.scale, position_effects=[[1, 5, -0.2]])
    release = create_release(OPERATOR, maths, "With effects")
    note = exported(release, "concerto").files["README.txt"].decode()
    for loss in ("Page breaks", "Slide pictures", "M0021211 must not be in one test with M0031211"):
        assert loss in note
    assert "position effect -0.2, added to b at positions 1 to 5" in note
    assert b"cannot hold" not in unpacked(exported(release, "bundle"))["README.txt"]


def test_one_file_downloads_as_it_is_and_several_as_a_zip(pool):
    qti, catsim = exported(pool, "qti3"), exported(pool, "catsim")
    assert dict([qti.download()]) == qti.files
    assert (qti.download()[0], catsim.download()[0]) == ("Spring_1-qti3.zip", "Spring_1-catsim.zip")
    assert unpacked(catsim) == catsim.files


@pytest.mark.parametrize("format_name", ["qti3", "qti21", "concerto", "mirtcat"])
def test_option_names_do_not_depend_on_the_order_of_typing(maths, format_name):
    options = ("right", "wrong", "worse", "worst")
    specs = {f"item{n}": Spec(asking(SingleChoice(options, 0))) for n in range(30)}
    release = release_of(maths, specs)
    rows = rows_of(unpacked(exported(release, format_name))["options.csv"])
    names = [[row["identifier"] for row in rows[at : at + 4]] for at in range(0, 120, 4)]
    assert {sorted(four).index(four[0]) for four in names} == {0, 1, 2, 3}
    assert len({name for four in names for name in four}) == 120

    snapshot = snapshot_of(release)
    turned = replace(snapshot.items[0], content=asking(SingleChoice(options[::-1], 3)))
    export = import_module(f"exports.formats.{format_name}").export(
        replace(snapshot, items=(turned,))
    )
    assert [r["identifier"] for r in rows_of(unpacked(export)["options.csv"])] == names[0][::-1]


def test_users_text_stays_text_in_every_file(maths):
    text = '=1+1", system("x") <b>&amp; {{x}} */\x0b\r@a;b'
    maths.subdomains.filter(number=1).update(name=text)
    content = asking(SingleChoice(("=1+1", "-x"), 0), "@SUM(1)")
    release = release_of(maths, {text: Spec(content, title=text), "other": Spec()})
    for format_name in FORMATS:
        for name, data in unpacked(exported(release, format_name)).items():
            if name.endswith(".csv"):
                delimiter = ";" if format_name == "catquiz" and name == "parameters.csv" else ","
                rows = list(csv.reader(io.StringIO(data.decode()), delimiter=delimiter))
                assert len(set(map(len, rows))) == 1, name
                assert not [c for row in rows for c in row if re.match(r"[=@+]|-\D", c)], name
            elif name.endswith(".xml") and format_name != "xlsx":
                assert etree.fromstring(data).find(".//{*}b") is None, name
            elif name.endswith(".R") or name == "anchors.txt":
                assert b"system" not in data, name


def test_the_catalogue_loads_no_heavy_library():
    code = "import sys, exports.catalogue; print({'numpy', 'lxml'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_command_writes_over_an_earlier_export_but_not_over_other_files(
    pool, command, tmp_path
):
    export = "export", "main", "--release", pool.name, "--format", "catsim", "--out", tmp_path
    (tmp_path / "items.csv").write_text("my own table")
    with pytest.raises(CommandError, match=r"files of its own named items\.csv"):
        command(*export)
    (tmp_path / "items.csv").unlink()
    first = command(*export)
    (tmp_path / "exposure.csv").write_text("of an earlier release")
    assert command(*export) == first
    assert not (tmp_path / "exposure.csv").exists()


def test_the_page_shows_how_to_load_a_format_or_why_no_item_fits(maths, signed_in):
    release_of(maths, {"sloped": MIXED["single"]}, "r")
    client, path = signed_in("maintainer"), "/banks/main/releases/r/exports/"
    assert "np.loadtxt" in client.get(path + "catsim/").text
    assert "anchors are Rasch values" in client.get(path + "conquest/").text
