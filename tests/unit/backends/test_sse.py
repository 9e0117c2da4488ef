from hypothesis import given
from hypothesis import strategies as st

from agw_actors.backends.sse import EventSplitter

STREAM = ": hello\n\ndata: 你好\n\nevent: ping\r\ndata:a\r\ndata:  b\r\n\r\nid: 1\ndata: c:d\n\n".encode()


@given(st.lists(st.integers(0, len(STREAM))).map(sorted))
def test_events_are_the_same_wherever_the_network_splits_them(cuts):
    splitter = EventSplitter()
    chunks = (STREAM[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True))
    events = [event for chunk in chunks for event in splitter.feed(chunk)]
    assert events == [(b"", "你好".encode()), (b"ping", b"a\n b"), (b"", b"c:d")]
