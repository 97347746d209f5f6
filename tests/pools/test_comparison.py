from itembank.accounts.actors import OPERATOR
from itembank.items.versions import correct_key, retire
from itembank.pools.releases import create_release
from tests.builders import give_parameters


def test_a_comparison_names_what_came_went_and_changed(maths, stock, command, signed_in):
    gone, moved, rekeyed, _same = stock({1: 4})
    create_release(OPERATOR, maths, "old")
    retire(OPERATOR, gone.item, "leaked")
    give_parameters([moved], 2.5)
    correct_key(OPERATOR, rekeyed, "A")
    give_parameters([rekeyed.item.latest], 0.1)
    (new,) = stock({2: 1})
    create_release(OPERATOR, maths, "new", purpose="placement")
    found = command("compare-releases", "main", "old", "new")
    assert [row["id"] for row in found["added"]] == [str(new)]
    assert [(row["id"], row["reason"]) for row in found["removed"]] == [
        (str(gone), "It is retired.")
    ]
    assert [(row["changes"], row["b_after"]) for row in found["changed"]] == [
        (["parameters"], 2.5),
        (["key corrected", "parameters"], 0.1),
    ]
    assert found["unchanged"] == 1
    assert found["settings"] == [{"name": "purpose", "before": "", "after": "placement"}]
    client = signed_in("viewer")
    assert client.get("/api/banks/main/releases/new/changes-since/old/").json() == found
    page = client.get("/banks/main/releases/old/compare/?with=new").content.decode()
    assert "key corrected" in page
    assert "<td>Purpose</td><td>–</td><td>placement</td>" in page
