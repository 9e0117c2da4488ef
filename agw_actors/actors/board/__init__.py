"""The board: starts cards and reviews when something has happened, and retries when they are due."""
