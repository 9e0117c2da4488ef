-- What a channel must still know after a restart: its cursor, and its platform's handles for replying.
CREATE TABLE bookmarks (
    id TEXT NOT NULL,  -- The channel, and the adapter's name for the value.
    value TEXT NOT NULL
);
