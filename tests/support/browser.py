"""Headless Chromium and Firefox for tests.

Import the fixtures into a test module, and mark its tests `browser`:

    from tests.support.browser import browser, page  # noqa: F401
"""

import shutil
import socket
from urllib.parse import urlsplit

import pytest

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
LOOPBACK = ("127.0.0.1", "localhost", "::1")


def find_chromium():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


# Each module that imports a fixture gets its own copy, and Playwright cannot start twice in a thread. It also keeps an
# event loop running, which would break `asyncio.run` in later tests. So the browser ends with the module.
@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := find_chromium()):
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        launched = driver.chromium.launch(executable_path=chromium, args=FLAGS)
        yield launched
        launched.close()


@pytest.fixture
def page(browser):
    """A fresh page. `page.errors` lists uncaught script errors; `page.outside` lists blocked non-local requests."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    context.set_default_timeout(60_000)
    opened = context.new_page()
    opened.errors, opened.outside = [], []
    opened.on("pageerror", lambda error: opened.errors.append(str(error)))

    def is_outside(url):
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and parts.hostname not in LOOPBACK

    def block(route):
        opened.outside.append(route.request.url)
        route.abort()

    context.route(is_outside, block)
    yield opened
    context.close()


@pytest.fixture
def firefox(tmp_path):
    """The system's Firefox, through Marionette: Playwright drives only a build of its own."""
    marionette = pytest.importorskip("marionette_driver.marionette")
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs firefox on PATH")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    log = str(tmp_path / "gecko.log")
    driver = marionette.Marionette(port=port, bin=program, headless=True, workspace=str(tmp_path), gecko_log=log)
    try:
        driver.start_session()
        driver.timeout.implicit = 60
        yield driver
    finally:
        driver.cleanup()
