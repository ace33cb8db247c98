"""What people do. ValueError means that a real client could not have done it."""

from collections.abc import Mapping
from typing import Any

from tests.standins.discord.rules import EPHEMERAL, MAX_FILE, Json, walk
from tests.standins.discord.world import (
    ADMIN,
    APP,
    BOT_PERMISSIONS,
    MEMBER_PERMISSIONS,
    MEMBERS,
    Reply,
    Upload,
    World,
    possible,
)


class People(World):
    async def join(self, name: str, permissions: int = 0) -> Json:
        member = self._member(self._id(), name, MEMBER_PERMISSIONS | permissions)
        self._emit("GUILD_MEMBER_ADD", {**member, "guild_id": self.guild_id}, MEMBERS)
        return member

    async def say(self, who: Json, content: str, *files: Upload, **extra: Any) -> Json:
        mentions = [m["user"] for key, m in self.members.items() if f"<@{key}>" in content]
        return self._publish(
            self._blank(who)
            | {
                "content": content,
                "mentions": mentions,
                "mention_roles": [key for key in self.roles if f"<@&{key}>" in content],
                "attachments": [self._store(f) for f in files],
            }
            | extra
        )

    async def reply(self, who: Json, message: Json, content: str, ping: bool = True) -> Json:
        possible(not message["flags"] & EPHEMERAL, "a private message takes no replies")
        pinged = [message["author"]] * ping
        pinged += [m["user"] for key, m in self.members.items() if f"<@{key}>" in content]
        reference = {"message_id": message["id"], "channel_id": message["channel_id"]}
        return await self.say(
            who,
            content,
            type=19,
            mentions=pinged,
            message_reference=reference,
            referenced_message=message,
        )

    async def slash(self, who: Json, path: str, /, **values: Any) -> Reply:
        """Option values: scalars, a choice's name or value, a member, a role, or an Upload."""
        return await self._interact(who, 2, self._invocation(who, path, values))

    async def autocomplete(
        self, who: Json, path: str, option: str, typed: str, /, **values: Any
    ) -> Reply:
        return await self._interact(
            who, 4, self._invocation(who, path, {**values, option: typed}, option)
        )

    async def context_menu(self, who: Json, name: str, target: Json) -> Reply:
        resolved: Json = {} if "user" in target else {"messages": {target["id"]: target}}
        key = self._resolve(target, resolved) if "user" in target else target["id"]
        head = self._find(who, name, 2 if "user" in target else 3)[1]
        return await self._interact(who, 2, {**head, "target_id": key, "resolved": resolved})

    async def click(self, who: Json, message: Json, name: str, *values: str) -> Reply:
        """Press a button, or pick `values` in a menu, by label, placeholder or custom_id."""
        found = [
            c
            for c in walk(message["components"])
            if "custom_id" in c
            and not c.get("disabled")
            and name in (c["custom_id"], c.get("label"), c.get("placeholder"))
        ]
        possible(found and message["id"] in self.messages, f"no enabled component {name!r}")
        possible(
            not message["flags"] & EPHEMERAL
            or message["interaction_metadata"]["user"] == who["user"],
            "hidden",
        )
        possible(
            set(values) <= {o["value"] for o in found[0].get("options", ())},
            f"not on offer: {values}",
        )
        possible(len(values) <= found[0].get("max_values", 1), "too many values")
        data = {
            "custom_id": found[0]["custom_id"],
            "component_type": found[0]["type"],
            "values": values,
        }
        return await self._interact(who, 3, data, message)

    async def submit(self, who: Json, shown: Reply, values: Mapping[str, Any]) -> Reply:
        """Submit a modal. Keys are labels or custom_ids; values are text, or lists."""
        possible(shown.callback == 9, "no modal was shown")
        rows, left, resolved = [], dict(values), Json()
        for row in (r for r in shown.data["components"] if r["type"] != 10):
            c = row.get("component") or row["components"][0]
            label = row.get("label") or c["label"]
            value = left.pop(
                label, left.pop(c["custom_id"], (c.get("value") or "") if c["type"] == 4 else [])
            )
            possible(value or not c.get("required", True), f"{label!r} is required")
            filled = {"type": c["type"], "custom_id": c["custom_id"], "value": value}
            if isinstance(value, list):
                filled["values"] = [self._resolve(v, resolved) for v in filled.pop("value")]
            elif value and c["type"] == 4:
                possible(
                    (c.get("min_length") or 0) <= len(value) <= (c.get("max_length") or 4000),
                    f"{label}: length",
                )
            rows.append(
                {"type": 18, "component": filled}
                if row["type"] == 18
                else {"type": 1, "components": [filled]}
            )
        possible(not left, f"no such inputs: {list(left)}")
        data = {"custom_id": shown.data["custom_id"], "components": rows, "resolved": resolved}
        return await self._interact(
            who, 5, data, self.messages.get(shown.request.get("message", {}).get("id"))
        )

    def _find(self, who: Json, name: str, kind: int) -> tuple[Json, Json]:
        trees = self.commands.get(self.guild_id, []) + self.commands.get("global", [])
        command = next((c for c in trees if (c["name"], c["type"]) == (name, kind)), {})
        possible(command, f"{name!r} was not synced")
        possible(self.guild_id or 1 in command["contexts"], f"{name!r} is not offered in DMs")
        wanted, held = command.get("default_member_permissions"), int(who["permissions"])
        possible(
            wanted is None or held & ADMIN or 0 < int(wanted) == held & int(wanted),
            f"{name!r} is hidden",
        )
        return command, {k: command[k] for k in ("id", "name", "type", "guild_id") if k in command}

    def _invocation(self, who: Json, path: str, values: Json, focus: str | None = None) -> Json:
        root, *rest = path.split()
        node, data = self._find(who, root, 1)
        data["resolved"], leaf = {}, data
        for word in rest:
            node = next(
                (o for o in node.get("options", ()) if o["name"] == word and o["type"] < 3), {}
            )
            possible(node, f"no subcommand {word!r}")
            leaf["options"] = [{"name": word, "type": node["type"]}]
            leaf = leaf["options"][0]
        specs = {o["name"]: o for o in node.get("options", ())}
        possible(
            all(o["type"] > 2 for o in specs.values()),
            f"/{path} has subcommands and cannot be run bare",
        )
        possible(values.keys() <= specs.keys(), f"unknown options: {values.keys() - specs.keys()}")
        possible(
            focus or all(n in values for n, o in specs.items() if o.get("required")),
            "required option missing",
        )
        types: dict[int, tuple[type, ...]] = {
            3: (str,),
            4: (int,),
            5: (bool,),
            10: (int, float),
            11: (Upload,),
        }
        leaf["options"] = []
        for name, value in values.items():
            o = specs[name]
            choices = {c["name"]: c["value"] for c in o.get("choices", ())}
            value = choices.get(value, value) if isinstance(value, str) else value
            possible(not choices or value in choices.values(), f"{name}: not one of {choices}")
            possible(
                o.get("autocomplete")
                if name == focus
                else type(value) in types.get(o["type"], (dict,)),
                name,
            )
            if name != focus and o["type"] in (3, 4, 10):
                size, key = (len(value), "length") if o["type"] == 3 else (value, "value")
                possible(
                    o.get(f"min_{key}", size) <= size <= o.get(f"max_{key}", size),
                    f"{name}: out of range",
                )
            leaf["options"].append(
                {
                    "name": name,
                    "type": o["type"],
                    "value": self._resolve(value, data["resolved"]),
                    **({"focused": True} if name == focus else {}),
                }
            )
        return data

    async def _interact(
        self, who: Json, kind: int, data: Json, message: Json | None = None
    ) -> Reply:
        key = self._id()
        reply = self._replies[key] = Reply(
            {
                "id": key,
                "token": key,
                "application_id": APP,
                "type": kind,
                "version": 1,
                "data": data,
                "member": who,
                "guild_id": self.guild_id,
                "channel_id": self.channel_id,
                "channel": self.channel,
                "context": 0,
                "locale": "en-US",
                "app_permissions": str(BOT_PERMISSIONS),
                "attachment_size_limit": MAX_FILE,
                "authorizing_integration_owners": {"0": self.guild_id},
                **({"message": message} if message else {}),
            },
            self.now(),
        )
        if self.guild_id is None:
            request = reply.request
            del request["guild_id"], request["member"]
            request |= {
                "user": who["user"],
                "context": 1,
                "authorizing_integration_owners": {"1": who["user"]["id"]},
                "channel": {"id": self.channel_id, "type": 1, "recipients": [who["user"]]},
            }
        self._emit("INTERACTION_CREATE", reply.request)
        await self.until(lambda: reply.callback or self.now() - reply.sent > self.ack_deadline)
        if not reply.callback:
            self.violations.append(
                f"no response within {self.ack_deadline} s: {data.get('name') or data['custom_id']}"
            )
        return reply

    def repeat(self, reply):
        """Send an interaction's event a second time."""
        self._emit("INTERACTION_CREATE", reply.request)
