"""Bash: reading it, and following what it would do."""
