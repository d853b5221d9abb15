"""The Gold tab shows its figures unasked."""

from playwright.sync_api import expect

from jobs.queue import run_here
from tests.browser.editor_page import sign_in
from tests.support.cast import submit


def test_it_comes_to_rest_while_people_submit_and_counts_when_it_is_opened_again(
    live_server, cast, client, page
):
    submit(cast.round, cast.ann, "curie", mood="neutral")
    sign_in(page.context, client, cast.lead.user, live_server.url)
    url, held = f"{live_server.url}/rounds/{cast.round.pk}/gold/", []
    page.route(
        url,
        lambda route: (
            held.append(route) if route.request.resource_type == "fetch" and not held else route.continue_()
        ),
    )
    with page.expect_request(lambda request: request.url == url and request.resource_type == "fetch"):
        page.goto(url)
    expect(page.get_by_text("No worker is running")).to_be_visible()

    # The page hears nothing until the count has ended and is out of date again.
    run_here(cast.round.evaluations.get().job)
    submit(cast.round, cast.ann, "lovelace", mood="neutral")
    held[0].continue_()
    expect(page.get_by_text("1 of 1 submitted document")).to_be_visible()
    expect(page.get_by_text("Count and score again")).to_be_visible()
    page.goto(url)
    expect(page.get_by_text("They are being counted again")).to_be_visible()
    run_here(cast.round.evaluations.get().job)
    expect(page.get_by_text("2 of 2 submitted documents")).to_be_visible()
