"""Correcting work in flight: the turn is stopped, and goes on in its session with its card."""

from agw_actors.domain import texts
from agw_actors.domain.tasks import Wish
from agw_actors.domain.team import Agent
from agw_actors.domain.turns import Turn
from agw_actors.usecases import mailboxes
from agw_actors.usecases.cards import running_card
from agw_actors.usecases.question_answers import answer_question, why_not_answer
from agw_actors.usecases.questions import waiting_questions
from agw_actors.usecases.requests import Request
from agw_actors.usecases.talk import add_to_goal
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import notify


def steer(tx: Transaction, request: Request, agent: Agent, correction: Wish) -> None:
    """`request` is the correction. Should the turn have just ended, it is not lost."""
    turn = _turn_to_correct(tx, request, agent.name)
    if agent.is_master:
        add_to_goal(tx, request, correction)
    if turn:
        _correct(tx, request, turn)
    elif not _answers_parked(tx, request, agent.name, correction.text):
        notify(tx, request, texts.NOTHING_TO_STEER, agent=agent.name)
        mailboxes.give_turn(tx, request, agent, request.id)
    elif correction.files:  # An answer carries only text.
        mailboxes.give_turn(tx, request, agent, request.id)


def _turn_to_correct(tx: Transaction, request: Request, agent: str) -> Turn | None:
    """The one that is under way here, if that is theirs to stop, or else the sender's last that waits."""
    asker = request.asker
    here = [turn for turn in tx.store.turns.open_in(request.room.id) if turn.agent == agent]
    here = [turn for turn in here if not turn.is_cancelled]
    begun = next((turn for turn in here if turn.state != "queued" or running_card(tx, turn)), None)
    if begun and tx.may_act_for(asker, begun.asker) and tx.serves(agent, asker):
        return begun
    for turn in reversed(here):
        # A card's turn that waits does not know yet which card it will run.
        if turn.state == "queued" and turn.purpose != "card" and turn.asker.is_same_person(asker):
            return turn
    if begun:
        raise texts.NOT_YOURS_TO_STEER.refusal()
    return None


def _correct(tx: Transaction, request: Request, turn: Turn) -> None:
    is_under_way = turn.state != "queued"
    if turn.state == "running":
        mailboxes.cancel_turns(tx, [turn])
    tx.store.turns.change(turn, corrections=(*turn.corrections, request.id), goes_on=is_under_way)
    notify(tx, request, texts.STEERED if is_under_way else texts.STEERED_AHEAD, agent=turn.agent)


def _answers_parked(tx: Transaction, request: Request, agent: str, text: str) -> bool:
    """Parked work is taken up again by an answer. A correction approves nothing."""
    for question in waiting_questions(tx, request.room.id):
        if question.agent == agent and not why_not_answer(tx, request.asker, question, granted=False):
            answer_question(tx, request, question, granted=question.ask.kind == "question", answer=text)
            notify(tx, request, texts.PASSED_ON, agent=agent)
            return True
    return False
