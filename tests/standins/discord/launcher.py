"""Usage: launcher.py PORT [ARGS]. Point discord.py at loopback, then run kibitz as it is."""

import runpy
import sys
from pathlib import Path

# Worker processes import the main module again.
if __name__ == "__main__":
    runpy.run_path(str(Path(__file__).parents[1] / "guard" / "sitecustomize.py"))

    from discord.gateway import DiscordWebSocket
    from discord.http import Route
    from yarl import URL

    from bot.cli import main

    port, sys.argv = sys.argv[1], ["kibitz", *(sys.argv[2:] or ["run"])]
    Route.BASE = f"http://127.0.0.1:{port}/api/v10"
    if not (
        Route("GET", "/").url.startswith(Route.BASE)
        and hasattr(DiscordWebSocket, "DEFAULT_GATEWAY")
    ):
        sys.exit("discord.py has moved its endpoints; not starting the bot")
    DiscordWebSocket.DEFAULT_GATEWAY = URL(f"ws://127.0.0.1:{port}/gateway")
    main()
