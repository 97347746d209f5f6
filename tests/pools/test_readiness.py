from datetime import timedelta

from django.core.management import call_command
from django.utils import timezone

from itembank.accounts.actors import OPERATOR
from itembank.items.rights import Terms, set_rights
from itembank.reviews.models import Task
from itembank.reviews.tasks import ALARM, open_tasks
from tests.builders import give_parameters, make_items


def checks(command, *arguments):
    result = command("check-release", "main", *arguments)
    return result["ready"], {check["name"]: check for check in result["checks"]}


def test_each_check_names_the_items_that_it_is_about(maths, stock, command, capsys):
    drifted, ending, thin, _fine = stock({1: 4})
    draft, uncalibrated = make_items(maths, approved=False) + make_items(maths)
    open_tasks([Task(version=drifted, kind=ALARM)])
    terms = Terms("Its owner", until=timezone.localdate() + timedelta(3))
    set_rights(OPERATOR, maths.bank, [ending.item], "A study", terms)
    give_parameters([thin], n=40)
    ready, found = checks(command, "--domain", "M")
    assert ready
    assert {name: check["ids"] for name, check in found.items()} == {
        "approval": [str(draft)],
        "rights": [str(ending)],
        "parameters": [str(uncalibrated), str(thin)],
        "drift": [str(drifted)],
        "blueprint": [],
        "health": [],
        "precision": [],
        "exposure": [],
    }
    assert {check["tone"] for check in found.values()} == {"warn"}
    call_command("release", "main", "--domain", "M", "--name", "r")
    assert f"may be out of date: 1. {drifted}" in capsys.readouterr().out


def test_health_and_precision_are_those_of_the_pool_and_not_of_its_domain(maths, stock, command):
    ids = list(map(str, stock({1: 40})))
    command("save-pool", "main", "few", "--domain", "M", "--items", *ids[:5])
    whole, few = checks(command, "--domain", "M")[1], checks(command, "--pool", "few")[1]
    assert (whole["precision"]["tone"], few["precision"]["tone"]) == ("good", "warn")
    assert "items: 5 of the 100" in few["health"]["text"]


def test_an_impossible_blueprint_stops_the_release_on_the_page_and_in_the_api(
    stock, command, signed_in
):
    stock({1: 5, 2: 30})
    command("save-pool", "main", "p", "--domain", "M", "--subdomain", "1=8")
    client = signed_in("maintainer")
    page = client.get("/banks/main/new-release/preview/?pool=p&kind=pool").content.decode()
    assert "Stops it" in page
    assert "3 too few" in page
    assert client.post("/api/banks/main/release-check/", {"pool": "p"}).json()["ready"] is False
