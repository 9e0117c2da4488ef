"""The scopes and events that AGW needs of an app, and what each is for."""

from typing import Final

MESSAGE: Final = "im.message.receive_v1"
RECALL: Final = "im.message.recalled_v1"
JOINED: Final = "im.chat.member.bot.added_v1"
REMOVED: Final = "im.chat.member.bot.deleted_v1"
PEOPLE_LEFT: Final = "im.chat.member.user.deleted_v1"
INVITATION_WITHDRAWN: Final = "im.chat.member.user.withdrawn_v1"
DISSOLVED: Final = "im.chat.disbanded_v1"
CHANGED: Final = "im.chat.updated_v1"
CLICK: Final = "card.action.trigger"

EVENTS = {
    MESSAGE: "receiving messages",
    RECALL: "cancelling a recalled message",
    JOINED: "greeting a new group",
    REMOVED: "closing a group that removes the bot",
    PEOPLE_LEFT: "ending the logins and schedules of those who leave a group",
    INVITATION_WITHDRAWN: "the same for those who were added by mistake",
    DISSOLVED: "closing a dissolved group",
    CHANGED: "following a group's name",
}

GROUP_MESSAGES = "im:message.group_msg"
OWN_SET_UP = "application:application:self_manage"

SCOPES = {
    "im:message.p2p_msg:readonly": "direct messages",
    "im:message.group_at_msg:readonly": "group messages that mention the bot",
    GROUP_MESSAGES: "group messages that do not mention the bot, such as `@coder ...`",
    "im:message:send_as_bot": "answers",
    "im:message:readonly": "people's files, quotes, forwards, recalls and names",
    "im:resource": "agents' images and files",
    "cardkit:card:write": "answers that stream",
    "im:chat:read": "groups' names",
    "im:chat.members:bot_access": "noticing that the bot joins or leaves a group",
    "im:chat.members:read": "noticing that somebody leaves a group",
    OWN_SET_UP: "checking the events and the published version",
}

_INCLUDED_IN = {
    "im:message.p2p_msg:readonly": {"im:message.p2p_msg"},
    "im:message.group_at_msg:readonly": {"im:message.group_at_msg", GROUP_MESSAGES},
    "im:message:send_as_bot": {"im:message"},
    "im:message:readonly": {"im:message"},
    "im:chat:read": {"im:chat", "im:chat:readonly"},
    "im:chat.members:bot_access": {"im:chat", "im:chat:readonly"},
    "im:chat.members:read": {"im:chat", "im:chat:readonly"},
}


def is_covered(scope: str, by: set[str]) -> bool:
    return not by.isdisjoint({scope, *_INCLUDED_IN.get(scope, ())})
