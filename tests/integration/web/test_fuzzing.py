"""Generated requests and frames get no 5xx and no hang. `FUZZ_EXAMPLES=200` looks harder."""

import json
import os

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error

from serve_app.app import describe_api

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "6"))
SEEDED = {"derandomize": True, "database": None, "deadline": None, "suppress_health_check": list(HealthCheck)}
SECONDS = 30
NOBODY = "http://127.0.0.1:1"

# The console's stream never ends, and the metrics, which take no input, need Ray.
schema = schemathesis.openapi.from_dict(describe_api().openapi()).exclude(path_regex="/(events|metrics)$")
OPERATIONS = [found.ok() for found in schema.get_all_operations()]


@pytest.fixture(scope="module")
def real(site):
    """Names of things that exist, so that a request gets past its look-ups."""
    task = site.new_room()
    site.ask("hello", task)
    site.api("POST", f"/api/tasks/{task}/cards", agent="lead", brief="work")
    site.api("POST", "/api/schedules", content="hello", when="0 9 * * *", task_id=task)
    return {"task_id": task, "name": "lead", "agent": "lead"} | dict.fromkeys(
        ("number", "request_id", "message_id", "turn_id", "schedule_id"), 1
    )


def keep_at_home(case):
    """Nothing that is made may start a program or call another host."""
    if isinstance(case.body, dict):
        if case.path in ("/api/agents", "/api/channels"):
            case.body["enabled"] = False
        elif case.path == "/api/channels/scan":
            case.body["domain"] = NOBODY
        elif case.path == "/api/agents/{name}":
            case.body = {name: value for name, value in case.body.items() if name not in ("endpoint", "type")}
    if case.query and "wait" in case.query:
        case.query["wait"] = 0


# Schemathesis's own `parametrize` would give all these tests one id.
@pytest.mark.parametrize("operation", OPERATIONS, ids=lambda operation: operation.label)
@settings(max_examples=EXAMPLES, phases=[Phase.generate], **SEEDED)
@given(data=st.data())
def test_no_request_gets_a_server_error(operation, site, real, data):
    case = data.draw(st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode]))
    keep_at_home(case)
    how = {"base_url": site.url, "headers": dict(site.http.headers), "timeout": SECONDS}
    case.call_and_validate(checks=[not_a_server_error], **how)
    if case.method != "DELETE":
        for part in (case.path_parameters, case.query, case.body):
            if isinstance(part, dict):
                part.update({name: real[name] for name in part.keys() & real.keys()})
        case.call_and_validate(checks=[not_a_server_error], **how)


ODD_TEXT = st.text(st.characters(exclude_categories=()), max_size=20)  # With halves of surrogate pairs.
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | ODD_TEXT
    | st.sampled_from(["default", "/help"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["id", "name"]), inner),
    max_leaves=4,
)
FIELDS = st.sampled_from(["task_id", "after", "content", "files", "client_id", "request_id", "answer"])
TYPES = st.sampled_from(["subscribe", "unsubscribe", "watch", "chat", "question_answer"]) | ODD_TEXT
FRAMES = st.one_of(
    st.builds(
        lambda kind, fields: json.dumps({"type": kind, **fields}), TYPES, st.dictionaries(FIELDS, VALUES)
    ),
    VALUES.map(json.dumps),
    st.text(max_size=30),
    st.binary(max_size=30),
    st.just("[" * 100_000),
)


@settings(max_examples=10 * EXAMPLES, **SEEDED)
@given(frames=st.lists(FRAMES, min_size=1, max_size=8))
def test_a_socket_outlives_any_frames(site, frames):
    with site.socket() as socket:
        for frame in frames:
            socket.connection.send(frame)
        socket.send("ping")
        assert socket.until("pong")
