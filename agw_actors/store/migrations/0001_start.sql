-- Times are seconds since 1970, UTC. Every table's key is its `id`.
-- There are no foreign keys or indexes: the ledger is the only writer and hands out the ids, rising ids
-- make range scans cheap, and an index on a table that grows for ever costs memory and checkpoint time.

CREATE TABLE agents (
    id TEXT NOT NULL,
    settings JSON NOT NULL,  -- Secrets are masked here.
    secrets_entry TEXT,
    created_at DOUBLE NOT NULL
);

CREATE TABLE channels (
    id TEXT NOT NULL,
    settings JSON NOT NULL,
    secrets_entry TEXT,
    created_at DOUBLE NOT NULL
);

CREATE TABLE pairing_codes (
    id TEXT NOT NULL,  -- The channel.
    code TEXT NOT NULL,
    expires_at DOUBLE NOT NULL
);

CREATE TABLE leases (
    id TEXT NOT NULL,
    epoch BIGINT NOT NULL
);

CREATE TABLE names (
    id TEXT NOT NULL,  -- The channel, and a person's or a chat's id on it.
    name TEXT NOT NULL,
    fresh_until DOUBLE NOT NULL
);

CREATE TABLE api_calls (
    id TEXT NOT NULL,  -- The channel.
    month TEXT NOT NULL,
    calls BIGINT NOT NULL,
    spell TEXT NOT NULL,
    calls_in_spell BIGINT NOT NULL
);

CREATE TABLE rooms (
    id TEXT NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    language TEXT NOT NULL,
    created_at DOUBLE NOT NULL,
    chat JSON,
    quiet BOOLEAN NOT NULL,
    deleted_at DOUBLE
);

INSERT INTO rooms VALUES ('default', 'default', 'default', 'en', epoch(now()), NULL, false, NULL);

CREATE TABLE messages (
    id BIGINT NOT NULL,
    room_id TEXT NOT NULL,
    role TEXT NOT NULL,
    sender TEXT NOT NULL,
    content TEXT NOT NULL,
    created_at DOUBLE NOT NULL,
    size INTEGER NOT NULL,
    files JSON NOT NULL,
    sender_id TEXT,
    request_id BIGINT,
    turn_id BIGINT,
    answers_id BIGINT,
    heard BOOLEAN NOT NULL,
    ignored TEXT,
    changes JSON
);

-- Recent inbound ids, by which a redelivery is recognised.
CREATE TABLE receipts (
    id TEXT NOT NULL,
    message_id BIGINT,
    received_at DOUBLE NOT NULL
);

-- Chats' messages that are acknowledged, and wait for files, quotes or names before they are routed.
CREATE TABLE preparing (
    id TEXT NOT NULL,
    room_id TEXT NOT NULL,
    task_id TEXT,
    chat JSON NOT NULL,
    inbound JSON NOT NULL,
    needs JSON NOT NULL,
    received_at DOUBLE NOT NULL,
    seconds DOUBLE NOT NULL,
    problems JSON NOT NULL
);

-- Messages whose text was not kept, such as a stranger's, and why.
CREATE TABLE refusals (
    id TEXT NOT NULL,
    chat JSON NOT NULL,
    sender_id TEXT NOT NULL,
    reason TEXT NOT NULL,
    received_at DOUBLE NOT NULL
);

CREATE TABLE turns (
    id BIGINT NOT NULL,
    room_id TEXT NOT NULL,
    agent TEXT NOT NULL,
    request_id BIGINT NOT NULL,
    cause_id BIGINT NOT NULL,
    asker JSON NOT NULL,
    created_at DOUBLE NOT NULL,
    delegators JSON NOT NULL,
    purpose TEXT NOT NULL,
    card INTEGER,
    takes_up BIGINT,
    was_parked BOOLEAN NOT NULL,
    news JSON NOT NULL,
    state TEXT NOT NULL,
    attempt INTEGER NOT NULL,
    attempt_key TEXT,
    interruptions INTEGER NOT NULL,
    failures INTEGER NOT NULL,
    not_before DOUBLE,
    session_id TEXT,
    briefing_digest TEXT,
    blocked_since DOUBLE,
    started_at DOUBLE,
    first_token_at DOUBLE,
    ended_at DOUBLE,
    error TEXT,
    input_tokens BIGINT,
    output_tokens BIGINT,
    cost DOUBLE
);

CREATE TABLE bindings (
    id TEXT NOT NULL,
    room_id TEXT NOT NULL,
    agent TEXT NOT NULL,
    session_id TEXT,
    since_id BIGINT NOT NULL,
    seen_id BIGINT NOT NULL,
    briefing_digest TEXT,
    silent_turns INTEGER NOT NULL,
    news JSON NOT NULL
);

CREATE TABLE outbox (
    id BIGINT NOT NULL,
    post JSON NOT NULL,
    created_at DOUBLE NOT NULL,
    files JSON NOT NULL,
    room_id TEXT,
    message_id BIGINT,
    turn_id BIGINT,
    agent TEXT,
    closes_draft BOOLEAN NOT NULL,
    amends TEXT,
    note TEXT,
    pieces_sent INTEGER NOT NULL
);

CREATE TABLE drafts (
    id TEXT NOT NULL,
    turn_id BIGINT NOT NULL,
    post JSON NOT NULL,
    streams BOOLEAN NOT NULL,
    begun_at DOUBLE,
    handle TEXT,
    shown_as TEXT
);

CREATE TABLE sent (
    id TEXT NOT NULL,
    room_id TEXT NOT NULL,
    agent TEXT,
    message_id BIGINT,
    post_key TEXT,
    sent_at DOUBLE NOT NULL
);

CREATE TABLE tasks (
    id TEXT NOT NULL,  -- Its room's.
    creator JSON NOT NULL,
    asker JSON NOT NULL,
    status TEXT NOT NULL,
    goal JSON NOT NULL,
    request_id BIGINT NOT NULL,
    open_requests JSON NOT NULL,
    first_card INTEGER NOT NULL,
    round INTEGER NOT NULL,
    review TEXT NOT NULL,
    plan_error TEXT,
    summary_id BIGINT
);

CREATE TABLE followers (
    id TEXT NOT NULL,
    who JSON NOT NULL,
    task_id TEXT NOT NULL,
    active BOOLEAN NOT NULL
);

CREATE TABLE cards (
    id BIGINT NOT NULL,
    room_id TEXT NOT NULL,
    number INTEGER NOT NULL,
    agent TEXT NOT NULL,
    brief TEXT NOT NULL,
    asker JSON NOT NULL,
    cause_id BIGINT NOT NULL,
    created_at DOUBLE NOT NULL,
    depends_on JSON NOT NULL,
    replaces INTEGER,
    own_revisions INTEGER NOT NULL,
    state TEXT NOT NULL,
    turn_id BIGINT,
    parked BOOLEAN NOT NULL,
    result TEXT,
    files JSON NOT NULL
);

-- How a request came out, where its turns cannot tell.
CREATE TABLE endings (
    id BIGINT NOT NULL,
    state TEXT NOT NULL,
    answer_id BIGINT
);

-- The one message in each chat that shows a task's board.
CREATE TABLE live_posts (
    id TEXT NOT NULL,
    room_id TEXT NOT NULL,
    post JSON NOT NULL,
    shown_as TEXT,
    is_current BOOLEAN NOT NULL,
    is_thrifty BOOLEAN NOT NULL
);

-- What backends have asked people: questions, and requests for permission.
CREATE TABLE questions (
    id BIGINT NOT NULL,
    room_id TEXT NOT NULL,
    agent TEXT NOT NULL,
    ask JSON NOT NULL,
    asker JSON NOT NULL,
    request_id BIGINT NOT NULL,
    turn_id BIGINT NOT NULL,
    purpose TEXT NOT NULL,
    card INTEGER,
    delegators JSON NOT NULL,
    created_at DOUBLE NOT NULL,
    review JSON,
    notice_id BIGINT,
    expires_at DOUBLE,
    state TEXT NOT NULL,
    granted BOOLEAN,
    answer TEXT,
    answered_by TEXT,
    leave_used BOOLEAN NOT NULL,
    posts JSON NOT NULL
);

-- Approvals that hold for the rest of a task.
CREATE TABLE leaves (
    id BIGINT NOT NULL,
    room_id TEXT NOT NULL,
    agent TEXT NOT NULL,
    person_id TEXT NOT NULL,
    request_id BIGINT,
    scope TEXT NOT NULL,
    granted_by TEXT NOT NULL,
    expires_at DOUBLE NOT NULL
);

-- As last seen, so that an agent's members keep their place while it is down.
CREATE TABLE coverages (
    id TEXT NOT NULL,  -- The agent.
    coverage JSON NOT NULL
);

CREATE TABLE change_sets (
    id BIGINT NOT NULL,
    attempt_key TEXT NOT NULL,
    turn_id BIGINT NOT NULL,
    room_id TEXT NOT NULL,
    request_id BIGINT NOT NULL,
    agent TEXT NOT NULL,
    asker JSON NOT NULL,
    workspace TEXT NOT NULL,
    snapshot_before TEXT NOT NULL,
    began_at DOUBLE NOT NULL,
    may_write BOOLEAN NOT NULL,
    state TEXT NOT NULL,
    snapshot_after TEXT NOT NULL,
    ended_at DOUBLE,
    total INTEGER NOT NULL,
    overlapped BOOLEAN NOT NULL,
    undone_in BIGINT,
    undone_by JSON
);

CREATE TABLE changed_files (
    id BIGINT NOT NULL,
    change_set BIGINT NOT NULL,
    turn_id BIGINT NOT NULL,
    change JSON NOT NULL,
    diff TEXT
);

-- Undos and redos that an agent's actor has yet to finish.
CREATE TABLE restores (
    id TEXT NOT NULL,
    agent TEXT NOT NULL,
    workspace TEXT NOT NULL,
    direction TEXT NOT NULL,
    spans JSON NOT NULL,
    room_id TEXT NOT NULL,
    request_id BIGINT NOT NULL,
    asker JSON NOT NULL
);

-- Every review, approval, undo and redo. Rows are only ever added.
CREATE TABLE audit (
    id BIGINT NOT NULL,
    created_at DOUBLE NOT NULL,
    room_id TEXT NOT NULL,
    agent TEXT NOT NULL,
    turn_id BIGINT NOT NULL,
    kind TEXT NOT NULL,
    outcome TEXT NOT NULL,
    who TEXT NOT NULL,
    who_id TEXT,
    what TEXT NOT NULL,
    why TEXT NOT NULL,
    risk TEXT,
    rule TEXT,
    question_id BIGINT
);
