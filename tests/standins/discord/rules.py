"""Discord's documented payload limits, as checks that raise `Refused`."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

Json = dict[str, Any]
EPHEMERAL, LOADING, V2 = 1 << 6, 1 << 7, 1 << 15
MAX_FILE = 10 * 2**20


class Refused(Exception):
    """An API error; the arguments are the HTTP status, Discord's error code and a reason."""


def need(ok: object, reason: str, status: int = 400, code: int = 50035) -> None:
    if not ok:
        raise Refused(status, code, reason)


def fits(item: Json, kind: str, /, **limits: int) -> int:
    """Check the lengths of an object's fields and return their sum."""
    sizes = {key: len(item.get(key) or "") for key in limits}
    for key, size in sizes.items():
        need(size <= limits[key], f"{kind}.{key}: length {size} exceeds {limits[key]}")
    return sum(sizes.values())


def walk(components: Sequence[Json] | None) -> Iterator[Json]:
    for item in components or ():
        yield item
        yield from walk(
            [
                *item.get("components", ()),
                *(item[k] for k in ("component", "accessory") if k in item),
            ]
        )


def check_components(components: list[Json], modal: bool = False) -> None:
    ids = [c["custom_id"] for c in walk(components) if "custom_id" in c]
    need(len(ids) == len(set(ids)) and all(ids), "custom_id is empty or duplicated")
    for c in walk(components):
        fits(
            c,
            "component",
            custom_id=100,
            label=45 if modal else 80,
            url=512,
            options=25,
            value=4000,
        )
        fits(c, "component", placeholder=100 if c["type"] == 4 else 150)
        need((c.get("max_length") or 0) <= 4000, "text input max_length exceeds 4000")
        need(c["type"] != 3 or c.get("options"), "select has no options")
        need(
            c["type"] != 2 or c.get("label") or c.get("emoji"), "button has neither label nor emoji"
        )
        kinds = [child["type"] for child in c.get("components", ())]
        need(
            c["type"] != 1 or len(kinds) == 1 or (set(kinds) == {2} and len(kinds) <= 5),
            "bad action row",
        )
        for option in c.get("options", ()):
            fits(option, "select option", label=100, value=100, description=100)
        need(
            len({o["value"] for o in c.get("options", ())}) == len(c.get("options", ())),
            "duplicate select value",
        )


def check_message(m: Json) -> None:
    fits(m, "message", content=2000, embeds=10, attachments=10)
    need(
        any(m[k] for k in ("content", "embeds", "attachments", "components")),
        "empty message",
        code=50006,
    )
    total = 0
    for e in m["embeds"]:
        fits(e, "embed", fields=25)
        total += fits(e, "embed", title=256, description=4096) + fits(
            e.get("footer", {}), "footer", text=2048
        )
        total += fits(e.get("author", {}), "author", name=256)
        total += sum(fits(f, "field", name=256, value=1024) for f in e.get("fields", ()))
    need(total <= 6000, f"embeds total {total} characters, over 6000")
    check_components(m["components"])
    if m["flags"] & V2:
        parts = list(walk(m["components"]))
        need(not m["content"] and not m["embeds"], "Components V2 excludes content and embeds")
        need(
            len(parts) <= 40 and sum(len(c.get("content", "")) for c in parts) <= 4000,
            "Components V2 too large",
        )
    else:
        fits(m, "message", components=5)


def check_installs(command: Json, supported: Json) -> None:
    types = command.get("integration_types") or [0]
    need(all(str(each) in supported for each in types), "unsupported integration type")
    need(
        1 in types or 2 not in (command.get("contexts") or ()),
        "private channels need user installs",
    )


def pinged(body: Json) -> list[str]:
    """The users and roles that a new message notifies. An edit notifies nobody."""
    allowed = body.get("allowed_mentions") or {"parse": ["users"]}
    listed = set(map(str, allowed.get("users", ())))
    mentioned = re.findall(r"<@!?(\d+)>", body.get("content") or "")
    roles = re.findall(r"<@&(\d+)>", body.get("content") or "")
    users = [key for key in mentioned if key in listed or "users" in allowed.get("parse", ())]
    return users + [key for key in roles if key in map(str, allowed.get("roles", ()))]


def check_command(c: Json, slash: bool = True) -> int:
    """Check a command or option recursively and return its size towards the 8000 cap."""
    name, options = c["name"], c.get("options") or []
    size = fits(c, name, name=32, description=100)
    fits(c, name, options=25, choices=25)
    need(
        not slash or (re.fullmatch(r"[-\w']+", name) and name == name.lower() and c["description"]),
        f"bad {name}",
    )
    required = [bool(o.get("required")) for o in options]
    need(
        required == sorted(required, reverse=True), f"{name}: required option after an optional one"
    )
    need(not (c.get("choices") and c.get("autocomplete")), f"{name}: both choices and autocomplete")
    size += sum(
        fits({**x, "value": str(x["value"])}, "choice", name=100, value=100)
        for x in c.get("choices", ())
    )
    return size + sum(check_command(o) for o in options)
