"""Channels and threads: what the bot may do in each, and how moderators change that."""

from datetime import UTC, datetime

from tests.standins.discord.rules import need
from tests.standins.discord.world import APP, BOT_PERMISSIONS, World

VIEW_CHANNEL, SEND_MESSAGES, EMBED_LINKS, ATTACH_FILES = 1 << 10, 1 << 11, 1 << 14, 1 << 15
READ_HISTORY, CREATE_THREADS, SEND_IN_THREADS = 1 << 16, 1 << 35, 1 << 38


class Channels(World):
    def deny(self, permissions, announced=True):
        """Take permissions from the bot in this channel, or in this thread's parent."""
        channel = self.channels[self.channel.get("parent_id", self.channel_id)]
        overwrite = {"id": APP, "type": 1, "allow": "0", "deny": str(permissions)}
        channel["permission_overwrites"] = [overwrite]
        if announced:
            self._emit("CHANNEL_UPDATE", channel)
        else:
            self.unannounced.add(channel["id"])

    def hide_channel(self):
        """From everybody but the bot and administrators."""
        self.channel["permission_overwrites"] = [
            {"id": self.guild_id, "type": 0, "allow": "0", "deny": str(VIEW_CHANNEL)},
            {"id": APP, "type": 1, "allow": str(VIEW_CHANNEL), "deny": "0"},
        ]
        self._emit("CHANNEL_UPDATE", self.channel)

    def new_thread(self):
        """Open a thread in this channel, where everything happens from now on."""
        self.channel_id = self._open_thread(self.channel, self._id())["id"]

    def _thread_from(self, channel_id, message_id, body):
        channel = self.channels[channel_id]
        need(channel["type"] == 0, "Cannot execute action on this channel type", 400, 50024)
        need(self._held(channel) & CREATE_THREADS, "Missing Permissions", 403, 50013)
        need(message_id in self.messages, "Unknown Message", 404, 10008)
        need(message_id not in self.channels, "A thread has already been created", 400, 160004)
        need(1 <= len(body["name"]) <= 100, "thread name")
        return self._open_thread(channel | {"name": body["name"]}, message_id)

    def _open_thread(self, channel, key):
        metadata = {
            "archived": False,
            "locked": False,
            "auto_archive_duration": 1440,
            "archive_timestamp": datetime.now(UTC).isoformat(),
        }
        thread = channel | {
            "id": key,
            "type": 11,
            "parent_id": channel["id"],
            "owner_id": "1",
            "message_count": 0,
            "member_count": 1,
            "thread_metadata": metadata,
        }
        self.channels[key] = thread
        self.servers[channel["guild_id"]]["threads"].append(thread)
        self._emit("THREAD_CREATE", thread)
        return thread

    def _held(self, channel):
        overwrites = self.channels[channel.get("parent_id", channel["id"])]["permission_overwrites"]
        return BOT_PERMISSIONS & ~sum(int(each["deny"]) for each in overwrites if each["id"] == APP)

    def archive(self, locked=False):
        self._set_thread(self.channel, archived=True, locked=locked)

    def _set_thread(self, thread, **state):
        thread["thread_metadata"] |= state
        self._emit("THREAD_UPDATE", thread)

    def _unarchive(self, channel_id):
        thread = self.channels[channel_id]
        need(not thread["thread_metadata"]["locked"], "Thread is locked", 403, 160005)
        self._set_thread(thread, archived=False)
        return thread

    def _allowed(self, method, channel_id, body, files):
        """Refuse a send or an edit as Discord would, or return the body that it would keep."""
        if (channel := self.channels.get(channel_id)) is None:  # a DM
            refusal = "Cannot send messages to this user"
            need(channel_id not in self.closed_dms, refusal, 403, 50007)
            return body
        held = self._held(channel)
        need(held & VIEW_CHANNEL, "Missing Access", 403, 50001)
        thread = channel.get("thread_metadata")
        if method == "POST":
            wanted = SEND_IN_THREADS if thread else SEND_MESSAGES
            need(held & wanted, "Missing Permissions", 403, 50013)
            is_reply = body.get("message_reference")
            need(held & READ_HISTORY or not is_reply, "Cannot reply", 400, 160002)
            if thread and thread["archived"]:
                self._unarchive(channel_id)
        if method == "PATCH":
            need(not (thread and thread["archived"]), "Thread is archived", 400, 50083)
        need(held & ATTACH_FILES or not files, "Missing Permissions", 403, 50013)
        return body if held & EMBED_LINKS else body | {"embeds": []}
