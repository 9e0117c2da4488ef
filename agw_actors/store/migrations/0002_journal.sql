-- Commits that the other tables do not show yet, each as the statements that will put it there.
CREATE TABLE journal (
    number INTEGER NOT NULL,
    statements BLOB NOT NULL -- MessagePack: a list of [sql, parameters].
);
