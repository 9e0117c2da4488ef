"""A task, and who follows it."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from agw_actors.domain.access import Asker, is_same_chat
from agw_actors.domain.board import NewCard
from agw_actors.domain.messages import Attachment, Chat, Person, Post
from agw_actors.domain.rooms import room_id_of
from agw_actors.domain.worktrees import Worktree

RequestEnd = Literal["completed", "failed", "cancelled", "paused"]
TaskStatus = Literal["idle", "running", "paused", "done"]

_LONGEST_WISH = 8_000
_MOST_WISHES = 6


class Wish(Struct, frozen=True):
    asker: Asker
    text: str
    files: tuple[Attachment, ...] = ()


class Plan(Struct, frozen=True):
    """Cards that the master wants to open, while they wait for a person's yes."""

    id: int  # The master's message.
    asker: Asker  # Whose rights they will have.
    first_number: int  # They refer to each other by the numbers from here on.
    cards: tuple[NewCard, ...]
    posts: tuple[Post, ...] = ()  # Those whose buttons can still be pressed.

    def cards_from(self, first_number: int) -> list[NewCard]:
        """People may have added cards meanwhile, which took its numbers."""

        def moved(number: int) -> int:
            return number if number < self.first_number else number - self.first_number + first_number

        return [replace(card, depends_on=tuple(map(moved, card.depends_on))) for card in self.cards]


class Task(Struct, frozen=True, kw_only=True):
    """A job is one run of its board: from the goal to the summary, or to a pause."""

    id: str  # Its room's.
    creator: Asker
    asker: Asker  # Whose request drives the job, and whose rights its reviews have.
    status: TaskStatus = "idle"
    goal: tuple[Wish, ...] = ()
    request_id: int = 0
    open_requests: tuple[int, ...] = ()  # Those that end when the job does.
    first_card: int = 1  # The job's first.
    round: int = 0
    review: Literal["none", "due", "under_way"] = "none"
    plan_error: str | None = None  # What the master must be told about its last plan.
    summary_id: int | None = None
    confirm: bool = False  # Each plan is held for a person's yes.
    plan: Plan | None = None  # The one that is held.
    branch: str | None = None  # Named when an agent first needs it, and kept if the task is renamed.
    worktrees: tuple[Worktree, ...] = ()  # One for each repository.


class TaskView(Struct, frozen=True):
    id: str
    name: str
    status: TaskStatus
    confirm: bool = False
    plan_id: int | None = None
    branch: str | None = None


class Follower(Struct, frozen=True):
    """A person's current task in a chat, or everybody's in a topic."""

    id: str
    who: Asker
    task_id: str
    active: bool = True  # After `/pausetask` it only remembers the task, for `/resumetask`.

    @staticmethod
    def id_of(chat: Chat, person: Person) -> str:
        return room_id_of(chat) if chat.topic_id else f"{room_id_of(chat)}/{person.id}"


class Ending(Struct, frozen=True):
    """How a request came out, where its turns cannot tell: on a board, a failure may be made good."""

    id: int
    state: RequestEnd
    answer_id: int | None


def goal_with(goal: tuple[Wish, ...], wish: Wish) -> tuple[Wish, ...]:
    """A goal is all that people have asked of the master. When that gets long, its middle goes."""
    wishes = (*goal, replace(wish, text=wish.text[:_LONGEST_WISH]))
    return (wishes[0], *wishes[1:][1 - _MOST_WISHES :])


def is_of_chat(task: Task, chat: Chat | None) -> bool:
    """Whether it was made there, or in one of its topics. None is the web."""
    return is_same_chat(task.creator.home, chat)
