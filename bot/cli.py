"""The `kibitz` command. A refusal is one line on stderr and exit status 2."""

import asyncio
import logging
import sys
from pathlib import Path
from typing import Annotated

import typer

from bot.analysis import Effort
from bot.config import Settings, load_settings
from bot.errors import KibitzError
from bot.runtime.logs import start_logging
from bot.scoring.labels import Scheme
from bot.terminal.refusals import REFUSED, complain

# Each command imports what it needs, so that none waits for discord.py or SQLAlchemy in vain.
_app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

_Config = Annotated[
    Path | None, typer.Option(help="A TOML file. Default: KIBITZ_CONFIG, then ./config.toml.")
]
_GameNumber = Annotated[int | None, typer.Option(min=1, help="Which game of several, from 1.")]
_Answers = Annotated[
    list[str] | None, typer.Option(metavar="KEY=VALUE", help="Answer a question that was asked.")
]
_Encoding = Annotated[
    str | None, typer.Option(help="How the file was saved, such as windows-1250. Default: a guess.")
]
_NO_TOKEN = (
    "Create an application at https://discord.com/developers/applications, copy its token from "
    "Bot > Reset Token, and run: DISCORD_TOKEN=... scripts/start"
)


def _settings(config: Path | None, log_level: int = logging.ERROR) -> Settings:
    settings = load_settings(config)
    start_logging(settings.secrets, log_level)
    return settings


@_app.callback(invoke_without_command=True)
def _default(context: typer.Context) -> None:
    """Kibitz, a Discord bot for chess clubs. With no command: run, or without a token, a demo."""
    if context.invoked_subcommand is not None:
        return
    if load_settings().token:
        _run()
        return
    _review(str(Path(__file__).with_name("opera-game.pgn")))
    print(f"\nThat was a sample. The bot itself needs a Discord token. {_NO_TOKEN}")


@_app.command("run")
def _run(config: _Config = None) -> None:
    """Run the Discord bot."""
    settings = _settings(config, logging.INFO)
    if not settings.token:
        raise KibitzError(f"DISCORD_TOKEN is not set. {_NO_TOKEN}")
    from bot.app import run

    asyncio.run(run(settings))


@_app.command("review")
def _review(
    source: Annotated[str, typer.Argument(help="A link, a PGN file, a Lichess export, or -.")],
    game: _GameNumber = None,
    every: Annotated[bool, typer.Option("--all", help="Review every game.")] = False,
    scheme: Annotated[Scheme | None, typer.Option(help="How moves are labelled.")] = None,
    effort: Annotated[Effort | None, typer.Option(help="How hard the engine looks.")] = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Ignore Lichess's analysis and earlier reviews.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="One line of JSON a game.")] = False,
    what_if: Annotated[
        str | None, typer.Option(metavar="MOVES", help='Ask about other moves, such as "7...Bb6".')
    ] = None,
    answer: _Answers = None,
    encoding: _Encoding = None,
    config: _Config = None,
) -> None:
    """Review a game."""
    from bot.terminal.review import Options, review_source

    if game and every:
        raise KibitzError("Give --game or --all, not both.")
    settings = _settings(config)
    options = Options(every, scheme, effort, fresh, as_json, encoding, what_if)
    if not asyncio.run(review_source(settings, source, _answers(answer, game), options)):
        raise typer.Exit(REFUSED)


@_app.command("pgn")
def _pgn(
    file: Annotated[str, typer.Argument(help="A file, or - for standard input.")],
    game: _GameNumber = None,
    answer: _Answers = None,
    encoding: _Encoding = None,
) -> None:
    """Print the clean PGN of what is read from a file."""
    from bot.terminal.sources import print_pgn

    if not print_pgn(file, _answers(answer, game), encoding):
        raise typer.Exit(REFUSED)


@_app.command("doctor")
def _doctor(
    online: Annotated[
        bool, typer.Option("--online", help="Also try Discord, Lichess and Chess.com.")
    ] = False,
    config: _Config = None,
) -> None:
    """Check the config, the engine, the database and the token."""
    from bot.terminal.doctor import examine

    if failed := asyncio.run(examine(config, online=online)):
        raise KibitzError(f"Not ready. These checks failed: {', '.join(failed)}.")


@_app.command("worker")
def _worker(config: _Config = None) -> None:
    """Analyse games for a bot on another machine."""
    from bot.terminal.upkeep import run_worker

    asyncio.run(run_worker(_settings(config, logging.INFO)))


@_app.command("backup")
def _backup(
    file: Annotated[
        Path | None, typer.Argument(help="Default: a dated file by the database.")
    ] = None,
    config: _Config = None,
) -> None:
    """Copy the database to a file, and print its path. The bot may be running."""
    from bot.terminal.upkeep import take_backup

    asyncio.run(take_backup(_settings(config), file))


@_app.command("restore")
def _restore(
    file: Annotated[Path, typer.Argument(help="A backup, or a SQLite database to move.")],
    config: _Config = None,
) -> None:
    """Fill an empty database, SQLite or PostgreSQL, from a file."""
    from bot.terminal.upkeep import restore_backup

    asyncio.run(restore_backup(_settings(config), file))


def _answers(given: list[str] | None, game: int | None) -> dict[str, str]:
    if malformed := [answer for answer in given or () if "=" not in answer]:
        raise KibitzError(f"--answer takes KEY=VALUE, not {malformed[0]}.")
    answers = dict(answer.split("=", 1) for answer in given or ())
    return answers | ({"game": str(game)} if game else {})


def main() -> None:
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")
    try:
        _app(prog_name="kibitz")
    except KibitzError as error:
        complain(error)
        sys.exit(REFUSED)
