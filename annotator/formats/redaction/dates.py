"""Finding dates, and moving one while it keeps its spelling."""

from collections.abc import Iterable
from datetime import date, timedelta

import regex

ORDERS = DAY_FIRST, MONTH_FIRST = "dmy", "mdy"
MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August", "September"),
    *("October", "November", "December"),
)
_NAME = rf"(?<name>{'|'.join(f'{x}|{x[:3]}' for x in MONTHS)}|Sept)\b\.?"
_DAY = r"(?<day>3[01]|[12][0-9]|0?[1-9])(?<ordinal>st|nd|rd|th)?"
_YEAR, _ANY_YEAR = r"(?<year>(?:19|20)[0-9]{2})", r"(?<year>(?:19|20)?[0-9]{2})"
_WHOLE = "|".join(
    (
        rf"{_YEAR}(?<s>[-/.])(?<month>[01]?[0-9])\g<s>(?<day>[0-3]?[0-9])",
        rf"(?<first>[0-3]?[0-9])(?<s>[-/.])(?<second>[0-3]?[0-9])\g<s>{_ANY_YEAR}",
        rf"{_DAY}\.?\s+(?:of\s+)?{_NAME},?\s+{_YEAR}",
        rf"{_DAY}[-/]{_NAME}[-/]{_ANY_YEAR}",
        rf"{_NAME}\s+{_DAY},?\s+{_YEAR}",
    )
)
_CAPITAL = "(?=(?-i:[A-Z]))"  # "2 may help" is no date
_PARTIAL = rf"{_DAY} +(?:of +)?{_CAPITAL}{_NAME}|{_CAPITAL}{_NAME},? +(?:{_YEAR}|{_DAY})"
DATE = rf"(?<![\w/]|[0-9][-.])(?:{_WHOLE}|{_PARTIAL})(?![0-9/]|[^\WT]|[-.][0-9])(?<!\.)"
_WHOLE_DATE = regex.compile(_WHOLE, regex.IGNORECASE)


def order_in(dates: Iterable[str]) -> str:
    """Whether these put the day or the month first. Blank unless some show it, and all agree."""
    found = (x for x in map(_WHOLE_DATE.fullmatch, dates) if x and x["first"])
    shown = {
        order
        for x in found
        for order, part in zip(ORDERS, ("first", "second"), strict=True)
        if int(x[part]) > 12
    }
    return shown.pop() if len(shown) == 1 else ""


def shifted(words: str, days: int, order: str) -> str | None:
    """None unless it is a whole date that can be read in one way only."""
    if not (found := _WHOLE_DATE.fullmatch(words)):
        return None
    day, month = "day", "month"
    if found["first"]:
        if not (order := order_in([words]) or order):
            return None
        day, month = ("first", "second") if order == DAY_FIRST else ("second", "first")
    name, year = found["name"], found["year"]
    try:
        number = [x[:3] for x in MONTHS].index(name[:3].title()) + 1 if name else int(found[month])
        new = date(int(year if len(year) == 4 else f"20{year}"), number, int(found[day]))
    except ValueError:
        return None
    new += timedelta(days)
    numbers = [found[x] for x in (day, month) if found[x]]
    is_padded = min(map(len, numbers)) == 2 and (
        not name or numbers[0][0] == "0" or " " not in words
    )
    parts = {
        "year": str(new.year)[-len(year) :],
        day: str(new.day).zfill(2 * is_padded),
        month: str(new.month).zfill(2 * is_padded),
        "name": name and _named_like(name, new.month),
        "ordinal": _ordinal(new.day),
    }
    for group in sorted((x for x in parts if found[x]), key=found.start, reverse=True):
        words = words[: found.start(group)] + parts[group] + words[found.end(group) :]
    return words


def _named_like(old: str, month: int) -> str:
    name = MONTHS[month - 1][: None if old.title() in MONTHS else 3]
    return name.upper() if old.isupper() else name.lower() if old.islower() else name


def _ordinal(day: int) -> str:
    return {1: "st", 2: "nd", 3: "rd"}.get(day % 10 if day not in (11, 12, 13) else 0, "th")
