import pytest

from tests.desk import GROUP, OWNER, Desk


@pytest.fixture
def new_desk(tmp_path):
    """A team of three, of which `lead` is the master, and a Feishu group that is open to its members."""
    desks = []

    def make(**options):
        desks.append(desk := Desk(tmp_path, **options))
        desk.add_agent("lead", is_master=True)
        desk.add_agent("coder", description="Writes code.")
        desk.add_agent("writer")
        desk.add_channel(owners=[OWNER.id], allowed_chats=[GROUP.chat_id])
        return desk

    yield make
    for desk in desks:
        desk.writer.close()


@pytest.fixture
def desk(new_desk):
    return new_desk()
