import pytest

from tests.load import CLIENTS, ROUNDS, crowd


@pytest.mark.services
@pytest.mark.parametrize("production", [False, True], ids=["embedded", "production"])
def test_fifty_clients_lose_no_edit_and_get_no_id_twice_during_a_calibration(tmp_path, production):
    with crowd(tmp_path, production) as people:
        people.run()
        api = people.clients[0]
        approved = api.get("items/?domain=L&status=approved").json()["results"]
        titles = [api.get(f"items/{id}/").json()["title"] for id in people.shared]
    assert {job["state"] for job in people.calibrations} == {"done"}
    assert len(set(people.created)) == len(people.edits) == CLIENTS * ROUNDS
    assert sorted(item["id"] for item in approved) == sorted(people.created)
    kept = [word for title in titles for word in title.removeprefix("A sum").split()]
    assert sorted(kept) == sorted(people.edits)
