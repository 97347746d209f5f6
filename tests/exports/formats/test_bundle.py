import hashlib
import json

import jsonschema
import pytest

from itembank.items.content import Content
from tests.exports.releases import FIGURE, MAP, PASSAGE, SLIDE, WITH_ESSAY, exported, unpacked


@pytest.fixture
def files(form):
    return unpacked(exported(form, "bundle"))


def test_the_release_follows_the_schema_beside_it(files):
    jsonschema.validate(json.loads(files["release.json"]), json.loads(files["schema.json"]))


def test_the_schema_refuses_a_key_of_the_wrong_shape(files):
    release = json.loads(files["release.json"])
    release["items"][0]["content"]["response"]["key"] = "B"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(release, json.loads(files["schema.json"]))


def test_every_file_has_its_checksum(files):
    listed = dict(line.split("  ")[::-1] for line in files.pop("SHA256SUMS").decode().splitlines())
    assert listed == {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}


def test_content_keys_and_parameters_arrive_unchanged(files):
    items = json.loads(files["release.json"])["items"]
    for item, spec in zip(items, WITH_ESSAY.values(), strict=True):
        assert Content.from_json(item["content"]) == spec.content.sanitised()
        values = item["parameters"]
        assert (tuple(values["steps"]), values["a"], values["c"], values["n"]) == (
            (spec.curve.steps, spec.curve.a, spec.curve.c, 812)
        )


def test_defaults_are_written_out(files):
    response = json.loads(files["release.json"])["items"][3]["content"]["response"]
    assert (response["format"], response["partial_credit"]) == ("multiple_choice", False)


def test_the_stimulus_the_scale_and_every_picture_come_along(files):
    release = json.loads(files["release.json"])
    (stimulus,) = release["stimuli"]
    assert (release["items"][1]["stimulus"], stimulus["pages"]) == (stimulus["id"], PASSAGE)
    assert (release["scale"]["variance"], release["scale"]["reporting_mean"]) == (1.44, 500)
    for picture in (FIGURE, MAP, SLIDE):
        assert files[f"media/{picture.name}"] == picture.data
