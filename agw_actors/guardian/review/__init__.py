"""Review: how risky an action is, why, and what would be safer. docs/guardian-review.md has the rules."""

from agw_actors.guardian.review.contract import Review, as_review
from agw_actors.guardian.review.reviewer import Reviewer
from agw_actors.guardian.review.verdict import Finding, Language, Risk, Rule, Text, Verdict

__all__ = ["Finding", "Language", "Review", "Reviewer", "Risk", "Rule", "Text", "Verdict", "as_review"]
