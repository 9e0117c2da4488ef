"""Telegram numbers messages within one chat and bot, and AGW needs ids that stand alone."""


def message_key(bot_id: str, chat_id: int, number: int) -> str:
    return f"{bot_id}:{chat_id}:{number}"


def chat_and_number(key: str) -> tuple[int, int]:
    _, chat_id, number = key.rsplit(":", 2)
    return int(chat_id), int(number)
