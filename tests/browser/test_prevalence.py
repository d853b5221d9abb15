import json

from playwright.sync_api import expect

from accordant.demo import create_demo
from jobs.models import Job
from jobs.queue import cancel
from tests.browser.editor_page import sign_in

ALL_DRAWN = "[...document.images].every(image => image.naturalWidth > 0)"


def test_from_the_demos_labels_to_a_prevalence_chart(live_server, page, client, cast, worker):
    project = create_demo(cast.lead.user)
    for report_job in Job.objects.all():
        cancel(report_job)
    sign_in(page.context, client, cast.lead.user, live_server.url)
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(live_server.url + project.get_absolute_url())
    page.get_by_role("link", name="Prevalence").click()
    assert page.locator(".masthead").bounding_box()["height"] < 60, "The tabs no longer fit on one line."
    page.get_by_role("button", name="Train").click()
    expect(page.get_by_text("where plain counting missed by")).to_be_visible(timeout=120_000)
    page.wait_for_function(f"() => {ALL_DRAWN}")
    page.get_by_role("link", name="Apply to texts").click()
    page.get_by_role("button", name="Estimate").click()
    expect(page.get_by_role("img", name="Chart of the shares")).to_be_visible(timeout=120_000)
    page.wait_for_function(f"() => {ALL_DRAWN}")
    with page.expect_download() as download:
        page.get_by_role("link", name="The table as JSON").click()
    months = json.loads(download.value.path().read_text())["groups"]
    assert [month["group"] for month in months] == [f"2025-{month:02}" for month in range(1, 13)]
    # The simulated share of negative comments rises evenly from 10% to 60% over the year.
    negative = [month["prevalence"]["negative"] for month in months]
    assert sum(negative[:3]) / 3 < 0.3 and sum(negative[-3:]) / 3 > 0.4
