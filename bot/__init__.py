"""Kibitz: everything but the Discord commands. docs/architecture.md says which parts are public."""

from importlib.metadata import version

__version__ = version("kibitz")
