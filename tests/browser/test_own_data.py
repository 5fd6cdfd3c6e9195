import base64
import json
import re
import shutil
from pathlib import Path

import numpy as np
from playwright.sync_api import expect

from lrlib import analysis, datasets
from lrlib.analysis.page import render
from tests.browser.jupyter import command, drag_and_watch, open_lab, shut_down_kernel

NOTEBOOK = Path(__file__).parents[2] / "notebooks" / "12_your_own_data.ipynb"


def upload(page, file):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload", exact=True).click()
    chooser.value.set_files(file)


def german_file(folder):
    colours, verdicts = ("<b>rot</b>", "绿", "blau"), ("nein", "ja")
    rows = [f"{k % 7},{k % 9}; {colours[k % 3]};{verdicts[k % 7 + k % 4 > 4]}" for k in range(60)]
    file = folder / "meine Daten.csv"
    file.write_text("\n".join(["Größe;Farbe;gut", *rows]), encoding="utf-16")
    return file


def test_large_files_and_then_a_small_one(jupyter, page, tmp_path):
    lab = open_lab(jupyter, page, "upload.ipynb", "mine = labs.your_data()\nmine")
    outputs = page.locator(".jp-OutputArea")
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(201 * 2**20)
    upload(page, tmp_path / "huge.csv")
    expect(lab).to_contain_text("huge.csv is larger than the limit of 200 MB")
    np.savetxt(tmp_path / "large.csv", np.random.default_rng(0).random((60_000, 10)), delimiter=",")
    assert (tmp_path / "large.csv").stat().st_size > 14e6
    upload(page, tmp_path / "large.csv")
    expect(lab).to_contain_text("header=False")
    lab.get_by_label("options").fill("header=False")
    lab.get_by_label("options").press("Enter")
    expect(outputs).to_contain_text("my-data/large.csv: 60,000 rows and 10 columns")
    upload(page, german_file(tmp_path))
    expect(outputs).to_contain_text("60 rows and 3 columns. Now choose the target")
    lab.locator("select").select_option(label="gut")
    expect(lab).to_contain_text("in validation")
    assert "Farbe = 绿" in lab.locator("img").evaluate("async i => (await fetch(i.src)).text()")
    drag_and_watch(page, lab, "C", pixels=-60)
    shut_down_kernel(page)


def test_an_upload_survives_saving_reloading_and_a_new_kernel(jupyter, page, tmp_path):
    saved = Path(shutil.copy(NOTEBOOK, jupyter.root))
    sources = ["".join(cell["source"]) for cell in json.loads(saved.read_bytes())["cells"]]
    place = next(k for k, source in enumerate(sources) if "mine = labs.your_data()" in source)
    select = "place => window.jupyterapp.shell.currentWidget.content.activeCellIndex = place"

    def run_and_save(action):
        command(page, action)
        command(page, "docmanager:save")
        cells = json.loads(saved.read_bytes())["cells"][place:]
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        assert not [output for output in outputs if output["output_type"] == "error"]
        assert not re.search("Culmen|Gentoo|holds the penguins", json.dumps(outputs))
        assert "Predicting ‘gut’" in json.dumps(outputs, ensure_ascii=False)
        return cells[0]["outputs"][1]["data"]

    jupyter.run(page, saved.name)
    page.evaluate(select, place)
    upload(page, german_file(tmp_path))
    page.locator(".lrlib-lab select").select_option(label="gut")
    expect(page.get_by_text("mine = labs.your_data('my-data/meine Daten.csv'")).to_be_visible()
    page.evaluate(select, place + 1)
    still = run_and_save("notebook:run-all-below")
    assert "Farbe = 绿" in "".join(still["image/svg+xml"])
    shut_down_kernel(page)
    jupyter.open(page, saved.name)
    page.evaluate(select, place)
    expect(page.get_by_text("The lab holds my-data/meine Daten.csv")).to_be_visible()
    assert run_and_save("notebook:run-all-cells")["image/png"] == still["image/png"]
    shut_down_kernel(page)


def test_a_report_is_legible_on_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 800})
    page.set_content(render(analysis.analyse(datasets.penguins(), "sex"), "penguins"))
    for part in page.locator("td:visible, img").all():
        box = part.bounding_box()
        assert box["x"] >= 0 and box["x"] + box["width"] <= 360
    for image in page.locator("img").all():
        svg = base64.b64decode(image.get_attribute("src").split(",")[1]).decode()
        scale = image.bounding_box()["width"] / float(re.search(r'viewBox="0 0 (\S+)', svg)[1])
        assert scale * min(map(float, re.findall(r"font[^;]*?([\d.]+)px", svg))) >= 11
