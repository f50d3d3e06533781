"""The HTML page, in a real browser."""

import re
from urllib.parse import unquote

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

from tests.report.browser import chromium, prefer
from tests.report.samples import counterexample, mixed, saying
from xeprove.report import render

LARGE = """name: large
shape: 4096x4096
layout: {sg_layout: [8, 4], sg_data: [32, 64], inst_data: [8, 16]}
"""


@pytest.fixture(scope="module")
def browser(require_tool, tmp_path_factory):
    driver = chromium(
        require_tool("chromium"), require_tool("chromedriver"), tmp_path_factory.mktemp("profile")
    )
    yield driver
    driver.quit()


@pytest.fixture
def visit(browser, tmp_path):
    def open_page(source):
        (file := tmp_path / "page.html").write_text(source, encoding="utf-8")
        browser.get(file.as_uri())
        return lambda selector: browser.find_elements(By.CSS_SELECTOR, selector)

    yield open_page
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0


def test_failures_come_first_with_their_maps_side_by_side(visit):
    find = visit(render(mixed(), "html"))
    assert [each.text for each in find("#failures .verdict")] == [
        "refuted",
        "compiler-crashed",
        "unknown",
    ]
    assert find("#failures")[0].rect["y"] < find("#checks")[0].rect["y"]
    left, right = (each.rect for each in find("#failure-1 figure"))
    assert left["y"] == right["y"]
    assert len(find("#failure-1 figure .violation")) == 2
    saved = find("#failure-1 a[download]")[0].get_attribute("href")
    assert unquote(saved.partition(",")[2]) == counterexample().reproducers["yaml"]


def test_pointing_at_or_focusing_an_id_lights_its_tiles_in_both_maps(visit, browser):
    find = visit(render(mixed(), "html"))

    def lit():
        return [tile.get_attribute("data-ids") for tile in find(".tile.lit")]

    first = find("#failure-1 .ids button")[0]
    ActionChains(browser).move_to_element(first).perform()
    assert lit() == ["0", "0 2"] * 2
    assert float(find("#failure-1 .tile:not(.lit)")[0].value_of_css_property("opacity")) < 0.5
    ActionChains(browser).move_to_element(find("#failure-1 h3")[0]).perform()
    assert lit() == []
    first.send_keys(Keys.TAB)
    assert lit() == ["1 2", "1"] * 2


def test_a_name_adds_no_element(visit):
    name = '"></pre></svg><i id="added">x</i>'
    find = visit(render(saying(name), "html"))
    assert not find("#added")
    assert name in find("#failure-1 h3")[0].text


def luminance(colour):
    channels = [int(each, 16) / 255 for each in re.findall("[0-9a-f]{2}", colour)]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return sum(weight * c for weight, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_contrast_meets_wcag_aa(visit, browser, scheme):
    prefer(browser, scheme)
    visit(render(mixed(), "html"))

    def of(name):
        script = "return getComputedStyle(document.body).getPropertyValue('--' + arguments[0])"
        return luminance(browser.execute_script(script, name)) + 0.05

    def contrast(first, second):
        return max(of(first) / of(second), of(second) / of(first))

    assert (of("paper") > of("ink")) == (scheme == "light")
    for ink in ("ink", "faint", "bad", "good", "open", "link"):
        assert min(contrast(ink, "paper"), contrast(ink, "back")) >= 4.5
    for number in range(8):
        assert contrast("ink", f"hue{number}") >= 4.5
        assert contrast("bad", f"hue{number}") >= 3


def test_a_large_shape_stays_small_and_legible(visit, browser, cli, tmp_path):
    (spec := tmp_path / "large.yaml").write_text(LARGE)
    rules = tmp_path / "rules.py"
    rules.write_text(cli("rules", "reference").out.replace("place[dim] * tile[dim]", "place[dim]"))
    layout = "#xegpu.layout<sg_layout = [8, 4], sg_data = [32, 64]>"
    report = cli("check", spec, "--rules", rules, "--format", "html").out
    assert LARGE.split("\n")[0] in report
    for source in (report, cli("show", layout, "--shape", "4096x4096", "--format", "html").out):
        assert len(source) < 1_000_000
        find = visit(source)
        assert find("figure svg")
        assert all(
            each.rect["width"] >= 0.8 * int(each.get_dom_attribute("width")) for each in find("figure svg")
        )
        assert browser.execute_script("return document.documentElement.scrollWidth <= innerWidth")
