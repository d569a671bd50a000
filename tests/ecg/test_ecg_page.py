import io
import json
import re

import pypdf
import pytest
from streamlit.testing.v1 import AppTest

from heartcore.datasets import ptbxl
from heartcore.files import as_record
from heartcore.paths import APP_ROOT
from tests.browser import download, expect, settle, upload, visit
from tests.ecg.simulated import as_csv, simulated


def pick(page, group, option):
    page.get_by_role("radiogroup", name=group).get_by_role("radio", name=option).click()
    settle(page)


def pixels_per_mm(page):
    """Across and down."""
    return page.locator(".window svg").evaluate("svg => [svg.getScreenCTM().a, svg.getScreenCTM().d]")


def drag_and_read(page, across_mm, up_mm):
    page.locator(".window").scroll_into_view_if_needed()
    box, scale = page.locator(".window").bounding_box(), pixels_per_mm(page)[0]
    x, y = box["x"] + 100, box["y"] + 200
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + across_mm * scale, y - up_mm * scale)
    page.mouse.up()
    return [float(number) for number in re.findall(r"[\d.]+", page.locator(".readout").inner_text())]


def payload(file, name):
    return {"name": name, "mimeType": "text/csv", "buffer": file.content}


def test_reading_the_example_with_calipers(page):
    visit(page, "/ecg")
    page.get_by_role("button", name="Example").click()
    expect(page.locator("path.trace")).to_have_count(13)
    expect(page.get_by_text("Myocardial infarction pattern")).to_be_visible()
    expect(page.locator(".ecg-bar")).to_have_count(5)
    settle(page)
    assert page.locator(".window").bounding_box()["y"] < 420
    assert drag_and_read(page, 20, 10) == pytest.approx([800, 1, 75], rel=0.02)

    page.set_viewport_size({"width": 820, "height": 900})
    page.get_by_role("button", name="Zoom in").click()
    across, down = pixels_per_mm(page)
    assert across == pytest.approx(down)
    pick(page, "Speed", "50")
    pick(page, "Gain", "20")
    expect(page.locator(".caption")).to_contain_text("50 mm/s · 20 mm/mV")
    assert drag_and_read(page, 20, 10) == pytest.approx([400, 0.5, 150], rel=0.03)
    for key in ("Enter", "ArrowRight", "ArrowRight"):
        page.locator(".window").press(key)
    expect(page.locator(".readout")).to_contain_text("410 ms")

    unfiltered = json.loads(download(page, "JSON"))
    pick(page, "Baseline filter", "On")
    assert json.loads(download(page, "JSON")) == unfiltered
    sheet = pypdf.PdfReader(io.BytesIO(download(page, "PDF report"))).pages[1]
    assert "50 mm/s · 20 mm/mV · baseline filter 0.5 Hz" in sheet.extract_text()
    pick(page, "Show", "Median beats")
    expect(page.locator(".caption")).to_contain_text("median of")
    pick(page, "Show", "Traces")
    expect(page.locator(".caption")).to_contain_text("50 mm/s · 20 mm/mV · baseline filter 0.5 Hz")


def test_a_table_is_asked_for_its_rate_and_pages_and_leaves_nothing_behind(page):
    visit(page, "/ecg")
    upload(page, payload(as_csv(simulated(bpm=48, seconds=20, rate_hz=200)), "<b>first.csv"))
    expect(page.get_by_text("does not state its sampling rate")).to_be_visible()
    expect(page.locator("path.trace")).to_have_count(0)
    page.get_by_label("Sampling rate, Hz").fill("200")
    page.keyboard.press("Enter")
    expect(page.get_by_text("48 bpm").first).to_be_visible()
    expect(page.get_by_text("<b>first.csv · 12 leads")).to_be_visible()
    page.get_by_label("Ten-second page, of 2").fill("2")
    page.keyboard.press("Enter")
    expect(page.locator(".caption")).to_contain_text("10 s to 20 s")

    page.get_by_role("button", name="Clear", exact=False).last.click()
    expect(page.locator("path.trace")).to_have_count(0)
    expect(page.get_by_text("48 bpm")).to_have_count(0)


def test_browsing_ptb_xl_notes_a_training_record(page, reference):
    reference("ptb-xl")
    visit(page, "/ecg")
    pick(page, "View", "Browse PTB-XL")
    expect(page.get_by_text("PTB-XL's cardiologists")).to_be_visible()
    expect(page.get_by_text("trained on this record")).to_have_count(0)
    page.get_by_label("Or a record id").fill("1")
    page.keyboard.press("Enter")
    expect(page.get_by_text("trained on this record")).to_be_visible()


@pytest.mark.parametrize("ecg_id", [7, 8])
def test_without_ptb_xl_one_record_is_fetched_only_on_request(tmp_path, monkeypatch, ecg_id):
    asked = []
    record = as_record(as_csv(simulated(bpm=48, rate_hz=100), above="Fs: 100\n"))
    monkeypatch.setenv("HEARTCORE_DATA", str(tmp_path))
    monkeypatch.setattr(ptbxl, "fetch_record", lambda number: asked.append(number) or record)
    app = AppTest.from_file(str(APP_ROOT / "pages" / "ecg.py"), default_timeout=60)
    app.session_state["view of ECG"] = "Browse PTB-XL"

    def shows_the_record():
        assert not app.exception
        return any("48 bpm" in element.proto.body for element in app.get("html"))

    app.run().number_input[0].set_value(ecg_id).run()
    assert (asked, shows_the_record()) == ([], False)
    app.button[0].click().run()
    assert (asked, shows_the_record()) == ([ecg_id], True)
    app.number_input[0].set_value(9).run()
    assert (asked, shows_the_record()) == ([ecg_id], False)
