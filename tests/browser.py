"""A real server and a real browser, for tests and benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from heartcore.paths import APP_ROOT

STREAMLIT_RUN = [sys.executable, "-m", "streamlit", "run"]
PATIENCE_MS = 60_000
_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]

expect.set_options(timeout=PATIENCE_MS)


def chromium_path():
    names = [os.environ.get("HEARTCORE_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(command=None, env=None, **popen_options):
    """Yield the address and process of a fresh server. `command` is completed with a port."""
    port = free_port()
    command = command or [*STREAMLIT_RUN, APP_ROOT / "app.py", "--server.port"]
    environment = {**os.environ, "STREAMLIT_SERVER_HEADLESS": "true", **(env or {})}
    process = subprocess.Popen([*command, str(port)], env=environment, stdout=subprocess.DEVNULL, **popen_options)
    url = f"http://127.0.0.1:{port}"
    try:
        _wait_until_up(url, process)
        yield url, process
    finally:
        process.kill()
        process.wait()


def _wait_until_up(url, process):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while process.poll() is None and time.monotonic() < deadline:
        try:
            direct.open(f"{url}/_stcore/health", timeout=5).close()
        except OSError:
            time.sleep(0.02)
        else:
            return
    raise RuntimeError("The server did not start.")


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=_OFFLINE)
        yield browser
        browser.close()


def new_page(browser, url, width=1366, height=900, **options):
    """A page in a session of its own; `page.goto("/ecg")` opens a deep link."""
    page = browser.new_page(base_url=url, viewport={"width": width, "height": height}, **options)
    page.set_default_timeout(PATIENCE_MS)
    return page


def settle(page):
    """Wait until the script has finished and all that it sent is on the page."""
    page.wait_for_timeout(300)  # the browser holds an edit back briefly before it starts a run
    page.wait_for_selector('[data-testid="stApp"][data-test-script-state="notRunning"]')
    expect(page.locator('[data-stale="true"], [data-testid="stSkeleton"]')).to_have_count(0)


def visit(page, path):
    page.goto(path)
    page.wait_for_selector(".hc-footer")
    settle(page)


def upload(page, *files):
    page.locator("input[type=file]").first.set_input_files(files)


def download(page, label):
    with page.expect_download() as arriving:
        page.get_by_role("button", name=label).first.click()
    return arriving.value.path().read_bytes()
