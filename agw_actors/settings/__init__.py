"""The home folder, its configuration and its secrets file."""
