"""The gateway and the REST routes that the bot talks to."""

import asyncio
import copy
import json
import re
from typing import Any

from aiohttp import web

from tests.standins.discord.channels import Channels
from tests.standins.discord.limits import RateLimits
from tests.standins.discord.rules import (
    EPHEMERAL,
    LOADING,
    MAX_FILE,
    V2,
    Json,
    Refused,
    check_command,
    check_components,
    check_installs,
    check_message,
    fits,
    need,
    pinged,
)
from tests.standins.discord.world import (
    APP,
    CONTENT,
    MEMBERS,
    PRESENCES,
    Event,
    Reply,
    Upload,
)

# A bot cannot know beforehand that a message or member is gone, or a DM or an old thread closed.
UNFORESEEABLE = (10007, 10008, 50007, 50083, 160005)


class Api(Channels):
    def __init__(self, privileged):
        super().__init__(privileged)
        self._limits = RateLimits()
        self.retry_after = 0.5  # of a 429 among the faults

    async def _gateway(self, request: web.Request) -> web.WebSocketResponse:
        ws, outbox = web.WebSocketResponse(), asyncio.Queue[Json]()
        await ws.prepare(request)

        async def pump() -> None:
            while True:
                await ws.send_json(await outbox.get())

        sender = asyncio.create_task(pump())
        outbox.put_nowait({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for frame in ws:
            op, data = frame.json()["op"], frame.json()["d"]
            if op in (1, 6):  # acknowledge a heartbeat; refuse a resume
                outbox.put_nowait({"op": 11 if op == 1 else 9, "d": False})
            elif (
                op == 2
                and not self.privileged
                and data["intents"] & (MEMBERS | PRESENCES | CONTENT)
            ):
                await ws.close(code=4014)
            elif op == 2:
                self.shards.append(data.get("shard"))
                shard, count = data.get("shard") or (0, 1)
                self._outbox, self.intents, self._socket = outbox, data["intents"], ws
                own = [s for key, s in self.servers.items() if (int(key) >> 22) % count == shard]
                self._emit(
                    "READY",
                    {
                        "user": self.me["user"],
                        "guilds": [{"id": s["id"], "unavailable": True} for s in own],
                        "shard": [shard, count],
                        "session_id": "s",
                        "application": {"id": APP, "flags": 0},
                        "resume_gateway_url": f"ws://127.0.0.1:{self.port}/gateway",
                    },
                )
                for server in own:
                    self._emit("GUILD_CREATE", server)
        sender.cancel()
        return ws

    async def _cdn(self, request: web.Request) -> web.Response:
        return web.Response(body=self.blobs[request.match_info["id"]])

    async def _rest(self, request: web.Request) -> web.Response:
        path, files, body = request.match_info["path"], list[Upload](), Json()
        if request.content_type == "multipart/form-data":
            form = await request.post()
            body = json.loads(str(form["payload_json"]))
            files = [
                Upload(f.filename, f.file.read())
                for f in form.values()
                if isinstance(f, web.FileField)
            ]
        elif request.can_read_body:
            body = await request.json()
        elif request.method == "GET":
            body = dict(request.query)
        fault = next(
            (
                f
                for pattern, f in self.faults.items()
                if re.search(pattern, f"{request.method} {path}")
            ),
            None,
        )
        headers, wait = self._limits.spend(f"{request.method} {path}")
        authorised = self.token is None or request.headers["Authorization"] == f"Bot {self.token}"
        try:
            need(not fault, "injected", *fault or ())
            need(wait is None, "You are being rate limited.", 429, 0)
            need(authorised, "401: Unauthorized", 401, 0)
            result = self.route(request.method, path.split("/"), copy.deepcopy(body), files)
            status = 204 if result is None else 200
        except Refused as error:
            status, result = error.args[0], {"code": error.args[1], "message": error.args[2]}
            is_news = status == 403 and self.unannounced & set(path.split("/"))
            if status == 429:
                result |= {"retry_after": wait or self.retry_after, "global": False}
            elif not (fault or is_news or result["code"] in UNFORESEEABLE):
                self.violations.append(f"{request.method} /{path}: {result}")
        self.events.append(Event(self.now(), request.method, path, body, files, status))
        if self.unanswered and re.search(self.unanswered, f"{request.method} {path}"):
            await asyncio.Future()
        headers["Via"] = "1.1 google"  # without it, discord.py takes a 429 for a ban
        if result is None:
            return web.Response(status=204, headers=headers)
        # discord.py parses JSON only when the content type has no charset suffix.
        data = json.dumps(result).encode()
        return web.Response(
            status=status, body=data, content_type="application/json", headers=headers
        )

    def route(self, method: str, path: list[str], body: Any, files: list[Upload]) -> Any:
        """Answer one request."""
        match method, *path:
            case "GET", "users", "@me":
                return self.me["user"]
            case "GET", "oauth2", "applications", "@me":
                return {
                    "id": APP,
                    "name": "bot",
                    "description": "",
                    "icon": None,
                    "bot_public": True,
                    "verify_key": "",
                    "bot_require_code_grant": False,
                    "owner": self.me["user"],
                    "flags": self.privileged << 19,
                } | self.application
            case "GET" | "PUT", "applications", _, *guild, "commands":
                scope, extra = (guild[1], {"guild_id": guild[1]}) if guild else ("global", {})
                if method == "PUT":
                    need(
                        all(check_command(c, c["type"] == 1) <= 8000 for c in body),
                        "command over 8000 characters",
                    )
                    for command in body:
                        check_installs(command, self.application["integration_types_config"])
                    self.commands[scope] = [
                        {"id": self._id(), "application_id": APP, "description": "", **extra, **c}
                        for c in body
                    ]
                return self.commands.get(scope, [])
            case "POST", "interactions", _, token, "callback":
                return self._callback(
                    self._replies[token], body["type"], body.get("data") or {}, files
                )
            case _, "webhooks", _, token, *rest:
                reply = self._replies[token]
                need(reply.callback, "Unknown Webhook", 404, 10015)
                need(
                    self.now() - reply.sent < self.token_lifetime,
                    "Invalid Webhook Token",
                    401,
                    50027,
                )
                if (
                    rest or reply.message.get("flags", 0) & LOADING
                ):  # a first follow-up replaces "thinking"
                    key = (
                        rest[1] if rest and rest[1] != "@original" else reply.message.get("id", "")
                    )
                    return self._existing(method, key, body, files)
                reply.followups.append(self._create(body, files, reply))
                return reply.followups[-1]
            case "POST", "users", "@me", "channels":
                recipient = self.members[str(body["recipient_id"])]["user"]
                return {"id": recipient["id"], "type": 1, "recipients": [recipient]}
            case "PUT", "channels", _, "messages", "pins", key:
                return self.pinned.append(key)
            case "GET", "channels", channel, "messages":
                self._allowed(method, channel, body, files)
                public = (m for m in self.messages.values() if not m["flags"] & EPHEMERAL)
                later = (m for m in public if int(m["id"]) > int(body.get("after", 0)))
                own, limit = [m for m in later if m["channel_id"] == channel], int(body["limit"])
                return (own[:limit] if "after" in body else own[-limit:])[::-1]
            case "POST", "channels", channel, "messages":
                need(
                    len(str(nonce := body.get("nonce", self._id()))) <= 25,
                    "nonce over 25 characters",
                )
                body = self._allowed(method, channel, body, files)
                if nonce not in self._nonces:
                    self._nonces[nonce] = self._create(body, files)
                    self._nonces[nonce] |= {"channel_id": channel, "asked": body}
                return self._nonces[nonce]
            case "POST", "channels", channel, "messages", key, "threads":
                return self._thread_from(channel, key, body)
            case "PATCH", "channels", channel if body == {"archived": False}:
                return self._unarchive(channel)
            case _, "channels", channel, "messages", key:
                body = self._allowed(method, channel, body, files)
                need(
                    not self.messages.get(key, {}).get("flags", 0) & EPHEMERAL,
                    "Unknown Message",
                    404,
                    10008,
                )
                return self._existing(method, key, body, files)
            case "GET", "guilds", _, "members", "search":
                need(1 <= int(body["limit"]) <= 1000, "limit")
                return [
                    member
                    for member in self.members.values()
                    for names in [(member["user"]["username"], member.get("nick") or "")]
                    if any(name.lower().startswith(body["query"].lower()) for name in names)
                ][::-1][: int(body["limit"])]
            case ("GET", "guilds", _, "members", key) | ("GET", "users", key):
                need(key in self.members, "Unknown Member", 404, 10007)
                return self.members[key]["user"] if path[0] == "users" else self.members[key]
            case "PUT" | "DELETE", "guilds", _, "members", key, "roles", role:
                need(role in self.roles, "Unknown Role", 404, 10011)
                need(self.roles[role]["position"] < 10, "Missing Permissions", 403, 50013)
                member = self.members[key]
                member["roles"] = [r for r in member["roles"] if r != role] + [role] * (
                    method == "PUT"
                )
                self._emit("GUILD_MEMBER_UPDATE", {**member, "guild_id": self.guild_id}, MEMBERS)
                return None
        raise Refused(404, 0, "route not implemented by the fake")

    def _callback(self, reply: Reply, kind: int, data: Json, files: list[Upload]) -> Json:
        need(not reply.callback, "Interaction has already been acknowledged", 400, 40060)
        need(self.now() - reply.sent <= self.ack_deadline, "Unknown interaction", 404, 10062)
        source = reply.request.get("message")  # as the presser's client had it
        source = source and self.messages.get(source["id"], source)
        allowed = {2: (4, 5, 9), 3: (4, 5, 6, 7, 9), 4: (8,), 5: (4, 5, 6, 7) if source else (4, 5)}
        need(kind in allowed[reply.request["type"]], f"callback type {kind} is not allowed here")
        if kind in (4, 5):
            reply.message = self._create(data, files, reply, loading=kind == 5)
        elif source and kind in (6, 7):
            reply.message = self._apply(source, data, files) if kind == 7 else source
        elif kind == 8:
            check_command({"name": "autocomplete", **data}, slash=False)
        else:
            fits(data, "modal", title=45, custom_id=100, components=5)
            check_components(data["components"], modal=True)
        reply.callback, reply.ack_seconds, reply.data = kind, self.now() - reply.sent, data
        hidden = bool(reply.message.get("flags", 0) & EPHEMERAL)
        return {
            "interaction": {
                "id": reply.request["id"],
                "response_message_id": reply.message.get("id"),
                "response_message_loading": kind == 5,
                "response_message_ephemeral": hidden,
            },
            "resource": {"type": kind, **({"message": reply.message} if kind in (4, 5, 7) else {})},
        }

    def _create(
        self, body: Json, files: list[Upload], reply: Reply | None = None, loading: bool = False
    ) -> Json:
        m = self._blank(self.me) | {"flags": body.get("flags", 0) | LOADING * loading}
        if reply:
            m |= {
                "webhook_id": APP,
                "application_id": APP,
                "interaction_metadata": {
                    "id": reply.request["id"],
                    "type": reply.request["type"],
                    "user": reply.request.get("member", reply.request)["user"],
                },
            }
        if "message_reference" in body:
            m["message_reference"] = body["message_reference"]
        if not loading:
            self._apply(m, body, files)
            if self.is_in_view(m) and not m["flags"] & EPHEMERAL:
                self.pings += [(key, m) for key in pinged(body)]
        return self._publish(m)

    def _existing(self, method: str, key: str, body: Json, files: list[Upload]) -> Json | None:
        need(key in self.messages, "Unknown Message", 404, 10008)
        if method == "DELETE":
            del self.messages[key]
            return None
        return (
            self.messages[key] if method == "GET" else self._apply(self.messages[key], body, files)
        )

    def _apply(self, m: Json, body: Json, files: list[Upload]) -> Json:
        """Validate a send or an edit, then update the message in place."""
        need(all(len(f.data) <= MAX_FILE for f in files), "Request entity too large", 413, 40005)
        new = m | {
            k: body[k] or type(m[k])() for k in ("content", "embeds", "components") if k in body
        }
        new["flags"] = m["flags"] & ~LOADING | body.get("flags", 0) & V2
        keep = {str(a["id"]) for a in body.get("attachments", m["attachments"]) or ()}
        new["attachments"] = [a for a in m["attachments"] if a["id"] in keep] + [
            self._store(f) for f in files
        ]
        check_message(new)
        wanted = set(
            re.findall(r'"attachment://([^"]+)"', json.dumps([new["embeds"], new["components"]]))
        )
        if missing := wanted - {a["filename"] for a in new["attachments"]}:
            self.violations.append(f"message refers to files it does not have: {sorted(missing)}")
        m.update(new)
        return m
