import pytest

from tests.installation import PASSWORD

pytestmark = pytest.mark.browser

HEADER = "source_id,domain,subdomain,demand,status,question,option_a,option_b,key,model,D,b"


def test_a_maintainer_tries_a_release_and_sees_the_estimate_move(page, installation):
    from playwright.sync_api import expect

    rows = [f"S{n},M,1,1,approved,Is {n} a number?,Yes,No,A,rasch,1,{n / 2 - 2}" for n in range(9)]
    (installation.folder / "items.csv").write_text("\n".join([HEADER, *rows]))
    installation.json("create-bank", "main")
    installation.json("create-user", "admin", "--admin", input=PASSWORD)
    installation.json("import-items", "main", "items.csv")
    installation.json("release", "main", "--domain", "M", "--name", "spring")
    with installation.serving() as server:
        page.goto(f"{server.url}/banks/main/releases/spring/")
        page.locator("[name=username]").fill("admin")
        page.locator("[name=password]").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.get_by_role("link", name="Try this test").click()
        page.get_by_label("Test length").fill("2")
        page.get_by_role("button", name="Start the test").click()
        estimates = []
        for option, heading in ("Yes", "Item 2"), ("No", "The test has ended"):
            page.get_by_role("radio", name=option).check()
            page.get_by_role("button", name="Answer").click()
            expect(page.locator("h1")).to_have_text(heading)
            estimates.append(float(page.locator(".value").first.inner_text().replace("−", "-")))
        assert estimates[0] > max(0, estimates[1])
        page.wait_for_load_state()
        assert page.locator("img.chart").evaluate("chart => chart.naturalWidth") > 0
