"""Debian's Chromium, headless and at a phone's size, on the device of ci/virtual-audio.sh."""

import contextlib
import os
import shutil
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import Chrome, ChromeOptions, ChromeService
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.wait import WebDriverWait

from tools import ROOT
from virtual_audio import virtual_audio

sys.path.append(str(ROOT / "ci"))
from web_site import Server

SITE = ROOT / "build/web"
PATIENCE = 60  # seconds; only a failing test waits so long
# The same server under a name that is not a secure context.
INSECURE_HOST = "insecure.test"
FLAGS = [
    "--headless",
    "--no-sandbox",  # which cannot start as root, or in most containers
    "--disable-gpu",
    "--disable-dev-shm-usage",
    # No name resolves but the tests' own, so nothing that Chromium does leaves this computer.
    f"--host-resolver-rules=MAP {INSECURE_HOST} 127.0.0.1, MAP localhost 127.0.0.1,"
    " MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-extensions",
    "--disable-features=MediaRouter,OptimizationHints,NetworkTimeServiceQuerying",
]
# One call to the browser, where Selenium's own methods take three for each element.
FIND = """
  const [selector, text] = arguments;
  const isShown = (element) => element.offsetHeight > 0 &&
    element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  return [...document.querySelectorAll(selector)].find((element) =>
    isShown(element.closest("select") ?? element) &&
    element.innerText.replaceAll("\\u00a0", " ").includes(text));
"""

T = TypeVar("T")


@contextlib.contextmanager
def serving(folder: Path = SITE) -> Iterator[str]:
    """The address of a folder, on loopback."""
    assert folder.is_dir(), "run `make web-site` first"
    with Server(folder) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server.url
        finally:
            server.shutdown()


@contextlib.contextmanager
def virtual_air(rate: int = 48000) -> Iterator[dict[str, str]]:
    """The environment in which Chromium and `ew` hear each other."""
    with virtual_audio("--browser", str(rate)) as settings:
        yield os.environ | settings


class Phone:
    """One browser with a new profile. Elements are named by CSS selectors."""

    def __init__(self, site: str, air: dict[str, str], language: str = "en-GB") -> None:
        options = ChromeOptions()
        options.binary_location = shutil.which("chromium") or "chromium"
        for flag in [*FLAGS, f"--accept-lang={language}"]:
            options.add_argument(flag)
        screen = {"width": 390, "height": 844, "pixelRatio": 2}
        options.add_experimental_option("mobileEmulation", {"deviceMetrics": screen})
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        # Given a path, Selenium does not look for a driver to download.
        service = ChromeService(shutil.which("chromedriver") or "chromedriver", env=air)
        self.site = site
        self.driver = Chrome(options, service)
        self.driver.set_script_timeout(PATIENCE)
        self.allow_microphone(True)

    def __enter__(self) -> "Phone":
        return self

    def __exit__(self, *_: object) -> None:
        self.driver.quit()

    def devtools(self, command: str, **parameters: object) -> Any:
        return self.driver.execute_cdp_cmd(command, parameters)

    def allow_microphone(self, allowed: bool) -> None:
        """The user's answer to the browser's question."""
        self.devtools(
            "Browser.setPermission",
            permission={"name": "microphone"},
            setting="granted" if allowed else "denied",
        )

    def prefer(self, scheme: str) -> None:
        """The colour scheme: light or dark."""
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.devtools("Emulation.setEmulatedMedia", features=features)

    def open(self, path: str) -> None:
        self.driver.get(self.site + path)

    def until(self, condition: Callable[[], T | None], what: str = "") -> T:
        """The first true value of `condition`. A failure shows the page's text and the console."""
        wait = WebDriverWait(self.driver, PATIENCE, 0.04, [StaleElementReferenceException])
        try:
            found = wait.until(lambda _: condition())
        except Exception as error:
            page = self.run("return document.body.innerText")
            error.add_note(f"waiting for {what}\npage: {page}\nconsole: {self.console()}")
            raise
        assert found
        return found

    def find(self, selector: str, text: str = "") -> WebElement:
        """Waits for an element that is shown and holds `text`."""
        found: WebElement = self.until(
            lambda: self.driver.execute_script(FIND, selector, text), f"{selector} {text!r}"
        )
        return found

    def click(self, selector: str, text: str = "") -> None:
        self.find(selector, text).click()

    def type(self, selector: str, text: str) -> None:
        field = self.find(selector)
        field.clear()
        field.send_keys(text)

    def run(self, body: str, *arguments: object) -> Any:
        """The result of the body of an async function, whose arguments are `args`."""
        script = f"return (async (...args) => {{ {body} }})(...arguments)"
        return self.driver.execute_script(script, *arguments)

    def console(self, *levels: str) -> list[str]:
        """What was logged since the last call: all of it, or at such levels as "SEVERE"."""
        entries = self.driver.get_log("browser")  # type: ignore[no-untyped-call]
        return [entry["message"] for entry in entries if not levels or entry["level"] in levels]

    def screenshot(self, path: Path | str) -> None:
        assert self.driver.save_screenshot(str(path))
