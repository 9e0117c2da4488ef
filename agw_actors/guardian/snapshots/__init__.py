"""Snapshots of a whole workspace, the changes between two of them, and reverting those changes."""

from agw_actors.guardian.snapshots.changes import Change, Changes, Outside
from agw_actors.guardian.snapshots.history import Reverted, Snapshots

__all__ = ["Change", "Changes", "Outside", "Reverted", "Snapshots"]
