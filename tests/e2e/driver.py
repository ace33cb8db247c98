"""The real bot process between its stand-ins, and ways to read what it posts."""

import sqlite3
from contextlib import asynccontextmanager, closing

from tests.standins.discord.process import FakeDiscord
from tests.standins.discord.rules import EPHEMERAL, LOADING, walk
from tests.standins.sites import Sites

TOKEN = "not.a.real-token"
MANAGE_SERVER = 1 << 5


class Driver(FakeDiscord):
    async def answer(self, reply):
        """The message that answers an interaction, once the bot has stopped "thinking"."""
        reply = await reply

        def settled():
            if reply.followups:
                return reply.followups[-1]
            if reply.callback == 6:
                token = reply.request["token"]
                return (
                    any(e.method == "PATCH" and token in e.path for e in self.events)
                    and reply.message
                )
            waiting = reply.message["flags"] & LOADING or reply.message["content"] == "…"
            return not waiting and reply.message

        return await self.until(settled)

    async def run(self, who, command, /, **options):
        return await self.answer(self.slash(who, command, **options))

    async def press(self, who, message, name, *values):
        return await self.answer(self.click(who, message, name, *values))

    async def fill(self, who, shown, text):
        return await self.answer(self.submit(who, await shown, {"text": text}))

    async def ask(self, who, message, question):
        """The bot's answer to a reply to that message."""
        return await self.answered(await self.reply(who, message, question))

    async def answered(self, said):
        return (await self.until(lambda: self.replies_to(said)))[0]

    def replies_to(self, said):
        return [
            each
            for each in self.after(said)
            if str(each.get("message_reference", {}).get("message_id")) == said["id"]
        ]

    async def finished(self, message):
        await self.until(lambda: "Key moments" in labels(message))
        return message

    async def review(self, who, game, **options):
        return await self.finished(await self.run(who, "review", game=game, **options))

    async def posted(self, since, containing=""):
        """The bot's first message after the given one that has this text."""
        found = await self.until(lambda: [m for m in self.after(since) if containing in text_of(m)])
        return found[0]

    def after(self, message):
        own = (m for m in self.messages.values() if m["author"] == self.me["user"])
        return [m for m in own if int(m["id"]) > int(message["id"]) and self.is_in_view(m)]

    def query(self, sql):
        with closing(sqlite3.connect(self.cwd / "kibitz.db")) as database:
            return database.execute(sql).fetchall()

    def file_of(self, message):
        return self.blobs[message["attachments"][0]["id"]]


@asynccontextmanager
async def running_bot(folder, privileged=True, **env):
    async with stand_ins(folder, privileged, **env) as driver:
        await driver.restart()
        yield driver


@asynccontextmanager
async def stand_ins(folder, privileged=True, **env):
    """Discord and the sites, with no bot started yet."""
    async with Sites() as sites:
        defaults = {
            "DISCORD_TOKEN": TOKEN,
            "KIBITZ_DATABASE__URL": f"sqlite:///{folder}/kibitz.db",
            "KIBITZ_REVIEW__EFFORT": "quick",
            "KIBITZ_ENGINE__NODES_PERCENT": "40",
            "KIBITZ_ENGINE__PROCESSES": "2",
        }
        async with Driver(sites.env | defaults | env, privileged, folder) as driver:
            driver.sites = sites
            yield driver


def check_conduct(driver):
    assert not driver.violations
    assert "Traceback" not in driver.logged, driver.logged
    assert TOKEN not in driver.logged
    files = [file for message in driver.messages.values() for file in message["attachments"]]
    described = [
        a for e in driver.events if e.files for a in e.body.get("data", e.body)["attachments"]
    ]
    assert all(a.get("description") for a in described), files


def text_of(message):
    parts = [message["content"]]
    for embed in message["embeds"]:
        parts += [embed.get("title"), embed.get("description")]
        parts += [f"{field['name']}: {field['value']}" for field in embed.get("fields", ())]
        parts.append(embed.get("footer", {}).get("text"))
    return "\n".join(filter(None, parts))


def labels(message):
    components = walk(message["components"])
    return [
        c.get("label") or c["placeholder"]
        for c in components
        if "custom_id" in c and not c.get("disabled")
    ]


def options(message):
    return {
        o["label"]: o["value"] for c in walk(message["components"]) for o in c.get("options", ())
    }


def is_private(message):
    return bool(message["flags"] & EPHEMERAL)


def mention(member):
    return f"<@{member['user']['id']}>"
