"""Guardian reviews what a coding agent is about to do, saves what it would change, and restores it."""
