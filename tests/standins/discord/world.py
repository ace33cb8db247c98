"""What the stand-in holds: servers, members, messages and files."""

import asyncio
import copy
import itertools
import mimetypes
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple

from tests.standins.discord.rules import (
    EPHEMERAL,
    Json,
)

APP = str(10**17 + 1)
ADMIN, MEMBER_PERMISSIONS = 8, 0x408005CC40
BOT_PERMISSIONS = MEMBER_PERMISSIONS | 1 << 28 | 1 << 35  # Manage Roles, Create Public Threads
MEMBERS, PRESENCES, MESSAGES, CONTENT = 1 << 1, 1 << 8, 1 << 9, 1 << 15


class Upload(NamedTuple):
    name: str
    data: bytes


class Event(NamedTuple):
    """One REST request from the bot; `at` is in seconds since the driver was created."""

    at: float
    method: str
    path: str
    body: Any
    files: list[Upload]
    status: int


@dataclass
class Reply:
    """Live record of one interaction. `message` is its original response, as last edited."""

    request: Json
    sent: float
    callback: int | None = None
    ack_seconds: float | None = None
    data: Json = field(
        default_factory=dict
    )  # the callback's data: a modal, autocomplete choices...
    message: Json = field(default_factory=dict)
    followups: list[Json] = field(default_factory=list)


def possible(ok: object, reason: str) -> None:
    if not ok:
        raise ValueError(reason)


class World:
    def __init__(self, privileged):
        self.privileged = privileged
        self.ack_deadline, self.token_lifetime = 3.0, 900.0  # shorten the second to test expiry
        self.events: list[Event] = []
        self.violations: list[str] = []
        self.log: list[str] = []  # the bot's stdout and stderr
        self.commands: dict[str, list[Json]] = {}  # "global" or a guild id -> synced tree
        self.messages: dict[str, Json] = {}
        self.blobs: dict[str, bytes] = {}  # attachment id -> bytes
        self.members: dict[str, Json] = {}
        self.roles: dict[str, Json] = {}
        self.intents = 0
        self._replies: dict[str, Reply] = {}
        self._outbox: asyncio.Queue[Json] | None = None
        self._counter, self._epoch = itertools.count(1), time.monotonic()
        self.faults = {}  # a pattern of "METHOD path" -> (status, code)
        self.unanswered = (
            None  # a like pattern, of requests that are carried out and never answered
        )
        self.pinned, self.servers, self.shards = [], {}, []
        self._nonces = {}
        self.channels: dict[str, Json] = {}
        self.unannounced = set()  # channels whose permissions changed with no gateway event
        self.closed_dms = set()  # user ids
        self.pings = []  # (user id, message), for each notification that Discord would send
        self.seen_by_all = []  # each public message of the bot's, even if it was deleted since
        self.application = {"integration_types_config": {"0": {}, "1": {}}}
        self.token = None  # if set, the only one that is accepted
        self.me = self._member(APP, "bot", BOT_PERMISSIONS, bot=True)
        self._oldest_in_view = 0  # of channels' ids
        self.new_server()

    def move_on(self):
        """A new server for a new test. What the bot still posts for earlier ones is out of view."""
        self._oldest_in_view = int(self.new_server())
        self.seen_by_all.clear()
        self.pings.clear()

    def is_in_view(self, message):
        return int(message["channel_id"]) >= self._oldest_in_view

    def new_server(self):
        """Add the bot to a new server, where everything happens from now on."""
        self.guild_id, self.channel_id, bot_role = self._id(), self._id(), self._id()
        everyone = self.add_role(
            "@everyone", 0, id=self.guild_id, permissions=str(MEMBER_PERMISSIONS)
        )
        own = self.add_role(
            "bot",
            10,
            id=bot_role,
            permissions=str(BOT_PERMISSIONS),
            managed=True,
            tags={"bot_id": APP},
        )
        self.me["roles"] = [bot_role]
        self.channels[self.channel_id] = {
            "id": self.channel_id,
            "guild_id": self.guild_id,
            "type": 0,
            "name": "general",
            "position": 0,
            "permissions": str(MEMBER_PERMISSIONS),
            "permission_overwrites": [],
        }
        self.servers[self.guild_id] = {
            "id": self.guild_id,
            "name": "Test",
            "owner_id": "1",
            "unavailable": False,
            "channels": [self.channel],
            "threads": [],
            "roles": [everyone, own],
            "member_count": 1,
            "members": [self.me],
        }
        self._emit("GUILD_CREATE", self.servers[self.guild_id])
        return self.guild_id

    def invite_again(self):
        """The event of a real join, which unlike that of a server coming back has no such key."""
        server = self.servers[self.guild_id] = self._left
        self._emit("GUILD_CREATE", {k: v for k, v in server.items() if k != "unavailable"})

    def leave_server(self):
        self._left = self.servers.pop(self.guild_id)
        self._emit("GUILD_DELETE", {"id": self.guild_id})

    def now(self) -> float:
        return time.monotonic() - self._epoch

    def add_role(self, name: str, position: int = 1, **extra: Any) -> Json:
        role = {"id": self._id(), "name": name, "position": position, "permissions": "0", **extra}
        self.roles[role["id"]] = role
        self._emit("GUILD_ROLE_CREATE", {"guild_id": self.guild_id, "role": role})
        return role

    def _id(self) -> str:
        return str((int(time.time() * 1000) - 1420070400000) << 22 | next(self._counter))

    def _member(self, key: str, name: str, permissions: int, bot: bool = False) -> Json:
        user = {"id": key, "username": name, "discriminator": "0", "avatar": None, "bot": bot}
        self.members[key] = {
            "user": user,
            "roles": [],
            "joined_at": datetime.now(UTC).isoformat(),
            "flags": 0,
            "permissions": str(2**53 - 1 if permissions & ADMIN else permissions),
        }
        return self.members[key]

    def _blank(self, who: Json) -> Json:
        return {
            "id": self._id(),
            "type": 0,
            "channel_id": self.channel_id,
            "guild_id": self.guild_id,
            "author": who["user"],
            "member": who,
            "content": "",
            "embeds": [],
            "attachments": [],
            "components": [],
            "mentions": [],
            "mention_roles": [],
            "flags": 0,
            "timestamp": datetime.now(UTC).isoformat(),
        }

    def _store(self, file: Upload) -> Json:
        self.blobs[key := self._id()] = file.data
        url = f"http://127.0.0.1:{self.port}/cdn/{key}/{file.name}"
        return {
            "id": key,
            "filename": file.name,
            "size": len(file.data),
            "url": url,
            "proxy_url": url,
            "content_type": mimetypes.guess_type(file.name)[0],
        }

    def _resolve(self, value: Any, resolved: Json) -> Any:
        if isinstance(value, Upload):
            value = self._store(value)
        if not isinstance(value, dict):
            return value
        key = value.get("user", value)["id"]
        parts = (
            {"users": value["user"], "members": value}
            if "user" in value
            else {
                "attachments"
                if "filename" in value
                else "channels"
                if "type" in value
                else "roles": value
            }
        )
        for kind, item in parts.items():
            resolved.setdefault(kind, {})[key] = item
        return key

    @property
    def channel(self) -> Json:
        return self.channels[self.channel_id]

    def _emit(self, name: str, data: Json, intent: int = 0) -> None:
        if self._outbox and self.intents & intent == intent:
            self._outbox.put_nowait(
                {"op": 0, "t": name, "s": next(self._counter), "d": copy.deepcopy(data)}
            )

    def _publish(self, m: Json) -> Json:
        self.messages[m["id"]] = m
        if m["guild_id"] is None:
            del m["guild_id"], m["member"]
        # A reply's ping does not count if it replies to an interaction's response.
        is_hidden = "webhook_id" in m.get("referenced_message", ()) and APP not in m["content"]
        is_pinged = self.me["user"] in m["mentions"] and not is_hidden
        readable = self.intents & CONTENT or m["author"] == self.me["user"] or is_pinged
        readable = readable or "guild_id" not in m
        if not m["flags"] & EPHEMERAL:
            if m["author"] == self.me["user"] and self.is_in_view(m):
                self.seen_by_all.append(m)
            self._emit(
                "MESSAGE_CREATE",
                m if readable else m | {"content": "", "attachments": []},
                MESSAGES,
            )
        return m
