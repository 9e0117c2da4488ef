"""The `agw` command."""
