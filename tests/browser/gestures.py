"""What a person does, with real key and mouse events."""

import time

from playwright.sync_api import expect

from tests.support import files
from tests.support.web import PASSWORD, USERNAME

WHERE = """words => {
  const row = [...document.querySelectorAll(".words")].find(r => r.textContent.includes(words));
  row.scrollIntoView({ block: "nearest" });
  const range = new Range(), at = row.textContent.indexOf(words);
  range.setStart(row.firstChild, at);
  range.setEnd(row.firstChild, at + words.length);
  return range.getBoundingClientRect().toJSON();
}"""


def create_account(page, server):
    page.goto(server.link)
    page.get_by_label("Username").fill(USERNAME)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    press(page, "Create account")
    expect(page.get_by_role("heading", name="Projects")).to_be_visible()


def press(page, name):
    page.get_by_role("button", name=name, exact=isinstance(name, str)).click()


def box_of(page, words):
    expect(page.locator(".words", has_text=words).first).to_be_visible()
    return page.evaluate(WHERE, words)


def drag(page, first, last=None, holding=None):
    start, end = box_of(page, first), box_of(page, last or first)
    if holding:
        page.keyboard.down(holding)
    page.mouse.move(start["left"] + 1, start["top"] + start["height"] / 2)
    page.mouse.down()
    page.mouse.move(end["right"] - 1, end["top"] + end["height"] / 2, steps=4)
    page.mouse.up()
    if holding:
        page.keyboard.up(holding)


def click(page, words, holding=None):
    box = box_of(page, words)
    if holding:
        page.keyboard.down(holding)
    page.mouse.click(box["left"] + box["width"] / 3, box["top"] + box["height"] / 2)
    if holding:
        page.keyboard.up(holding)


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def tag(page, key):
    return page.locator(f'.piece[data-key="{key}"] .tag').first


def pull(page, start, end, release=True):
    """A drag between two points of the window."""
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    if release:
        page.mouse.up()


def drag_edge(page, edge, words):
    """Takes an edge of the focused mention to the middle of some words."""
    box = box_of(page, words)
    handles = page.locator(f'.handle[data-edge="{edge}"]')
    handle = handles.first if edge == "start" else handles.last
    x, y = middle(handle)
    outward = -2 if "on-the-left" in handle.get_attribute("class") else 2
    pull(page, (x + outward, y), (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2))


def link(page, source, target):
    pull(page, middle(tag(page, source)), middle(tag(page, target)))


def keys(page, *pressed):
    for key in pressed:
        page.keyboard.press(key)


def glance(page):
    """Outwaits the longest time for which the editor ignores an acceptance."""
    page.wait_for_timeout(1050)


class Hand:
    """Presses that say when they were made, so that a slow machine can't stretch the gaps."""

    def __init__(self, page):
        self._devtools, self._start = page.context.new_cdp_session(page), time.time()

    def enter(self, at_ms=0, held=False):
        key = {"key": "Enter", "windowsVirtualKeyCode": 13, "autoRepeat": held}
        self._send("Input.dispatchKeyEvent", at_ms, type="keyDown", text="\r", **key)

    def shift_delete(self, at_ms):
        key = {"key": "Delete", "windowsVirtualKeyCode": 46, "modifiers": 8}
        self._send("Input.dispatchKeyEvent", at_ms, type="rawKeyDown", **key)

    def click(self, box, at_ms=0, count=1):
        place = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for kind in ("mousePressed", "mouseReleased"):
            button = {"type": kind, "button": "left", "clickCount": count}
            self._send("Input.dispatchMouseEvent", at_ms, **button, **place)

    def _send(self, method, at_ms, **event):
        self._devtools.send(method, event | {"timestamp": self._start + at_ms / 1000})


def drop(page, contents):
    transfer = page.evaluate_handle(
        """contents => {
          const transfer = new DataTransfer();
          for (const [name, text] of Object.entries(contents))
            transfer.items.add(new File([text], name));
          return transfer;
        }""",
        contents,
    )
    page.get_by_role("region", name="Add documents").dispatch_event(
        "drop", {"dataTransfer": transfer}
    )


def listed(page, kind):
    return page.locator(f".mentions .{kind} .phrase")


def shown(page, kind, *phrases):
    expect(listed(page, kind)).to_have_text(list(phrases))


def saved(page):
    expect(page.locator(".saving")).to_have_text("Saved")


def download(page, selection="accepted"):
    page.get_by_role("link", name="Results").click()
    page.get_by_role("link", name="Export", exact=True).click()
    page.get_by_label("What").select_option(selection)
    with page.expect_download() as waiting:
        page.get_by_role("link", name="Download", exact=True).click()
    return files.unzipped(waiting.value.path().read_bytes())
