-- Commits that the other tables do not show yet, each as the statements that will put it there.
CREATE TABLE journal (
    statements BLOB NOT NULL
);
