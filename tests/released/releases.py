"""The folders in fixtures/, and today's bot in the servers that a release left behind."""

import gzip
import json
from contextlib import asynccontextmanager
from itertools import chain
from pathlib import Path

from tests.e2e.driver import is_private, stand_ins, text_of
from tests.released import doors
from tests.released.expected import BRISK
from tests.standins.discord.world import Reply, Upload


class Release:
    def __init__(self, folder):
        self.folder, self.name = folder, folder.name
        self.surface = json.loads((folder / "surface.json").read_bytes())
        self.scenes = list(self.world()["servers"])

    def __str__(self):
        return self.name

    def world(self):
        return json.loads((self.folder / "world.json").read_bytes())

    def upload(self, name):
        return Upload(name, (self.folder / name).read_bytes())

    def unpack(self, name, folder):
        (folder / name).write_bytes(gzip.decompress((self.folder / f"{name}.gz").read_bytes()))
        return folder / name

    async def restore(self, folder, url):
        backup = self.unpack("backup.db", folder)
        await doors.kibitz("restore", backup, env={"KIBITZ_DATABASE__URL": url})

    @asynccontextmanager
    async def running(self, folder, url, days_later=0):
        """Today's bot on that database, started a minute after the release was killed."""
        world = self.world()
        now = world["stopped_at"] + 60 + days_later * 86_400
        env = BRISK | doors.clock_at(now) | {"KIBITZ_DATABASE__URL": url}
        async with stand_ins(folder, **env) as d:
            d.release, d.world, d.started_at = self, world, now
            _rebuild(d, world)
            await d.restart()
            yield d


RELEASES = [Release(path) for path in sorted((Path(__file__).parent / "fixtures").iterdir())]


def _rebuild(d, world):
    for place in world["servers"].values():
        ids = (place["server"], place["channel"], place["bot_role"])
        d._id = chain(ids, iter(d._id, None)).__next__
        d.new_server()
        del d._id
        if "role" in place:
            d.servers[d.guild_id]["roles"].append(d.add_role("Strong", id=place["role"]))
    d.me["roles"] = [place["bot_role"] for place in world["servers"].values()]
    for members in world["members"].values():
        d.members |= {member["user"]["id"]: member for member in members.values()}
    for message in world["messages"].values():
        files = [d._store(Upload(name, b"")) for name in message.pop("files")]
        d.messages[message["id"]] = d._blank(d.me) | message | {"attachments": files}
    for token, asked in world["tokens"].items():
        d._replies[token] = Reply(asked["request"], d.now(), asked["callback"])
    for reply in world["replies"].values():
        if isinstance(reply, dict) and "archives" in reply:
            reply["archives"] = [d.sites.url + path for path in reply["archives"]]
    d.sites.replies |= world["replies"]
    d.sites.histories |= world["histories"]


class Scene:
    """A scene's members and messages, by the names that scenes.py gave them.

    Whatever is done from now on happens in its server.
    """

    def __init__(self, d, name):
        self._d, self.place = d, d.world["servers"][name]
        d.guild_id, d.channel_id = self.place["server"], self.place["channel"]
        vars(self).update(d.world["members"][name])
        for key, message in _of_scene(d.world["messages"], name).items():
            setattr(self, key, d.messages.get(message["id"]))
        self.shown = list(_of_scene(d.world["shown"], name).values())

    def public(self, containing):
        """The messages in its channel that have this text."""
        here = (m for m in self._d.messages.values() if m["channel_id"] == self.place["channel"])
        return [m for m in here if containing in text_of(m) and not is_private(m)]

    async def posted(self, containing):
        return (await self._d.until(lambda: self.public(containing)))[-1]


def _of_scene(entries, name):
    prefix = f"{name}."
    return {k.removeprefix(prefix): v for k, v in entries.items() if k.startswith(prefix)}
