import re
from itertools import product

import pytest
import urllib3
from playwright.sync_api import expect

from benchmarks.server import serve
from lib.charts import appraise
from lib.measures import abstract
from lib.measures.decisions import Clinic
from lib.text import LANGUAGES, Text
from tests.audit.wards import as_bytes, ward
from tests.browser.driving import CHART, MAIN, choose, download, reload, settle, sheets, tap
from tests.support import eventually


def test_a_deep_link_as_a_fresh_servers_first_request(browse):
    with serve(TREE_ROUNDS_WARM_UP="on") as fresh:
        page = browse(f"{fresh.url}/overfitting?depth=9")
        expect(page.get_by_test_id("stSidebarNav")).to_contain_text("Part 1: Trees and forests")
        expect(page.locator(MAIN)).to_contain_text("Overfitting. With")
        expect(page.get_by_role("slider")).to_have_value("9")
        expect(browse(f"{fresh.url}/home").get_by_role("dialog")).to_have_count(0)


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("overfitting", "7 leaves", "32 leaves"),
        ("splits", "Left: 19/24", "Left: 94/206"),
        ("thresholds", "Sensitivity 32/42", "specificity 48/48"),
    ],
)
def test_a_chart_follows_the_drag_and_the_page_follows_its_end(browse, server, path, before, after):
    page = browse(f"{server.url}/{path}?guess=skip")
    chart, reading = page.locator(CHART).first, page.get_by_role("tabpanel").get_by_test_id("stMarkdown").first
    expect(chart).to_contain_text(before)
    before_drag, thumb = reading.inner_text(), page.get_by_role("slider").bounding_box()
    page.mouse.move(thumb["x"] + thumb["width"] / 2, thumb["y"] + thumb["height"] / 2)
    page.mouse.down()
    page.mouse.move(900, thumb["y"], steps=5)
    expect(chart).to_contain_text(after)
    expect(reading).to_have_css("opacity", "0.3")
    assert (reading.inner_text(), "&" in page.url) == (before_drag, False)
    page.mouse.up()
    expect(page).to_have_url(re.compile(r"[?&]\w+=[\d.]+"))
    expect(reading).not_to_have_text(before_drag, use_inner_text=True)
    expect(chart).to_contain_text(after)


def test_a_yes_no_finding_keeps_its_cut_and_no_toolbar_covers_a_control(browse, server):
    page = browse(f"{server.url}/splits?feature=sex", width=390)
    chart = page.locator(CHART).first
    expect(chart).to_contain_text("Weighted Gini")
    expect(chart.locator(".role-mark.mark-rule line")).to_have_count(1)
    chart.hover()
    expect(page.get_by_test_id("stElementToolbar")).to_have_count(1)
    expect(page.get_by_test_id("stElementToolbar")).to_be_hidden()
    expect(choose(page, "Predictor", "Age").locator(CHART).first).to_contain_text("Weighted Gini")


def test_the_widest_table_and_its_tabs_fit_the_narrowest_phone(browse, server):
    page = browse(f"{server.url}/validation?tab=why", width=340)
    for each in [page.locator(".tr-narrow:visible"), *page.get_by_role("tab").all()]:
        box = each.bounding_box()
        assert box["x"] + box["width"] <= 340 - 16


def test_the_keyboard_the_menu_and_the_back_button(browse, server):
    page = browse(f"{server.url}/tree?guess=skip")
    page.get_by_role("slider").press("ArrowLeft")
    expect(page.locator(MAIN)).to_contain_text("The 4 rounded boxes")
    page.get_by_role("tab").first.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("tab=follow"))
    page.get_by_role("link", name="3. Overfitting").click()
    expect(page.get_by_role("slider")).to_have_value("3")
    page.get_by_role("link", name="1. Read a tree").click()
    expect(page.locator(".tr-node[aria-current]")).to_have_count(3)
    settle(page).go_back()
    expect(page.locator(f"{MAIN} h1")).to_have_text(Text("en", "overfitting")("title"))


def test_a_language_switch_mid_lesson(browse, server):
    page, other = (
        browse(f"{server.url}/overfitting?depth=8", width=390),
        browse(f"{server.url}/overfitting", locale="zh-SG"),
    )
    for words in ("Map of predictions", "Test patients", "Almost nothing"):
        tap(page, words)
    choose(page, "Language", "繁體中文")
    text = Text("zh-TW", "overfitting")
    expect(page.get_by_role("tab", selected=True)).to_have_text(text("tab.boundary"))
    expect(page.get_by_role("slider")).to_have_value("8")
    expect(page.get_by_role("radio", name=text("shown.test"), exact=True)).to_be_checked()
    expect(page.get_by_role("radio", name=text.of("questions")("perfect_training.option3"))).to_be_checked()
    expect(page.locator(CHART)).to_contain_text(text("column.thalach"))
    expect(other.locator(f"{MAIN} h1")).to_have_text(Text("zh-CN", "overfitting")("title"))
    shared = browse(page.url.replace("zh-TW", "en"), locale="zh-HK")
    expect(shared.get_by_role("radio", name="Test patients", exact=True)).to_be_checked()


def test_the_appraisal_card_is_one_page_and_keeps_text_as_text(browse, server):
    page = browse(f"{server.url}/appraise?moment=yes&events=no")
    page.get_by_role("textbox").fill("<script>alert(1)</script>")
    page.keyboard.press("Enter")
    tap(settle(page), "Check its numbers")
    for box, figure in {"Sensitivity (recall)": "0.632", "Specificity": "81"}.items():
        page.get_by_role("textbox", name=box).fill(figure)
    page.set_content(download(page, "Download a one-page summary"))
    body = page.locator("body").inner_text()
    assert all(words in body for words in ("<script>alert(1)</script>", "63.2%", "How many events were in training"))
    assert "When exactly is the prediction made" not in body

    # The longest cards: nothing answered, and every check failed.
    boxes = "patients=222 events=111 prevalence=9 built_on=9 predictors=9 sensitivity=78.0 specificity=60.0"
    boxes += " accuracy=75 auc=.99(SD.01)"
    worst = abstract.read(dict(pair.split("=") for pair in f"{boxes} auc_low=.5 auc_high=.6 comparator=1".split()))
    assert (len(worst.findings), sum(each.asks for each in worst.findings)) == (10, 8)
    for language, figures in product(LANGUAGES, (worst, None)):
        clinic = Clinic(worst.scores, 0.1)
        page.set_content(appraise.card(Text(language, "appraise"), "A long title " * 15, {}, clinic, figures))
        assert (sheets(page, "A4"), sheets(page, "Letter")) == (1, 1), language


def test_a_files_own_words_stay_text(browse, server, cohort):
    names = ["![x](http://127.0.0.1:9/a.png)", "<img src=http://127.0.0.1:9/b.png>", "=1+1", "a.b", "a:b", "**ill**"]
    rows = (
        f"{row[0]},{row[7]},{row[9]},{row[2]},{'<script>' if row[1] else '{x}'},{ill}"
        for row, ill in zip(cohort.X, cohort.y, strict=True)
    )
    page = browse(f"{server.url}/own_data")
    file = {"name": "<b>ward.csv", "mimeType": "text/csv", "buffer": "\n".join([",".join(names), *rows]).encode()}
    refused = page.get_by_text("The upload failed. If the file")
    expect(refused).to_be_hidden()
    page.locator("input[type=file]").set_input_files(file | {"buffer": bytes(21 * 2**20)})
    expect(refused).to_be_visible()
    page.locator("input[type=file]").set_input_files(file)
    expect(refused).to_be_hidden()
    expect(page.locator(MAIN)).to_contain_text("297 rows and 6 columns")
    choose(page, "Which column is the outcome?", names[0])
    expect(page.locator(".tr-message:visible")).to_contain_text(f"The outcome {names[0]} has 41 different values")
    tap(choose(page, "Which column is the outcome?", "**ill**"), "Run the audit")
    for name in (*names, "<script>", "Random numbers"):
        expect(page.locator(MAIN)).to_contain_text(name)
    assert "?" not in page.url
    report = page.context.new_page()
    report.set_content(download(page, "Download the report"))
    expect(report.locator("img, script, link")).to_have_count(0)
    expect(report.locator("body")).to_contain_text(names[1])
    expect(browse(page.url).locator(MAIN)).not_to_contain_text("ward.csv")
    expect(tap(page, "Clear my file and its results").locator(MAIN)).not_to_contain_text("ward.csv")


def test_a_downloaded_report_leaves_its_address_with_the_file(browse, server):
    def status(address):
        return urllib3.request("GET", address, timeout=10).status

    def audit_and_download(seed):
        file = {"name": "ward.csv", "mimeType": "text/csv", "buffer": as_bytes(ward(40, seed))}
        page.locator("input[type=file]").set_input_files(file)
        expect(page.locator(".tr-verdict")).to_have_count(0)
        tap(choose(page, "Which column is the outcome?", "died"), "Run the audit")
        with page.expect_download() as started:
            page.get_by_role("button", name="Download the report").click()
        assert ("/media/" in started.value.url, status(started.value.url)) == (True, 200)
        return started.value.url

    page = browse(f"{server.url}/own_data")
    cleared = audit_and_download(0)
    expect(tap(page, "Clear my file and its results").locator(MAIN)).not_to_contain_text("ward.csv")
    assert status(cleared) == 404
    left = audit_and_download(1)
    page.close()
    assert eventually(lambda: status(left) == 404, 10)


def test_a_tab_that_reruns_alone_leaves_nothing_stale(browse, server):
    page = browse(f"{server.url}/tree?guess=skip")
    page.get_by_role("slider").press("ArrowLeft")
    expect(page).to_have_url(re.compile("depth=2"))
    expect(tap(settle(page), "The code").get_by_test_id("stCode")).to_contain_text("DEPTH = 2")
    page.get_by_role("slider").press("ArrowLeft")
    expect(page.get_by_test_id("stCode")).to_contain_text("DEPTH = 1")
    assert "DEPTH = 1\n" in download(settle(page), "Download this script")


def test_the_handout_has_no_answers_and_the_key_has(browse, server):
    page = browse(f"{server.url}/workshop?tab=kit&minutes=30")
    handout, key = download(page, "Participant handout"), download(page, "Answer key")
    assert "✓" not in handout
    assert key.count("✓") == handout.count("<section>") > 10
    tap(page, "Run sheets")
    assert f"{server.url}/overfitting?depth=10&amp;seed=42" in download(page, "Download this run sheet")
    text = Text("zh-TW", "workshop")
    printed = download(choose(page, "Language", "繁體中文"), text("plan.download"))
    assert printed.count("lang=zh-TW") == 2 * printed.count("href=") > 0
    assert f"{server.url}/?lang=zh-TW" in download(tap(page, text("tab.kit")), text("kit.handout"))


@pytest.mark.long
def test_the_patients_are_chosen_by_touch_and_outlast_back_a_reload_and_a_new_visit(browse, server):
    page = browse(f"{server.url}/story?scene=2", width=320, has_touch=True)
    expect(page.locator(".story .control")).to_contain_text("Peak heart rate")
    choose(page, "Patients to learn from", "Breast cancer")
    expect(page.locator(".story .control")).to_contain_text("Positive lymph nodes")
    assert page.evaluate("document.querySelector('.st-key-header').scrollWidth") <= 320
    page.goto(f"{server.url}/tree")
    expect(choose(settle(page), "Patients to learn from", "Serious illness").locator("h1")).to_contain_text("will die")
    expect(reload(page).locator("h1")).to_contain_text("will die")
    expect(choose(page, "Patients to learn from", "Breast cancer").locator("h1")).to_contain_text("will relapse")
    page.go_back()
    expect(page.locator("h1")).to_contain_text("will die")
    settle(page).goto(server.url)
    page.get_by_role("link", name="Continue:").tap()
    expect(page.locator("h1")).to_contain_text("will die")


def test_words_stand_beside_their_picture_on_a_laptop_and_around_it_on_a_phone(browse, server):
    def boxes(frame):
        return [part.bounding_box() for part in page.locator(f'[class*="st-key-{frame}"] > *').all()]

    def gap(upper, lower):
        return round(lower["y"] - upper["y"] - upper["height"])

    page = browse(f"{server.url}/thresholds?guess=skip")
    (control, picture, reading), (words, chart, caption) = boxes("stage"), boxes("beside_")
    assert (picture["y"], reading["x"], gap(control, reading)) == (control["y"], control["x"], 16)
    assert (chart["y"], caption["x"], gap(chart, caption)) == (words["y"], picture["x"], 8)
    assert chart["x"] == picture["x"] > control["x"] + control["width"]

    page.set_viewport_size({"width": 390, "height": 800})
    settle(page)
    (control, picture, reading), (words, chart, caption) = boxes("stage"), boxes("beside_")
    assert [gap(picture, control), gap(control, reading), gap(words, chart), gap(chart, caption)] == [16, 16, 16, 8]
