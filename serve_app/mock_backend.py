"""What `agw mock` serves: the simplest backend there can be."""

from fastapi import FastAPI
from pydantic import BaseModel

mock_backend = FastAPI(title="AGW mock backend", docs_url=None, redoc_url=None)


class Ask(BaseModel):
    message: str
    session_id: str = ""
    agent: str = "mock"


class Answer(BaseModel):
    response: str


@mock_backend.post("/v1/chat")
async def chat(ask: Ask) -> Answer:
    last_line = ask.message.strip().rpartition("\n")[2]
    # Repeating a mention would give that agent a turn, and two mocks would talk until the limit.
    return Answer(response=f"{ask.agent} heard: {last_line.replace('@', '').replace('＠', '')}")
