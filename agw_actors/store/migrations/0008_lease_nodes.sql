-- Where a lease's holder runs. A successor on another node cannot know that it is dead.
ALTER TABLE leases ADD COLUMN node TEXT;
