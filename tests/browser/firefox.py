"""The system's own Firefox, through Mozilla's Marionette. Playwright drives only its own build."""

from contextlib import contextmanager

from marionette_driver.marionette import Marionette

from tests.browser.gestures import WHERE
from tests.support.programs import require
from tests.support.waiting import eventually


@contextmanager
def firefox(folder):
    driver = Marionette(
        app="fxdesktop",
        bin=require("firefox"),
        port=0,
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder / "gecko.log"),
    )
    try:
        driver.start_session()
        driver.set_window_rect(width=1280, height=900)
        yield Firefox(driver)
    finally:
        driver.cleanup()


class Firefox:
    def __init__(self, driver):
        self._driver = driver

    def open(self, address, web):
        """As the user of `web`."""
        self._driver.navigate(address)
        for name, value in web.session.cookies.items():
            self._driver.add_cookie({"name": name, "value": value, "path": "/"})
        self._driver.navigate(address)

    def _evaluate(self, function, argument):
        return self._driver.execute_script(f"return ({function})(arguments[0])", [argument])

    def texts(self, selector):
        found = "x => [...document.querySelectorAll(x)].map(one => one.textContent)"
        return self._evaluate(found, selector)

    def shows(self, selector, *texts):
        eventually(lambda: self.texts(selector) == list(texts))

    def box(self, selector):
        eventually(lambda: self.texts(selector))
        found = "x => document.querySelector(x).getBoundingClientRect().toJSON()"
        return self._evaluate(found, selector)

    def box_of(self, words):
        eventually(lambda: any(words in row for row in self.texts(".words")))
        return self._evaluate(WHERE, words)

    def keys(self, pressed, holding=None):
        with self._held(holding):
            self._driver.actions.sequence("key", "keys").send_keys(pressed).perform()

    def drag(self, start, end, holding=None):
        """From a tenth of the way across one box to nine tenths across another."""
        mouse = self._driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(*_within(start, 0.1)).pointer_down()
        with self._held(holding):
            mouse.pointer_move(*_within(end, 0.9)).pointer_up().perform()

    def click(self, box, holding=None):
        mouse = self._driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        with self._held(holding):
            mouse.pointer_move(*_within(box, 0.5)).click().perform()

    @contextmanager
    def _held(self, key):
        if key:
            self._driver.actions.sequence("key", "keys").key_down(key).perform()
        yield
        if key:
            self._driver.actions.sequence("key", "keys").key_up(key).perform()


def _within(box, share):
    return round(box["x"] + box["width"] * share), round(box["y"] + box["height"] / 2)
