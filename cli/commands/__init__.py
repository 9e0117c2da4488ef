"""One module for each command of `agw`, named after it. Each has a Typer called `app`."""
