"""The page, in headless Chromium."""

import shutil
from itertools import islice

import pytest
from playwright.sync_api import expect, sync_playwright
from samples import EXAMPLE

import graphsvc
from graphsvc.annotation.annotator import annotate
from graphsvc.readers.datasets import read_seesaw
from graphsvc.store.articles import save_document

MARKUP = "<img src=x onerror=alert(1)></script>"
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser, site):
    """It may raise no error and ask no other address."""
    page, faults = browser.new_page(viewport={"width": 1400, "height": 1000}), []
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("request", lambda request: request.url.startswith((site, "file:", "data:")) or faults.append(request.url))
    yield page
    page.close()
    assert faults == []


def click_in_network(page, find):
    """`find` is a JavaScript expression for a point on the canvas."""
    point = page.evaluate(find)
    page.locator(".network").click(position=point)


def test_an_empty_database_shows_how_to_begin_and_a_pasted_article_is_read(page, site, database):
    page.goto(site)
    expect(page.get_by_text("How to begin")).to_be_visible()
    page.get_by_label("Article", exact=True).fill(EXAMPLE.read_text())
    page.get_by_role("button", name="Read it").click()
    expect(page.locator(".stance", has_text="Joe Biden supports Nancy Pelosi").first).to_be_visible()
    expect(page.locator("p.moved").first).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Find them").click()
    expect(page.locator("p.moved").first).to_be_visible()
    page.goto(site)
    page.get_by_label("Article file").set_input_files(EXAMPLE)
    expect(page.locator("mark.NEG").first).to_be_visible()


def test_one_can_search_walk_filter_and_correct(page, site, say):
    say("Ted Cruz", "NEG", "Joe Biden", date="2021-01-01", outlet="Daily", title=MARKUP)
    say("Rand Paul", "POS", "Joe Biden", date="2020-01-01", outlet=MARKUP)
    page.goto(site)
    page.get_by_label("Find an entity").fill("bid")
    page.keyboard.press("Enter")
    page.locator(".narrow").get_by_role("link", name="Joe Biden").click()
    expect(page.locator(".outlets")).to_contain_text(MARKUP)
    click_in_network(page, "network.$('edge.NEG').renderedMidpoint()")
    expect(page.locator("blockquote")).to_contain_text(f"Ted Cruz attacked Joe Biden.{MARKUP}")
    page.get_by_label("To", exact=True).fill("2020-06-01")
    expect(page.locator("blockquote")).to_contain_text("Rand Paul praised")
    click_in_network(page, "network.$('node.shared').renderedPosition()")
    expect(page.locator("h1")).to_have_text("Rand Paul")
    page.get_by_role("button", name="Fix").click()
    page.locator("form.inline select").select_option("NEG")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("h2.stance")).to_have_text("Rand Paul opposes Joe Biden")
    page.get_by_role("button", name="Correct the name").click()
    page.locator("form.inline select").select_option("rename")
    page.get_by_label("Name", exact=True).fill(MARKUP)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(MARKUP)
    page.get_by_role("link", name="Corrections").click()
    page.get_by_role("button", name="Undo").first.click()
    expect(page.get_by_role("button", name="Undo")).to_have_count(1)
    assert page.locator("img").count() == 0


def test_seesaws_hub_stays_readable(page, site, database, public_data):
    for article, labels in islice(read_seesaw(public_data / "seesaw" / "SEESAW.tar.xz"), 30):
        save_document(database, "seesaw", annotate(article), labels)
    page.goto(f"{site}/#/entity?entity=Barack+Obama")
    expect(page.locator("blockquote").first).to_be_visible()
    assert 10 < page.evaluate("network.nodes().length") <= 25 < len(graphsvc.neighbours("Barack Obama", limit=99))
    page.locator("blockquote a").first.click()
    expect(page.locator(".row.asked")).to_be_in_viewport()


def test_predict_writes_the_article_view_as_one_file(page, cli, write, tmp_path):
    article = write("a.txt", f"{MARKUP}\n\n😀 Ted Cruz denounced Joe Biden.")
    for _ in range(2):
        assert cli("predict", article, "--no-save", "--html", tmp_path / "a.html").status == 0
    page.goto((tmp_path / "a.html").as_uri())
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(page.locator("mark.NEG")).to_have_text("Joe Biden")
    assert "did not write" in cli("predict", article, "--html", write("saved.html", "<p>A saved page.")).err
