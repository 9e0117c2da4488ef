ALTER TABLE messages ADD COLUMN routed TEXT;
ALTER TABLE turns ADD COLUMN held_by TEXT;

-- Caps that an owner has lifted above the configured ones.
CREATE TABLE raises (
    id TEXT NOT NULL,  -- The budget's.
    cap DOUBLE NOT NULL,
    expires_at DOUBLE
);

CREATE TABLE schedules (
    id BIGINT NOT NULL,
    room_id TEXT NOT NULL,
    creator JSON NOT NULL,
    text TEXT NOT NULL,
    timing JSON NOT NULL,
    created_at DOUBLE NOT NULL,
    state TEXT NOT NULL,
    next_at DOUBLE,
    last_request_id BIGINT
);

CREATE TABLE schedule_runs (
    id BIGINT NOT NULL,
    schedule_id BIGINT NOT NULL,
    room_id TEXT NOT NULL,
    due_at DOUBLE NOT NULL,
    ran_at DOUBLE NOT NULL,
    request_id BIGINT,
    skipped TEXT
);

-- Messages that a chat will never get, and why.
CREATE TABLE undelivered (
    id TEXT NOT NULL,  -- The post's key.
    room_id TEXT NOT NULL,
    message_id BIGINT NOT NULL,
    channel TEXT NOT NULL,
    cause TEXT NOT NULL,
    failed_at DOUBLE NOT NULL
);

-- The highest id that a table had before it was purged, so that no id is used twice.
CREATE TABLE purged_ids (
    id TEXT NOT NULL,  -- The table.
    last_id BIGINT NOT NULL
);
