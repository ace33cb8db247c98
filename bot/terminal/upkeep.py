"""`kibitz backup`, `kibitz restore` and `kibitz worker`."""

from pathlib import Path

from bot.config import Settings
from bot.errors import KibitzError
from bot.monitoring import monitored
from bot.services import open_services
from bot.storage.backup import back_up, default_backup_path, restore
from bot.storage.database import Database


async def take_backup(settings: Settings, file: Path | None) -> None:
    async with Database(settings.database.url) as database:
        print(await back_up(database, file or default_backup_path(database)))


async def restore_backup(settings: Settings, file: Path) -> None:
    async with Database(settings.database.url) as database:
        await restore(file, database)
        print(f"Restored {file} into {database.url}")


async def run_worker(settings: Settings) -> None:
    if settings.database.is_sqlite:
        raise KibitzError("A worker needs the bot's PostgreSQL database. Set KIBITZ_DATABASE__URL.")
    async with open_services(settings) as services, monitored(services, {}):
        from bot.engine.workers.worker import serve

        await serve(services.database, services.engines)
