"""Inspection: what the agents on this machine are set up to run and reach. It starts nothing."""

from agw_actors.guardian.inspection.findings import Finding, score, summary, triage
from agw_actors.guardian.inspection.inspector import Inspector

__all__ = ["Finding", "Inspector", "score", "summary", "triage"]
