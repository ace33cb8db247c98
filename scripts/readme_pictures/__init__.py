"""The README's pictures, drawn from what the real bot says to a stand-in for Discord."""

# First, since it keeps this process and the bot on loopback, and away from the developer's data.
import tests.conftest  # noqa: F401
