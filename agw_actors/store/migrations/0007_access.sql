-- Scripts' tokens. Only their digests are stored.
CREATE TABLE tokens (
    id TEXT NOT NULL,
    name TEXT NOT NULL,
    digest TEXT NOT NULL,
    rooms JSON NOT NULL,  -- Empty for all rooms.
    is_admin BOOLEAN NOT NULL,
    created_at DOUBLE NOT NULL
);

-- Members' logins to the page.
CREATE TABLE logins (
    id TEXT NOT NULL,  -- The digest of the link's code.
    asker JSON NOT NULL,
    digest TEXT,  -- That of the browser's secret, once the link is used.
    expires_at DOUBLE NOT NULL
);
