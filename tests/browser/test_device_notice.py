from playwright.sync_api import expect

from tests.browser.site import Site
from tests.support.gpus import OLD, simulating
from tests.support.waiting import eventually
from tests.support.web import Web


def test_the_page_says_why_models_run_on_the_cpu(suture, page, tmp_path):
    suture.environment |= simulating(tmp_path, OLD) | {"SUTURE_DEVICE": ""}
    web = Web(suture.serve())
    site = Site(suture, web, page)
    site.project({"a.txt": "leg pain"})
    eventually(lambda: web.get(f"{site.id}/learning/")["device_notice"])
    page.goto(f"{site.home}/learning")
    expect(page.get_by_role("region", name="Model", exact=True)).to_contain_text(
        f"Models run on the CPU. GPU 0 ({OLD}) does not work with torch"
    )
