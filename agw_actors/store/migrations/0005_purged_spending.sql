-- What a room's turns had used before retention erased them. A task's budget goes on counting it.
CREATE TABLE purged_spending (
    room_id TEXT NOT NULL,
    tokens BIGINT,
    cost DOUBLE
);
