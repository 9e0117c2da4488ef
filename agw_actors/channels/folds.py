"""What a post shows folded: the end of its reasoning, and its latest steps."""

from collections.abc import Callable
from typing import NamedTuple

from agw_actors.domain import texts
from agw_actors.domain.messages import Post

_STEPS_SHOWN = 10
_STEP_MARKS = {"running": "⏳", "completed": "✓", "failed": "✗"}


class Fold(NamedTuple):
    title: str
    content: str


def fold_of(post: Post, limit: int, size: Callable[[str], int]) -> Fold | None:
    lines = [f"{_STEP_MARKS[s.state]} {s.name} {s.summary}".rstrip() for s in post.steps[-_STEPS_SHOWN:]]
    if not (content := "\n\n".join(filter(None, (post.reasoning.strip(), "\n".join(lines))))):
        return None
    while size(content) > limit:
        content = f"…{content[len(content) // 8 :]}"
    titles = [texts.REASONING(post.language)] * bool(post.reasoning.strip())
    titles += [texts.STEPS(post.language, count=len(post.steps))] * bool(post.steps)
    return Fold(" · ".join(titles), content)
