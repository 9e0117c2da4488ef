"""Reading the time at the start of a text, as people write it in English and Chinese."""

import re
from collections.abc import Callable

from msgspec import Struct

from agw_actors.domain import texts


class After(Struct, frozen=True):
    seconds: float


class Every(Struct, frozen=True):
    seconds: float


class Cron(Struct, frozen=True):
    rule: str


class Next(Struct, frozen=True):
    """Once, when the rule next matches."""

    rule: str


class InDays(Struct, frozen=True):
    days: int
    hour: int
    minute: int


class At(Struct, frozen=True):
    moment: str  # In ISO 8601, with or without an offset.


When = After | Every | Cron | Next | InDays | At

_UNITS = {"s": 1, "m": 60, "h": 3_600, "d": 86_400, "w": 604_800}
_UNITS |= {"秒": 1, "分": 60, "小": 3_600, "天": 86_400, "周": 604_800}
_DAYS_AHEAD = {
    "today": 0,
    "tonight": 0,
    "tomorrow": 1,
    "今天": 0,
    "今晚": 0,
    "明天": 1,
    "明早": 1,
    "明晚": 1,
    "后天": 2,
}
_WEEKDAYS = {name: number for number, name in enumerate(("sun", "mon", "tue", "wed", "thu", "fri", "sat"))}
_WEEKDAYS |= {name: number for number, name in enumerate("日一二三四五六")} | {"天": 0}
_DIGITS = {name: number for number, name in enumerate("零一二三四五六七八九")} | {"两": 2}

_NUMBER = r"(?:\d{1,4}|[一二三四五]?十[一二三四五六七八九]?|零?[一二两三四五六七八九]|零)"
_UNIT = (
    r"(?P<unit>(?:s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)(?![a-z\d])"
    r"|秒钟?+|分钟?+|小时|天|周)"
)
_SPAN = rf"(?P<count>\d{{1,4}}\.\d|{_NUMBER}|半|an?(?=\s))\s*个?{_UNIT}"
_CLOCK = (
    r"\s*(?:at\s+)?(?P<part>凌晨|早上|早晨|上午|中午|下午|傍晚|晚上)?\s*"
    rf"(?P<hour>{_NUMBER})(?=[:：点时]|\s*[ap]\.?m\b)"
    rf"(?:[:：](?P<minute>\d\d)(?::00)?|[点时](?:(?P<half>半)|(?P<minutes>{_NUMBER}(?=分)|\d\d)分?|整|钟)?)?+"
    r"(?![:：]?\d|[一三]刻|[二三四五]?十)(?:\s*(?P<meridiem>[ap]m\b|[ap]\.m\b\.?))?+"
)
_ENGLISH_DAY = r"(?:sun|mon|tue|wed|thu|fri|sat)(?:days?|s|sdays?|nesdays?|rs|rsdays?|urdays?)?\b"
_DAY_LIST = (
    rf"(?P<days>{_ENGLISH_DAY}(?:\s*(?:,|and)\s*{_ENGLISH_DAY})*"
    r"|(?:周|星期|礼拜)[一二三四五六日天](?:[、,，和]?(?:周|星期)?[一二三四五六日](?![十点时]))*)"
)
_CRON_FIELD = r"(?:[\d*/,#LW-]|sun|mon|tue|wed|thu|fri|sat|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)+"
_DAY_WORD = (
    rf"(?:(?:on|next|this|every|except)\s+)*(?:to(?:day|night|morrow)|week(?:day|end)s?|{_ENGLISH_DAY})(?![\w'])"
    r"|(?:every|daily|weekly|monthly|until)\b|(?:next|this)\s+(?:week|month)\b(?!')"
    r"|in\s+the\s+(?:morning|afternoon|evening)|at\s+(?:noon|night|midnight)|on\s+the\s+\d"
    r"|(?:[今明后][天晚早]|每[天日周月]|工作日|周末|[下本这]?个?(?:周|星期|礼拜)[一二三四五六日天]|下个?[周月])(?!的)"
    r"|\d{4}[-/年]\d|\d\d?月\d"
)
# The start of a text that may be the rest of the time. Taken for text, it would run at a wrong one.
_MORE_TIME = re.compile(
    rf"[\s,，、]*(?:(?:and|or|to)\s+|[和或及到至~-]\s*)?(?:{_DAY_WORD}|{_CLOCK}|{_SPAN}|{_NUMBER}[点时])",
    re.IGNORECASE,
)
_ZONE = re.compile(
    r"\s+((?:Africa|America|Asia|Atlantic|Australia|Europe|Indian|Pacific|Etc)/[\w/+-]+"
    r"|(?:UTC|GMT)\S*|(?-i:[PMCE][SD]?T|CES?T|[BIJ]ST)\b)",
    re.I | re.A,
)


def _number(text: str) -> float:
    if text[0].isdecimal():
        return float(text)
    if text.lower() in ("a", "an", "半"):
        return 0.5 if text == "半" else 1
    tens, has_ten, ones = text.rpartition("十")
    return (_DIGITS.get(tens, 1) * 10 if has_ten else 0) + _DIGITS.get(ones[-1:], 0)


def _seconds(found: re.Match[str]) -> float:
    return _number(found.groupdict().get("count") or "1") * _UNITS[found["unit"][0].lower()]


def _clock(found: re.Match[str]) -> tuple[int, int]:
    hour = int(_number(found["hour"]))
    minute = 30 if found["half"] else int(_number(found["minute"] or found["minutes"] or "0"))
    is_evening = (found.groupdict().get("day") or "").lower() in ("tonight", "今晚", "明晚")
    part = (found["meridiem"] or found["part"] or "晚上" * is_evening).lower().replace(".", "")
    if part in ("am", "凌晨") and hour == 12:
        return 0, minute
    if part == "晚上" and (hour == 12 or hour < 5):  # That is the next day, so it is refused as a 24th hour.
        return 24, minute
    is_after_noon = part in ("pm", "下午", "傍晚", "晚上") or (part == "中午" and hour < 3)
    return hour + 12 * (is_after_noon and hour < 12), minute


def _rule(found: re.Match[str], *, day: object = "*", month: object = "*", weekday: str = "*") -> str:
    hour, minute = _clock(found)
    return f"{minute} {hour} {day} {month} {weekday}"


def _weekly(found: re.Match[str]) -> str:
    names = re.findall("|".join(_WEEKDAYS), found["days"].lower())
    return _rule(found, weekday=",".join(str(_WEEKDAYS[name]) for name in names))


def _dated(found: re.Match[str]) -> At:
    hour, minute = _clock(found)
    return At(f"{found['year']}-{int(found['month']):02}-{int(found['date']):02}T{hour:02}:{minute:02}")


_FORMS: tuple[tuple[str, Callable[[re.Match[str]], When]], ...] = (
    (rf"[`\"'“]?((?:{_CRON_FIELD} +){{4}}{_CRON_FIELD})(?:[`\"'”]|(?!\S|\s+[*?]\s))", lambda m: Cron(m[1])),
    (r"\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?(?:Z|[+-]\d\d:?\d\d)?", lambda m: At(m[0].upper())),
    (
        rf"(?:on\s+|at\s+)?(?P<year>\d{{4}})[-/年](?P<month>\d\d?)[-/月](?P<date>\d\d?)[日号\s]{_CLOCK}",
        _dated,
    ),
    (rf"(\d\d?)月(\d\d?)[日号]{_CLOCK}", lambda m: Next(_rule(m, day=int(m[2]), month=int(m[1])))),
    (rf"(?:every\s*day|daily|每天|每日){_CLOCK}", lambda m: Cron(_rule(m))),
    (
        rf"(?:(?:every\s+|on\s+)?weekdays?|每?个?工作日|每?周一[到至]周?五){_CLOCK}",
        lambda m: Cron(_rule(m, weekday="1-5")),
    ),
    (rf"(?:every\s+|每个?){_DAY_LIST}{_CLOCK}", lambda m: Cron(_weekly(m))),
    (
        rf"(?:(?:monthly|every\s+month)\s+(?:on\s+)?(?:the\s+)?|每个?月)(\d\d?)(?:st|nd|rd|th|[日号\s]){_CLOCK}",
        lambda m: Cron(_rule(m, day=int(m[1]))),
    ),
    (r"hourly|every\s+hour\b|每个?小时", lambda m: Cron("0 * * * *")),
    (r"every\s+minute\b|每分钟", lambda m: Cron("* * * * *")),
    (rf"(?:every\s+|每隔?\s*){_SPAN}", lambda m: Every(_seconds(m))),
    (
        rf"(?P<day>{'|'.join(_DAYS_AHEAD)}){_CLOCK}",
        lambda m: InDays(_DAYS_AHEAD[m["day"].lower()], *_clock(m)),
    ),
    (rf"(?:on\s+)?{_DAY_LIST}{_CLOCK}", lambda m: (Cron if "days" in m[0].lower() else Next)(_weekly(m))),
    (_CLOCK, lambda m: Next(_rule(m))),
    (rf"(?:in\s+)?{_SPAN}(?:[以之]?后|(?!\S))", lambda m: After(_seconds(m))),
)
_PATTERNS = [(re.compile(form, re.IGNORECASE), meaning) for form, meaning in _FORMS]


def read_when(text: str) -> tuple[When, str, int] | None:
    """The time, the zone that is named after it if any, and where the two end."""
    for pattern, meaning in _PATTERNS:
        if found := pattern.match(text):
            zone = _ZONE.match(text, found.end())
            end = (zone or found).end()
            if more := _MORE_TIME.match(text, end):
                raise texts.AMBIGUOUS_TIME.refusal(time=text[:end], more=more[0].strip(" ,，、"))
            return meaning(found), zone[1] if zone else "", end
    return None
