"""The entry point."""

import sys

AGW = (sys.executable, "-P", "-m", "cli.main")  # This very installation, whatever is on PATH.


def main() -> None:
    if sys.argv[1:] == ["guardian", "hook"]:  # It runs before each tool call, and cannot wait for Typer.
        from agw_actors.guardian.hook import main as run
    else:
        from cli.app import run
    run()


if __name__ == "__main__":
    main()
