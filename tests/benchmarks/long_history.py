"""A year of made-up talk, written straight into a stopped home's ledger."""

import time

from agw_actors.settings.home import Home
from agw_actors.store.database import Database

_AGENTS, _PEOPLE = 8, 40
_YEAR = 365 * 86_400

# Every second message is a request, and the next one answers it. A text has about 250 bytes.
_SCRIPT = """
CREATE TEMP MACRO room(n) AS 'task-' || lpad((hash(n, 'room') % {rooms})::TEXT, 16, '0');
CREATE TEMP MACRO agent(n) AS 'agent' || hash(n, 'agent') % {agents};
CREATE TEMP MACRO person(n) AS 'person' || hash(n, 'person') % {people};
CREATE TEMP MACRO moment(n) AS {now} - {year} * (1 - n / {turns}) - 100;
CREATE TEMP MACRO asker(name) AS json_object('person', json_object('id', name, 'name', name));
CREATE TEMP MACRO phrase(n, place) AS [
    'Please check the release notes', '请帮我看一下这个季度的销售报表', 'the build failed again on main',
    '明天下午三点开会讨论预算', 'Deploy it to staging first', '测试已经全部通过，可以发布了',
    'what does this stack trace mean', '客户反馈登录页面打不开'
][1 + (hash(n, place) % 8)::INT];

INSERT INTO rooms (id, name, kind, language, created_at, quiet)
SELECT 'task-' || lpad(n::TEXT, 16, '0'), 'Project ' || n, 'task', 'en', moment(0), false
FROM range({rooms}) numbers(n);

INSERT INTO tasks
    (id, creator, asker, status, goal, request_id, open_requests, first_card, round, review)
SELECT id, asker('admin'), asker('admin'), 'idle', '[]', 0, '[]', 1, 0, 'none' FROM rooms WHERE kind = 'task';

INSERT INTO messages (id, room_id, role, sender, content, created_at, size, files, request_id, turn_id, heard)
SELECT id, room(n), if(asks, 'user', 'agent'), if(asks, person(n), agent(n)), content,
    moment(n) + if(asks, 0, 9), length(content), '[]', 2 * n - 1, if(asks, NULL, n), true
FROM (
    SELECT id, (id + 1) // 2 AS n, id % 2 = 1 AS asks, concat_ws(
        ' ', phrase(id, 1), phrase(id, 2), phrase(id, 3), md5(id::TEXT),
        phrase(id, 4), phrase(id, 5), phrase(id, 6)
    ) AS content
    FROM range(1, 2 * {turns} + 1) numbers(id)
);

INSERT INTO turns (
    id, room_id, agent, request_id, cause_id, asker, created_at, delegators, purpose, was_parked, news,
    state, attempt, interruptions, failures, started_at, first_token_at, ended_at,
    input_tokens, output_tokens, cost
)
SELECT n, room(n), agent(n), 2 * n - 1, 2 * n - 1, asker(person(n)), moment(n), '[]', 'talk', false, '[]',
    if(n % 50 = 0, 'failed', 'completed'), 1, 0, 0, moment(n) + hash(n, 1) % 900 / 1000,
    moment(n) + 1 + hash(n, 2) % 900 / 1000, moment(n) + 2 + hash(n, 3) % 7000 / 1000,
    hash(n, 4) % 9000, hash(n, 5) % 900, if(n % 10 = 0, NULL, hash(n, 6) % 900 / 1e5)
FROM range(1, {turns} + 1) numbers(n);
"""


def room_id(number: int) -> str:
    return f"task-{number:016}"


def write_history(home: Home, messages: int, rooms: int = 200) -> None:
    home.create()
    sizes = {"rooms": rooms, "agents": _AGENTS, "people": _PEOPLE, "turns": messages // 2}
    with Database.open(home.ledger).connection as connection:
        connection.execute(_SCRIPT.format(now=time.time(), year=_YEAR, **sizes))
