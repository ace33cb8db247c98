"""A club whose people do whatever Discord lets them, in an order that a seed decides."""

import copy
from dataclasses import dataclass, field

from tests.club.office import HEADER, ago
from tests.e2e.driver import MANAGE_SERVER, is_private, labels, mention, options, text_of
from tests.e2e.steps import import_file, prove, under_more
from tests.samples import FOOL, LEGAL, SCHOLAR, pgn
from tests.standins.discord.rules import walk
from tests.standins.discord.world import MEMBER_PERMISSIONS, Upload
from tests.training.school import export

TAG, GUEST, GUESTS_DAY = "junior", "Kit Nash", ago(200)
KIT = 1  # the guest's id as a player
PLAYERS = ("Ann", "Ben", "Cleo", "Omar")
ACCOUNTS = ("annplays", "benplays", "kitplays", "freename")
MARKS = ("White wins, 1-0", "Black wins, 0-1", "Draw, ½-½")
TYPED = ("Qh5#", "Qxf7#", "g6", "a3", "Ann - Ben", "Ann - Cleo 1-0", "Ben 2400", "Tokyo")
# Each in turn: what /tournament create is given, and any command that follows.
FORMATS = {
    "Swiss": ({"rounds": 2}, None),
    "knockout": ({"format": "knockout"}, ("tournament knockout", {"plate": True, "games": 2})),
    "Keizer": ({"format": "Keizer"}, ("tournament keizer", {"left": "1/2"})),
    "sections": ({"rounds": 1}, ("tournament sections", {"split": "A, B"})),
    "round robin": ({"format": "round robin"}, None),
    "double games": ({"rounds": 1}, ("tournament swiss", {"games": 2})),
}
# These move points or give access, so they are pressed more often than the rest.
WEIGHTS = dict.fromkeys(("withdraw", "casual", "dispute", "agree", "board-result"), 8) | {
    **dict.fromkeys(("confirm", "let-stand", "my-game", "grant-forfeit", "no-show"), 4),
    **dict.fromkeys(("ladder-accept", "ladder-decline", "offer-times", "accept-time"), 2),
    **dict.fromkeys(("end-coaching", "step", "jump"), 3),
    "erase": 0.3,
}


def secret_of(name):
    """Their opponent in a game that they have shown to nobody."""
    return f"SecretOf{name}"


@dataclass
class Step:
    who: str
    what: str  # a command, or a button's route
    is_organiser: bool
    details: object = ""
    pressed: str = ""  # the text of the message, as it was when it had that button


@dataclass
class Crowd:
    d: object
    random: object
    people: dict = field(default_factory=dict)
    shown: dict = field(default_factory=dict)  # by route: (message as it was, component)
    forms: list = field(default_factory=list)
    seen: dict = field(default_factory=dict)  # each message as last read
    secrets: dict = field(default_factory=dict)  # the id of a member's private review
    step: Step = None
    formats: list = field(default_factory=list)  # of the tournaments so far
    rounds: int = 0  # of the latest

    async def gather(self):
        d = self.d
        self.server = d.guild_id
        for name in (*PLAYERS, "Mal", "Olga"):
            self.people[name] = await d.join(name, MANAGE_SERVER * (name in ("Olga", "Omar")))
        olga = self.people["Olga"]
        for account in ACCOUNTS:
            d.sites.replies[f"/api/user/{account}"] = {"id": account}
        await prove(d, self.people["Ann"], "annplays")
        await d.run(olga, "club together", coaches="on", share="on")
        await import_file(d, olga, f"Name,Rating,Tags,Lichess\n{GUEST},900,{TAG},kitplays")
        await import_file(d, olga, f"{HEADER}{GUESTS_DAY},{GUEST},Lou Gray,1-0")
        d.guild_id = None
        for name, moves in (("Ann", SCHOLAR), ("Ben", FOOL)):
            review = await d.review(who := self.people[name], pgn(moves, White=secret_of(name)))
            await under_more(d, who, await d.press(who, review, "Key moments"), "I was Black")
            [[self.secrets[name]]] = d.query(f"SELECT id FROM reviews WHERE game LIKE '%Of{name}%'")
        d.guild_id = self.server
        mal = self.people["Mal"]
        for student in (self.people["Ann"], self.people["Ben"]):
            await d.run(student, "coach", allow=mal)
            pages = await d.run(mal, "progress", student=student)
            await d.press(mal, await d.press(mal, pages, "Games"), "1")
        await d.run(olga, "ladder create")
        await d.run(olga, "ladder edit", rematch_days=0)
        await d.run(olga, "ladder add", players=" ".join(mention(self.people[p]) for p in PLAYERS))
        self.step = Step("Olga", "the first day", is_organiser=True)

    def name_of(self, user_id):
        return self.d.members[str(user_id)]["user"]["username"] if user_id else None

    def is_organiser(self, name):
        return bool(int(self.people[name]["permissions"]) & MANAGE_SERVER)

    def reader_of(self, message):
        """None if it is for everybody."""
        if is_private(message) or not message.get("guild_id"):
            return message.get("interaction_metadata", {}).get("user", {}).get("username")
        return None

    def new_messages(self):
        """Those posted or changed since the last call. Their buttons are kept for ever."""
        new = [m for key, m in self.d.messages.items() if self.seen.get(key) != m]
        for message in map(copy.deepcopy, new):
            self.seen[message["id"]] = message
            for each in walk(message["components"]):
                if "custom_id" in each and not each.get("disabled"):
                    route = each["custom_id"].partition("|")[0].partition(":")[0]
                    self.shown.setdefault(route, []).append((message, each))
        return new

    async def act(self):
        kinds = {self._press: 50, self._play: 16, self._pry: 12, self._organise: 16}
        kinds |= {self._submit: 3 * bool(self.forms), self._change_rights: 2, self._climb: 4}
        [kind] = self.random.choices(list(kinds), list(kinds.values()))
        await kind()
        await self.d.until(lambda: not self.d.query("SELECT id FROM jobs"))
        self.d.guild_id = self.server

    async def _do(self, name, what, reply, details="", pressed=""):
        self.step = Step(name, what, self.is_organiser(name), details, pressed)
        reply = await reply
        if reply.callback == 9:
            self.forms.append((name, reply))
        elif reply.callback != 8:
            return await self.d.answer(_ready(reply))
        return None

    def _run(self, name, command, /, **options):
        return self._do(name, command, self.d.slash(self.people[name], command, **options), options)

    async def _press(self):
        pick = self.random.choice
        routes = sorted(self.shown)
        [route] = self.random.choices(routes, [WEIGHTS.get(each, 1) for each in routes])
        alive = [each for each in self.shown[route] if each[0]["id"] in self.d.messages]
        if not alive:
            return await self._play()
        message, component = pick(pick([alive, alive[-3:]]))
        text = text_of(message)
        concerned = [name for name in self.people if name in text] or ["Olga"]
        name = self.reader_of(message) or pick(pick([concerned, concerned, list(self.people)]))
        values = [pick(component["options"])["value"]] if "options" in component else []
        self.d.guild_id = message.get("guild_id")
        pressing = self.d.click(self.people[name], message, component["custom_id"], *values)
        return await self._do(name, route, pressing, (component["custom_id"], *values), text)

    async def _submit(self):
        name, form = self.forms.pop(self.random.randrange(len(self.forms)))
        self.d.guild_id, text = form.request.get("guild_id"), self.random.choice(TYPED)
        if form.data["custom_id"].startswith("offered-times"):
            text = "tomorrow 19:30"
        typing = self.d.submit(self.people[name], form, {"text": text})
        await self._do(name, form.data["custom_id"].partition(":")[0], typing, text)

    async def _change_rights(self):
        rights = MEMBER_PERMISSIONS | MANAGE_SERVER * (self.random.random() < 0.3)
        self.people["Omar"]["permissions"] = str(rights)
        await self._run("Omar", "club pending")

    async def _play(self):
        pick = self.random.choice
        name, other = self.random.sample((*PLAYERS, "Mal"), 2)
        opponent, result = self.people[other], pick(["loss", "loss", "win", "draw"])
        white, black = self.random.sample(ACCOUNTS, 2)
        link = self.d.sites.play(export(white=white, black=black))
        command, options = pick(
            [
                *[("elo", {"opponent": opponent, "result": result})] * 5,
                ("elo", {"opponent": opponent, "result": result, "date": str(ago(3))}),
                ("elo", {"guest": GUEST, "result": result}),
                ("elo", {"game": link}),
                ("elo", {"game": link, "opponent": opponent}),
                ("elo", {"player": opponent, "guest": GUEST, "result": result}),
                ("link", {"lichess": pick([*ACCOUNTS, "-"])}),
                ("claim", {"name": GUEST}),
                ("tournament round", {}),
                ("tournament join", {}),
                ("tournament withdraw", {}),
                ("tournament bye", {}),
                ("ladder challenge", {"opponent": mention(opponent)}),
                pick(
                    [
                        ("ladder join", {}),
                        ("ladder leave", pick([{}, {"player": other}])),
                        ("ladder break", {"days": pick([0, 1])} | pick([{}, {"player": other}])),
                    ]
                ),
            ]
        )
        return await self._run(name, command, **options)

    async def _climb(self):
        name = self.random.choice(PLAYERS)
        whom = await self._run(name, "ladder challenge")
        if "You are not on" in text_of(whom):
            await self._run(name, "ladder join")
        elif offered := sorted(options(whom).values()):
            picking = self.d.click(
                self.people[name], whom, *labels(whom), self.random.choice(offered)
            )
            await self._do(name, "ladder-challenge", picking)

    async def _pry(self):
        pick = self.random.choice
        name, other = pick(list(self.people)), self.people[pick(["Ann", "Ben"])]
        forged = {"Black": pick(ACCOUNTS), "Site": "https://lichess.org/NoSuch01"}
        command, options = pick(
            [
                ("leaderboard", {"tag": TAG, "season": "current"}),
                ("rating", {"guest": GUEST}),
                ("rating", {"player": other}),
                ("tournament standings", {}),
                *[("progress", {"student": other})] * 3,
                ("progress", {}),
                ("coach", {}),
                ("train", {}),
                ("together", {}),
                ("privacy", {}),
                ("review", {"game": pgn(pick([SCHOLAR, FOOL, LEGAL]), **forged)}),
            ]
        )
        if self.random.random() < 0.15:
            student, coach = self.random.sample(["Ann", "Ben", "Mal"], 2)
            name, command, options = student, "coach", {"allow": self.people[coach]}
        await self._run(name, command, **options)

    async def _organise(self):
        pick = self.random.choice
        name, (one, other) = pick(["Olga"] * 3 + ["Omar"] * 2), self.random.sample(PLAYERS, 2)
        number = self.random.randint(1, 1 + len(self.d.query("SELECT id FROM results")))
        sheet = f"{HEADER}{ago(0)},{mention(self.people[one])},{other},1-0"
        roster = f"Name,Rating,Lichess\nTop Board,2200,{pick(ACCOUNTS)}"
        command, options = pick(
            [
                *[("next round", {})] * 8,
                *[("tournament result", {"board": pick("12"), "result": pick(MARKS)})] * 3,
                ("ladder result", {"challenge": one, "result": pick(["Draw", "Call it off"])}),
                ("tournament board", {"white": one, "black": other}),
                ("tournament edit", {"tiebreaks": pick(["WIN", "SB"])}),
                ("club close-season", {"name": f"Season {self.random.randrange(99)}"}),
                ("club edit", {"id": number, "result": pick(["1-0", "0-1"])}),
                ("club void", {"id": number}),
                ("club import", {"file": Upload("a.csv", pick([sheet, roster]).encode())}),
                ("club roster", {"tag": TAG}),
                ("club erase", {"guest": "Lou Gray"}),
                *((f"club {each}", {}) for each in ("pending", "claims", "history", "setup")),
            ]
        )
        if command != "next round":
            return await self._run(name, command, **options)
        preview = await self._run(name := "Olga", "tournament pair")
        if "need a winner first" in text_of(preview) and self.random.random() < 0.6:
            return await self._run(name, "tournament result", board=one, result=pick(MARKS))
        if self.rounds >= 2 or not _publishing(preview):
            if "no result yet" in text_of(await self._run(name, "tournament finish")):
                await self._run(name, "tournament finish", cancel=True)
            preview = await self._open_a_tournament(name)
        if label := _publishing(preview):
            self.rounds += 1
            await self._do(name, "publish", self.d.click(self.people[name], preview, label))
        return None

    async def _open_a_tournament(self, name):
        kind = list(FORMATS)[len(self.formats) % len(FORMATS)]
        rules, further = FORMATS[kind]
        await self._run(name, "tournament create", name=f"Cup {len(self.seen)}", **rules)
        entered = " ".join(mention(self.people[each]) for each in PLAYERS)
        await self._run(name, "tournament add", players=entered)
        if further:
            await self._run(name, further[0], **further[1])
        self.formats.append(kind)
        self.rounds = 0
        return await self._run(name, "tournament pair")


def _publishing(preview):
    return next((label for label in labels(preview) if label.startswith("Publish")), None)


async def _ready(reply):
    return reply
