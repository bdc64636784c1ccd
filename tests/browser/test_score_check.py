"""The score check in a browser: its slider, a file's own words, and the printed page."""

import pytest
from playwright.sync_api import expect

from lib.score_check.example import admissions
from lib.text import LANGUAGES, Text
from tests.browser.driving import MAIN, choose, download, settle, sheets

DRAG = """input => {
    input.focus();
    input.value = input.max - 20;
    input.dispatchEvent(new Event('input'));
    return input.closest('.tr-ward').innerText;
}"""


def test_the_slider_answers_before_the_server_and_then_the_answer_follows(browse, server):
    page, rows = browse(f"{server.url}/score_check?tab=example", width=390), admissions()
    slider = page.get_by_role("slider")
    at_once, label = slider.evaluate(DRAG), slider.get_attribute("aria-valuetext")
    missed = (rows["vendor_risk"][rows["sepsis"] == 1] < int(label.removesuffix("%")) / 100).sum()
    assert f"Missed cases\n{missed:,}\n" in at_once
    for _ in range(5):
        slider.press("ArrowLeft")
    label = slider.get_attribute("aria-valuetext")
    expect(page.locator(".tr-verdict")).to_contain_text(f"With an alert for a score of {label} or more")
    expect(settle(page).get_by_role("slider")).to_have_attribute("aria-valuetext", label)
    page.get_by_role("textbox", name="Or type a threshold").fill("7.5%")
    page.keyboard.press("Enter")
    expect(slider).to_have_attribute("aria-valuetext", "7.5%")


def test_a_files_own_words_stay_text(browse, server):
    name, rows = "<img src=x onerror=alert(1)>", admissions(2000)
    rows = rows.assign(age_group=rows["age_group"].replace("80 and over", "<b>old")).rename(
        columns={"vendor_risk": name}
    )
    page = browse(f"{server.url}/score_check")
    page.locator("input[type=file]").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": rows.to_csv().encode()}
    )
    choose(choose(settle(page), "Which column is the outcome?", "sepsis"), "Which column is the score?", name)
    choose(page, "Columns of groups to compare", "age_group")
    expect(page.locator(".tr-plot").first).to_contain_text(name)
    expect(page.locator(".tr-plot").last).to_contain_text("<b>old")
    assert page.locator(f"{MAIN} img").count() == 0


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_committees_page_prints_on_one_sheet(browse, server, language):
    page = browse(f"{server.url}/score_check?tab=example&lang={language}")
    report = page.context.new_page()
    report.set_content(download(page, Text(language, "score_check")("download")))
    assert (sheets(report, "A4"), sheets(report, "Letter"), report.locator("svg").count()) == (1, 1, 4)
