"""Back and reload in Firefox, which restores a page's controls in its own way.

Playwright cannot drive a stock Firefox, so these use Mozilla's own driver.
"""

import functools
import shutil

import pytest

from drsparse.cli.main import main
from tests.viewer.pages import BIKE, SECONDS

marionette = pytest.importorskip("marionette_driver.marionette")
mozprocess = pytest.importorskip("mozprocess")
pytestmark = pytest.mark.xdist_group("browser")


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (program := shutil.which("firefox") or shutil.which("firefox-esr")):
        pytest.skip("needs firefox on the PATH")
    log = str(tmp_path_factory.mktemp("firefox") / "gecko.log")
    offline = {"network.dns.disabled": True}
    # To give Firefox a process group, the driver would fork, which is unsafe once JAX has threads.
    ungrouped = functools.partial(mozprocess.ProcessHandler, ignore_children=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("mozrunner.base.runner.ProcessHandler", ungrouped)
        browser = marionette.Marionette(
            app="fxdesktop", bin=program, port=0, headless=True, gecko_log=log, prefs=offline
        )
    browser.start_session()
    browser.timeout.implicit = SECONDS
    yield browser
    browser.quit(in_app=False)
    browser.cleanup()


def find(firefox, selector):
    return firefox.find_element("css selector", selector)


def after_back_and_reload(firefox, *selectors):
    """Yields what each element holds: before leaving, after coming back, and after a reload."""
    leave = lambda: (firefox.navigate("about:blank"), firefox.go_back())  # noqa: E731
    for step in (lambda: None, leave, firefox.refresh):
        step()
        find(firefox, "main[aria-busy=false]")
        elements = [find(firefox, selector) for selector in selectors]
        yield [each.get_property("value") or each.get_property("textContent") for each in elements]


def test_the_live_page_keeps_its_text(firefox, server):
    firefox.navigate(server.url)
    find(firefox, "#text").clear()
    find(firefox, "#text").send_keys(BIKE)
    assert list(after_back_and_reload(firefox, "#text", ".words")) == [[BIKE, BIKE]] * 3


def test_the_report_keeps_its_list(firefox, tmp_path):
    (tmp_path / "a.sbn").write_text("cat.n.01\ngo.v.01 Agent now\nrun.v.01 Agent now\n")
    (tmp_path / "b.sbn").write_text("cat.n.01\ngo.v.02 Agent now\nrun.v.01 Agent now\n")
    paths = [str(tmp_path / name) for name in ("a.sbn", "b.sbn", "report.html")]
    assert main(["view", paths[0], paths[1], "-o", paths[2]]) == 0
    firefox.navigate((tmp_path / "report.html").as_uri())
    find(firefox, "main[aria-busy=false]")
    find(firefox, "#search").send_keys("Agent")
    find(firefox, "#order option:nth-child(2)").click()
    shown = after_back_and_reload(firefox, "#search", "#order", "#place", "article .faint")
    assert list(shown) == [["Agent", "Best first", "1–2 of 2", "3"]] * 3
