"""What agents are told about a board: a card's prompt, and the master's."""

from collections.abc import Sequence

from agw_actors.domain.board import Board, Card, replaced_numbers
from agw_actors.domain.tasks import Task

_HEADLINE = 100
_OUTDATED = (
    "A card that is out of date was built on work that has been replaced since. "
    "Have it redone, or say why its result still holds."
)


def headline(brief: str) -> str:
    line = " ".join(brief[: 4 * _HEADLINE].split())
    return line if len(line) <= _HEADLINE else f"{line[: _HEADLINE - 1]}…"


def sources_of(board: Board, card: Card) -> list[Card]:
    """The cards whose results its prompt holds."""
    numbers = [*card.depends_on, *([card.replaces] if card.replaces else [])]
    return [board[number - 1] for number in numbers if board[number - 1].result is not None]


def card_prompt(task: Task, board: Board, card: Card, characters: int) -> str:
    parts = _goal(task)
    parts += _results(sources_of(board, card), characters)
    if card.replaces:
        parts.append(f"Your card replaces #{card.replaces}, which was:\n{board[card.replaces - 1].brief}")
    return "\n\n".join([f"[AGW] Card #{card.number} is yours.", *parts, f"Your card:\n{card.brief}"])


def under_review(task: Task, board: Board) -> list[Card]:
    replaced = replaced_numbers(board)
    return [
        card
        for card in board[task.first_card - 1 :]
        if card.result is not None and card.number not in replaced
    ]


def review_prompt(task: Task, board: Board, characters: int) -> str:
    if task.plan_error:
        opening = f"[AGW] Your last plan opened no card: {task.plan_error}"
        closing = "Write the whole plan again, corrected."
    else:
        opening = "[AGW] Nothing more can run on the board. Review the results."
        closing = (
            "If work must be redone or added, start a line with the member's name after @, and add "
            "(replaces #N) to redo or reassign a card. Otherwise write the final summary for the person who "
            "asked, with no @ before any name."
        )
    if any(card.outdated for card in board):
        closing += f" {_OUTDATED}"
    goal = _goal(task)
    results = _results(under_review(task, board), characters)
    return "\n\n".join([opening, *goal, board_state(task, board), *results, closing])


def board_state(task: Task, board: Board) -> str:
    replaced = replaced_numbers(board)
    lines = [
        f"#{card.number} {card.agent}, {_state_of(card)}: {headline(card.brief)}"
        for card in board
        if card.number not in replaced
    ]
    title = "[The board is paused]" if task.status == "paused" else "[The board]"
    if task.worktrees:
        lines.append(f"The work is on the git branch {task.branch}.")
    if task.plan:
        lines.append("Your last plan waits for a person's yes. A new plan takes the place of all of it.")
    return "\n".join([title, *lines, f"The next card that you open is #{len(board) + 1}."])


def _goal(task: Task) -> list[str]:
    return ["\n".join(["The task's goal:", *(wish.text for wish in task.goal)])] if task.goal else []


def _state_of(card: Card) -> str:
    if card.state == "pending" and card.depends_on:
        return f"waiting for {', '.join(f'#{number}' for number in card.depends_on)}"
    if card.outdated:
        return f"{card.state}, but out of date"
    return "cancelled by a person" if card.state == "cancelled" else card.state


def _results(cards: Sequence[Card], characters: int) -> list[str]:
    """Short results are whole. The long ones share what is left."""
    share = characters
    lengths = sorted(len(card.result or "") for card in cards)
    for index, length in enumerate(lengths):
        share = characters // (len(lengths) - index)
        if length > share:
            break
        characters -= length
    return [_result(card, share) for card in cards]


def _result(card: Card, characters: int) -> str:
    text = card.result or "(no text)"
    if len(text) > characters:
        text = f"{text[:characters]}\n[{len(text) - characters:,} more characters are left out]"
    return (
        f"[{'Failure' if card.state == 'failed' else 'Result'} of #{card.number}, from {card.agent}]\n{text}"
    )
