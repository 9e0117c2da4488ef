"""`agw status`."""

from datetime import timedelta

import typer

from cli.api import running_api
from cli.options import DEFAULT_HOME, HomeOption, JsonOption, examples
from cli.output import print_json, print_table
from cli.team_tables import print_agents, print_channels

app = typer.Typer()


@app.command(epilog=examples("agw status", "agw status --json"))
def status(as_json: JsonOption = False, home: HomeOption = DEFAULT_HOME) -> None:
    """Show the gateway, its nodes, agents and channels. Fails if it is not running."""
    api = running_api(home)
    report = api("GET", "status")
    if as_json:
        print_json({"url": api.url, **report})
        return
    uptime = timedelta(seconds=int(report["uptime_seconds"]))
    print(f"AGW {report['version']} is running at {api.url}, for {uptime}.")
    if report["dashboard_url"]:
        print(f"Ray's dashboard is at {report['dashboard_url']}.")
    if len(report["nodes"]) > 1:
        print()
        rows = [(n["name"], n["address"], n["state"], ", ".join(n["actors"])) for n in report["nodes"]]
        print_table([("NODE", "ADDRESS", "STATE", "ACTORS"), *rows])
    print()
    print_agents(report["agents"], running=True)
    print()
    print_channels(report["channels"], running=True)
