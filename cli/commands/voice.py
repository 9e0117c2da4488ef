"""`agw voice`."""

from typing import Annotated

import typer

from agw_actors.domain.language import Language
from agw_actors.settings.home import Home
from agw_actors.settings.speech_models import MODELS, is_model
from cli.api import open_api
from cli.options import DEFAULT_HOME, HomeOption, examples

app = typer.Typer(name="voice", no_args_is_help=True, help="Set up speech.")


@app.command(epilog=examples("agw voice download", "agw voice download en"))
def download(
    language: Annotated[Language, typer.Argument(help="Chinese or English.")] = "zh",
    url: Annotated[str | None, typer.Option(help="A mirror's address for the same zip file.")] = None,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Fetch a model for dictation and voice notes, of about 40 MB, and use it."""
    from cli.model_download import install

    model, folder = MODELS[language], Home.at(home)
    if not is_model(model.folder(folder)):
        folder.create()
        install(model, url or model.url, model.folder(folder))
    print(f"The model is in {model.folder(folder)}.")
    with open_api(home) as api:
        api("POST", "voice", "settings", "asr", body={"language": language})
        health = api("GET", "voice", "health")
    if health["model"] != str(model.folder(folder)):
        print(f"It is not used while a flag or setting names another: {health['model']}.")
    elif not health["asr"]["ready"]:
        print(health["asr"]["detail"])
