"""Empty databases of the present schema. Copying one is far quicker than migrating it."""

from bot.storage.database import Database
from bot.storage.migrate import migrate

_made = {}


async def _migrated(url):
    database = Database(url)
    await migrate(database)
    await database.close()
    return url


async def ready_sqlite(file):
    """Returns its URL."""
    if "sqlite" not in _made:
        await _migrated(f"sqlite:///{file}")
        _made["sqlite"] = file.read_bytes()
    file.write_bytes(_made["sqlite"])
    return f"sqlite:///{file}"


async def ready_postgres(new_database):
    if new_database not in _made:
        _made[new_database] = (await _migrated(new_database())).rpartition("/")[2]
    return new_database(_made[new_database])
