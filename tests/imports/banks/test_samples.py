"""Files that other systems wrote. A key is the start of each right answer's words."""

import pytest

from itembank.items.lookup import find_version
from tests.imports.banks.files import key_words
from tests.imports.items.importing import CLASSIFIED, counts, run

NAMED, TEXT, ESSAY = "named", "text", ""
KEYS = {
    "qti12/all_canvas_simple_1.2.xml": [
        *("C", "True", "Blank|blank", NAMED, "A|B|C", "C", "1|1|2|1|2", NAMED, NAMED, ESSAY)
    ],
    "qti12/canvas_all_question_types.xml.qti": [
        *("3", "False", "A|B|C", NAMED, "Corolla|Civic|Lancer", "33.33±0.01"),
        *(NAMED, ESSAY, TEXT, NAMED),
    ],
    "qti12/canvas_quiz_export.zip": ["True", "True", "ssdsd|asdsad", ESSAY],
    "qti12/canvas_with_banks.zip": [TEXT, "Y|Z", ESSAY, "E", "True", "True", "True", ESSAY],
    "qti12/test_qti_1.2.zip": ["False", "At least 3 hours", "Poses|Expresses|Adds|Responds"],
    "qti21/tao_item_with_image.zip": ["You must stay"],
    "qti21/choice_multiple_lom.zip": ["Hydrogen|Oxygen"],
    "qti21/tao_basic_test.zip": ["A commercial-grade", "A building-block", "Gran Turismo"],
    "qti21/tao_qti22_shared_stimulus.zip": [NAMED] * 3,
    "qti21/text_entry.xml": ["York"],
    "qti21/essay.xml": [ESSAY],
    "qti3/kennisnet_13_items.zip": [
        *(TEXT, NAMED, "|", "Water|Boom|Appel", NAMED, *[ESSAY] * 6),
        *("Goed", "Goed 1|Goed 2", "Goed|Heel goed"),
    ],
    "qti3/map-response-template.xml": ["[Missing: resources/38|[Missing: resources/ec"],
    "qti3/match-correct-template.xml": ["Test"],
    "moodle-xml/all.xml": [
        *(ESSAY, "E.|C.|G.|B.|A.|D.", NAMED, ESSAY, "This is the good underlined answer."),
        *("the good answer is obviously", "the good answer", TEXT, "150±0", "3.14159±0.001"),
        *("2±0", "1.41421±0.001", *[NAMED] * 4, "Crete, Greece", "perhaps", "yes"),
        *("Moodle 2.3|Moodle 1.9|Moodle 2.0", "Crete", NAMED, NAMED, "False", "Missing Word"),
    ],
    "moodle-xml/mathematik2scales.xml": ["True", "True", "False"],
    "gift/all.gift": [
        *(TEXT, ESSAY, ESSAY, "True", "False", "True", "False", "2006±1", "-7|4±0", "3±2", "3±2"),
        *("nothing", "Moodle 2.3|Moodle 1.9|Moodle 2.0"),
        "Moodle 3.8|Moodle 3.5|Moodle 3.9|Moodle 3.8|Moodle 3.10",
        *(NAMED, "four|4", "Crete", "Grant|Ulysses S. Grant|Ulysses Grant", "It is|It is|It is"),
        *("Teaching with Moodle", "November 2015", "The word|The first ever Moodle c|Mount"),
    ],
    "gift/giftFormatPhpExamples.gift": [
        *("no one", "entombed", "False", "no one|nobody", "1822±5", "Ottawa|Rome|Tokyo"),
        *("entombed", "full credit answer", "Nazareth", "1822±0"),
    ],
    "aiken/aiken_1.txt": ["2.5", "Teaching with", "The workshop", "November 2015", "."],
    "aiken/questions.aiken.txt": ["Martin Dougiamas", "True"],
}


@pytest.mark.shared
@pytest.mark.parametrize("name", KEYS)
def test_every_question_is_imported_with_its_key_or_named(bank, shared, name):
    options = {"skip_faulty": True, "placeholders": True, **CLASSIFIED}
    result = run(bank, shared / "samples" / name, **options)
    found = {p["row"]: NAMED for p in result["problems"] if p["kind"] == "unsupported"}
    found |= {skipped["row"]: TEXT for skipped in result["skipped"]}
    for item in result["items"]:
        response = find_version(bank, item["id"]).content.response
        found[item["row"]] = wanted = KEYS[name][item["row"] - 1]
        key, _sign, tolerance = wanted.partition("±")
        starts = key.split("|") if key else []
        words = zip(key_words(response), starts, strict=True)
        assert [word[: len(start)] for word, start in words] == starts
        assert getattr(response, "tolerance", None) == (float(tolerance) if tolerance else None)
    assert found == dict(enumerate(KEYS[name], 1))
    assert counts(run(bank, shared / "samples" / name, **options)) == (0, 0, len(result["items"]))
