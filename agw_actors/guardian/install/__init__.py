"""Adding Guardian's MCP server or hook to a host's configuration, and keeping the rest as it is."""

from agw_actors.guardian.install.targets import Host, install_hook, install_server

__all__ = ["Host", "install_hook", "install_server"]
