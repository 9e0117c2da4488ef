import asyncio
from contextlib import aclosing

import pytest
from aiohttp import web

from agw_actors.backends.http import Server, StatusError, decode, read_body
from agw_actors.backends.protocol import BackendError, ConnectionLost, Unreachable
from agw_actors.backends.sse import read_events
from tests.ports import free_port


async def post(url, *, authorization="", read=read_body, **options):
    server = Server(url, authorization=authorization)
    try:
        async with server.request("POST", "/", {}, **options) as response:
            return await read(response)
    finally:
        await server.close()


async def read_every_event(response):
    async with aclosing(read_events(response)) as reads:
        return [event async for read in reads for event in read]


def answering(text="", **options):
    async def handler(_):
        return web.Response(text=text, **options)

    return handler


@pytest.fixture
def use_proxy(monkeypatch):
    def use_proxy(url):
        monkeypatch.setenv("http_proxy", url)
        monkeypatch.setenv("no_proxy", "")

    return use_proxy


async def test_a_server_that_hangs_up_may_have_got_the_request(serve):
    async def hang_up(request):
        request.transport.close()
        return web.Response()

    with pytest.raises(ConnectionLost, match="was lost"):
        await post(await serve(hang_up))


async def test_a_silent_server_may_have_got_the_request(serve):
    with pytest.raises(ConnectionLost, match="stopped answering"):
        await post(await serve(lambda _: asyncio.Event().wait()), patience=0.05)


async def test_a_server_of_another_protocol_is_named_as_such(serve):
    async def greet(request):
        request.transport.write(b"SSH-2.0-Test\r\n\r\n")
        await asyncio.Event().wait()

    with pytest.raises(BackendError, match="did not answer in HTTP"):
        await post(await serve(greet))


async def test_an_error_status_comes_with_the_start_of_its_body(serve):
    with pytest.raises(StatusError, match=r"HTTP 503: out of\b.*…$") as raised:
        await post(await serve(answering("out\nof " + "memory " * 9_000, status=503)))
    assert len(str(raised.value)) < 400


async def test_a_redirect_is_reported_and_not_followed(serve):
    with pytest.raises(StatusError, match="HTTP 308: /v2"):
        await post(await serve(answering(status=308, headers={"Location": "/v2"})))


async def test_a_wrong_key_is_named_but_not_quoted(serve):
    with pytest.raises(StatusError, match="refused the key") as raised:
        await post(await serve(answering("bad key sk-secret", status=401)), authorization="Bearer sk-secret")
    assert "sk-secret" not in str(raised.value)


async def test_a_key_that_fits_no_header_is_a_clear_error(serve):
    with pytest.raises(BackendError, match="cannot make a request") as raised:
        await post(await serve(answering()), authorization="Bearer sk-secret\n密钥")
    assert "sk-secret" not in str(raised.value)


@pytest.mark.parametrize("url", ["", "localhost:1", "ftp://127.0.0.1:1", "http://127.0.0.1:port"])
async def test_a_bad_address_is_a_clear_error(url):
    with pytest.raises(BackendError, match=r"not an http|cannot make a request"):
        await post(url)


@pytest.mark.parametrize(
    ("read", "ending"), [(read_body, b""), (read_every_event, b""), (read_every_event, b"\n")]
)
async def test_an_endless_body_line_or_event_is_cut_short(serve, read, ending):
    async def endless(request):
        response = web.StreamResponse()
        await response.prepare(request)
        while True:
            await response.write(b"data: " + b"x" * 2**16 + ending)

    with pytest.raises(BackendError, match="larger than 32 MB"):
        await post(await serve(endless), read=read)


async def test_the_proxy_serves_other_hosts(serve, use_proxy):
    use_proxy(await serve(answering("from the proxy")))
    assert await post("http://model.invalid") == b"from the proxy"


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
async def test_the_proxy_never_serves_loopback(serve, use_proxy, host):
    use_proxy(await serve(answering("from the proxy")))
    url = await serve(answering("direct"))
    assert await post(url.replace("127.0.0.1", host)) == b"direct"


async def test_a_proxy_that_is_down_is_named(use_proxy):
    use_proxy(f"http://127.0.0.1:{free_port()}")
    with pytest.raises(Unreachable, match="the proxy"):
        await post("http://model.invalid")


def test_half_an_emoji_is_replaced_and_its_neighbours_are_kept():
    assert decode(rb'"\ud83d\udc4b \ud83d \\ud83d \udc4b"', str) == "👋 \ufffd \\ud83d \ufffd"
