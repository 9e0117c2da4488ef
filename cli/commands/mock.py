"""`agw mock`."""

from typing import Annotated

import typer

from cli.options import examples

app = typer.Typer()


@app.command(
    epilog=examples("agw mock --port 9901", "agw agent add echo --type mock --endpoint http://127.0.0.1:9901")
)
def mock(
    port: Annotated[int, typer.Option(min=1, max=65_535, help="The port to listen on.")] = 9901,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
) -> None:
    """Serve a backend of type `mock`, which repeats what it is told."""
    import uvicorn

    from agw_actors.settings.address import listen_on, url_of
    from agw_actors.settings.config import Api
    from serve_app.mock_backend import mock_backend

    address = Api(host=host, port=port)
    listening = listen_on(address)
    print(f"A mock backend is at {url_of(address)}. Ctrl+C stops it.", flush=True)
    uvicorn.Server(uvicorn.Config(mock_backend, log_level="warning")).run([listening])
