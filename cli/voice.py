"""`agw voice`."""

import typer

app = typer.Typer()
