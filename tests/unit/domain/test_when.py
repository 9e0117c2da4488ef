from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agw_actors.domain.errors import Invalid
from agw_actors.usecases.timing import next_after, read_timing, split_timing

SHANGHAI, BERLIN = ZoneInfo("Asia/Shanghai"), ZoneInfo("Europe/Berlin")
NOW = datetime(2030, 1, 2, 10, 20, tzinfo=SHANGHAI).timestamp()  # A Wednesday.


def first_runs(timing, zone=SHANGHAI, count=2):
    moments = [timing.first_at]
    while len(moments) < count and (later := next_after(timing, moments[-1])):
        moments.append(later)
    return [f"{datetime.fromtimestamp(moment, zone):%m-%d %H:%M}" for moment in moments]


@pytest.mark.parametrize(
    ("ways", "runs"),
    [
        ("in 30m | 30m | in 30 minutes | 30分钟后 | 半小时后 | 三十分钟以后 | in 0.5h", ["01-02 10:50"]),
        ("in 2 hours | 两个小时后 | ２小时后", ["01-02 12:20"]),
        ("in a week | 7d | 一周后", ["01-09 10:20"]),
        (
            "15:30 | at 3:30pm | 3:30 PM | 下午3点半 | 下午三点三十分 | 今天15：30 | today 15:30:00",
            ["01-02 15:30"],
        ),
        ("9:00 | 9am | tomorrow at 9am | 明天9点 | 明早九点 | 明天上午9点整 | thu 9:00", ["01-03 09:00"]),
        ("tonight 8:00 | 8:00 p.m. | 8 P.M | 今晚8点 | 晚上八点", ["01-02 20:00"]),
        ("12pm | 中午12点", ["01-02 12:00"]),
        ("12am | 凌晨12点", ["01-03 00:00"]),
        ("2030-01-31 18:00 | 2030/1/31 6pm | 2030年1月31日18点 | 1月31号下午6点", ["01-31 18:00"]),
        ("2030-01-31T18:00 | 2030-01-31T10:00:00Z | 2030-01-31 11:00 europe/berlin", ["01-31 18:00"]),
        ("Monday 9:00 | on mon at 9am | 周一9点 | 星期一 9:00", ["01-07 09:00"]),
        (
            "every day 9:00 | daily at 9am | 每天9点 | 每天早上九点 | 0 9 * * * | `0 9 * * *`",
            ["01-03 09:00", "01-04 09:00"],
        ),
        ("every day 1:00 UTC | 0 1 * * * UTC", ["01-03 09:00", "01-04 09:00"]),
        (
            "every monday 9:00 | mondays 9am | 每周一9点 | 每周一九点 | 0 9 * * mon",
            ["01-07 09:00", "01-14 09:00"],
        ),
        ("every mon, fri 9:00 | 每周一、五 9点 | 每周一五9:00", ["01-04 09:00", "01-07 09:00"]),
        ("every sunday 10:00 | 每周日十点 | 每周天10点", ["01-06 10:00", "01-13 10:00"]),
        (
            "weekdays 9:30 | every weekday at 9:30 | 工作日9点半 | 每周一到周五 9:30",
            ["01-03 09:30", "01-04 09:30"],
        ),
        ("monthly on the 1st at 9:00 | 每月1号9点", ["02-01 09:00", "03-01 09:00"]),
        ("every 45m | 每45分钟 | 每隔45分钟", ["01-02 11:05", "01-02 11:50"]),
        ("hourly | 每小时", ["01-02 11:00", "01-02 12:00"]),
    ],
)
def test_times_as_people_write_them(ways, runs):
    for when in ways.split(" | "):
        timing, rest = split_timing(f"{when} @coder 3 things", NOW, SHANGHAI)
        assert (when, first_runs(timing), rest) == (when, runs, "@coder 3 things")


@pytest.mark.parametrize(
    "text",
    [
        *("3天后下午3点提醒我开会", "每2天早上9点 写日报", "every 2 weeks on monday 9:00 report"),
        *("3pm next monday call", "18:00 明天 开会", "9点 每天 写日报", "daily 9:00 and 18:00"),
        *(
            "每天9点和18点",
            "every day at 9:00 on weekdays",
            "daily 9:00, 18:00 report",
            "daily 9:00 UTC on mon x",
        ),
    ],
)
def test_the_rest_of_a_time_is_never_taken_for_text(text):
    with pytest.raises(Invalid, match="belongs to the time"):
        split_timing(text, NOW, SHANGHAI)


def test_a_text_may_still_speak_of_time():
    texts = ("daily 9:00: daily report", "每天9点 今天的新闻", "9:00 today's news", "daily 9:00 p.m. report")
    assert [split_timing(text, NOW, SHANGHAI)[1] for text in texts] == [
        "daily report",
        "今天的新闻",
        "today's news",
        "report",
    ]


def test_chinese_needs_no_space_after_the_time():
    assert split_timing("明天9点提醒我开会", NOW, SHANGHAI)[1] == "提醒我开会"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("soon hello", "not clear"),
        ("9 hello", "not clear"),
        ("01/02/2030 9:00 hello", "not clear"),
        ("every 2 days at 9:00 hello", "not clear"),
        ("in 1h 30m hello", "not clear"),
        ("9:00 tomorrow hello", "not clear"),
        ("9:00 every day hello", "not clear"),
        ("9:00 PST hello", "no time zone"),
        ("9点一刻开会", "not clear"),
        ("0 0 9 * * * hello", "not clear"),
        ("today 9:00 hello", "has passed"),
        ("3030-01-31 9:00 hello", "over 100 years"),
        ("25:00 hello", "no such time"),
        ("2030-02-30 9:00 hello", "no such time"),
        ("0 9 31 2 * hello", "no such time"),
        ("every 10s hello", "once a minute"),
        ("9:00 Asia/Beijing hello", "no time zone"),
        ("9:00 UTC+8 hello", "no time zone"),
    ],
)
def test_a_time_that_could_be_misread_is_refused(text, why):
    with pytest.raises(Invalid, match=why):
        split_timing(text, NOW, SHANGHAI)


def test_a_daily_run_happens_once_on_the_days_that_summer_time_begins_and_ends():
    def runs(month, day):
        eve = datetime(2030, month, day, 12, tzinfo=BERLIN).timestamp()
        return first_runs(read_timing("daily 2:30", eve, BERLIN), BERLIN)

    assert runs(3, 30) == ["03-31 03:00", "04-01 02:30"]
    assert runs(10, 26) == ["10-27 02:30", "10-28 02:30"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(st.sampled_from([*"0159*/-: 点分半十两月日每周", "9999", "every ", "in ", "pm", "d", "T"])).map(
        "".join
    )
)
def test_any_text_is_a_time_in_the_future_or_is_refused(text):
    try:
        timing, _ = split_timing(text, NOW, SHANGHAI)
    except Invalid:
        return
    assert timing.first_at > NOW
