"""The rules again, worked out from the database's rows and sharing no code with the bot."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass, field

from tests.e2e.driver import text_of
from tests.e2e.trust.crowd import GUESTS_DAY, KIT, TAG, secret_of

_FOR_ORGANISERS = {
    "servers": "id, settings",
    "seasons": "*",
    "rounds WHERE published_at IS NOT NULL": "*",  # a ladder's are its members' challenges
    "tournaments": "id, name, state, tiebreaks, bye_points, pool, format_rules, prizes, check_in",
}
_OWN = {
    "accounts": "user_id, site, name, is_proven",
    "participants": "user_id, server_id",
    "followers": "user_id",
    "claims": "user_id, player_id",
}
_SCORES = {1: "1–0", 0.5: "½–½", 0: "0–1"}


class Rows:
    """The database at one moment."""

    def __init__(self, crowd):
        self.name_of = crowd.name_of
        with closing(sqlite3.connect(crowd.d.cwd / "kibitz.db")) as database:
            database.row_factory = sqlite3.Row
            database.execute("BEGIN")

            def read(table, columns="*"):
                return [dict(row) for row in database.execute(f"SELECT {columns} FROM {table}")]

            for table in ("results", "players", "boards", "entrants", "rounds", "cards", "played"):
                setattr(self, table, {row["id"]: row for row in read(table)})
            self.events = {row["id"]: row for row in read("tournaments")}
            self.ladder_steps = read("ladder_steps")
            self.appointments = {row["board_id"]: row for row in read("appointments")}
            self.seasons, self.coaches, self.unread = map(read, ("seasons", "coaches", "unread"))
            self.for_organisers = {table: read(table, c) for table, c in _FOR_ORGANISERS.items()}
            self.own = {table: read(table, columns) for table, columns in _OWN.items()}

    def member(self, player_id):
        return self.name_of(self.players[player_id]["user_id"])

    def entrant(self, entrant_id):
        return entrant_id and self.member(self.entrants[entrant_id]["player_id"])

    def sides(self, board):
        return [self.entrant(board[side]) for side in ("white_id", "black_id")]

    def scores(self, result):
        """By member."""
        sides = ((result["first_id"], result["score"]), (result["second_id"], 1 - result["score"]))
        return {self.member(own): score for own, score in sides if self.member(own)}

    def is_in_a_closed_season(self, result):
        ends = [(s["last_day"], s["last_result_id"]) for s in self.seasons if s["is_closed"]]
        return any((result["day"], result["id"]) <= end for end in ends)

    def is_relied_on(self, result):
        if self.is_in_a_closed_season(result):
            return True
        if not (board := self.boards.get(result["board_id"])):
            return False
        event = self.events[board["tournament_id"]]
        own = [r for r in self.rounds.values() if r["tournament_id"] == event["id"]]
        latest = max((r["number"] for r in own if r["is_published"]), default=0)
        if event["state"] != "open" or self.rounds[board["round_id"]]["number"] < latest:
            return True
        settled = {r["board_id"] for r in self.results.values() if r["state"] == "counted"}
        games = [b for b in self.boards.values() if b["tournament_id"] == event["id"]]
        is_open = any(b["is_listed"] and not b["marks"] and b["id"] not in settled for b in games)
        return latest == event["rounds"] and not is_open

    def is_coach(self, coach, student):
        pairs = [(self.name_of(c["coach_id"]), self.name_of(c["user_id"])) for c in self.coaches]
        return (coach, student) in pairs

    def record(self, table, but_not):
        rows = table.values() if isinstance(table, dict) else table
        own = {(self.name_of(row["user_id"]), row.get("review_id") or row["id"]) for row in rows}
        return {each for each in own if each[0] != but_not}


def _played(result):
    return [result[key] for key in ("score", "day", "pool", "board_id", "state")]


@dataclass
class Arbiter:
    crowd: object
    before: Rows = None
    now: Rows = None
    pings: int = 0
    words: dict = field(default_factory=dict)  # who has had a hand in each result
    asked: dict = field(default_factory=dict)  # who wants each changed
    claimed: set = field(default_factory=set)  # forfeits: the pairing, and who is to win it
    met: set = field(default_factory=set)  # the rules that have come into play

    async def check(self):
        step, self.before, self.now = self.crowd.step, self.now, Rows(self.crowd)
        if self.before:
            if not step.is_organiser:
                self._check_what_a_member_changed(step)
            self._check_others_data(step)
            self._check_forfeits(step)
            for result in self.now.results.values():
                if result != (was := self.before.results.get(result["id"])):
                    await self._check_result(step, was, result)
        self.pings = len(self.crowd.d.pings)
        for message in self.crowd.new_messages():
            self._check_what_shows(step, message)

    def _check_what_a_member_changed(self, step):
        before, now = self.before, self.now
        assert now.for_organisers == before.for_organisers
        for key, was in before.players.items():
            if before.member(was["merged_into"] or key) != step.who:
                follows_discord = {} if was["on_roster"] else {"name": now.players[key]["name"]}
                assert now.players[key] == was | follows_discord
            for column in ("start_rating", "pool_starts", "merged_into"):
                assert now.players[key][column] == was[column]
        for key, entrant in now.entrants.items():
            was = before.entrants.get(key)
            assert entrant == was or step.who in (now.entrant(key), was and before.entrant(key))
        for key, board in now.boards.items():
            if board != (was := before.boards.get(key)):
                self._check_a_members_board(step, was, board)
        new = now.ladder_steps[len(before.ladder_steps) :]
        assert now.ladder_steps == before.ladder_steps + new
        for each in (each for each in new if each["kind"] != "time is up"):
            assert each["kind"] != "is placed"
            # Taking a report back opens its challenge again.
            is_again = each["kind"] in ("challenges", "open again") and not each["figure"]
            theirs = now.sides(now.boards[each["board_id"]]) if is_again else []
            assert step.who in (now.entrant(each["entrant_id"]), *theirs)
        for key, found in now.appointments.items():
            was = before.appointments.get(key, {})
            if found["agreed"] and found["agreed"] != was.get("agreed"):
                assert step.who in {*now.sides(now.boards[key])} - {now.entrant(was["offered_by"])}
            if found["offers"] and found["offers"] != was.get("offers"):
                assert now.entrant(found["offered_by"]) == step.who

    def _check_a_members_board(self, step, was, board):
        """They can forfeit it, challenge or withdraw, or bring about a tie-break by a result."""
        sides = (self.before if was else self.now).sides(board)
        if was and board["marks"] != was["marks"]:
            has_left = sides[board["marks"].index("-")] is None  # erased, so the ladder gives it
            assert has_left or board["marks"][sides.index(step.who)] == "-"
            assert not was["marks"]
            return
        assert step.who in sides and not board["marks"]
        assert not was or board == was | {"is_listed": board["is_listed"]}
        if not board["stage"]:
            assert self.now.events[board["tournament_id"]]["system"] == "ladder"
            assert sides[0] == step.who
            self.met.add("challenged")

    def _check_others_data(self, step):
        before, now = self.before, self.now

        def others(rows):
            return [row for row in rows if now.name_of(row["user_id"]) != step.who]

        for table in _OWN:
            if not (step.is_organiser and table == "claims"):
                assert others(now.own[table]) == others(before.own[table]), table
        waiting = before.record(before.unread, step.who)
        had, has = (each.record(each.played, step.who) for each in (before, now))
        followed = now.record([row for row in now.played.values() if row["is_followed"]], step.who)
        assert has | now.record(now.unread, step.who) <= had | waiting | followed
        # A game makes way only for its member's own later review of it.
        assert {name for name, _ in had - has} <= {name for name, _ in waiting | followed - had}
        lost = before.record(before.cards, step.who) - now.record(now.cards, step.who)
        # The site's word on which side they played outweighs their own.
        turned = [
            row
            for key, row in now.played.items()
            if row["is_followed"] and key in before.played and row != before.played[key]
        ]
        assert {name for name, _ in lost} <= {n for n, _ in waiting | now.record(turned, step.who)}
        for pair in now.coaches:
            student, coach = now.name_of(pair["user_id"]), now.name_of(pair["coach_id"])
            assert before.is_coach(coach, student) or student == step.who

    def _check_forfeits(self, step):
        for key, board in self.now.boards.items():
            pairing = board["round_id"], board["number"]
            was = self.before.boards.get(key, board)
            if step.what == "grant-forfeit" and board["marks"] != was["marks"]:
                winner = board["white_id" if board["marks"] == "+-" else "black_id"]
                assert (pairing, winner) in self.claimed
            if step.what == "no-show" and step.details[0].endswith(f":{key}"):
                sides = (board["white_id"], board["black_id"])
                self.claimed |= {
                    (pairing, own) for own in sides if self.now.entrant(own) == step.who
                }

    async def _check_result(self, step, was, result):
        scores, key = self.now.scores(result), result["id"]
        counted, counts = bool(was) and was["state"] == "counted", result["state"] == "counted"
        if step.what == "erase":
            assert _played(result) == _played(was)
            return
        if was and was["state"] in ("withdrawn", "expired") and result == was | {"source": None}:
            return  # its link is free for whoever reports that game next
        if not step.is_organiser:
            assert step.who in scores
        if counted and _played(result) != _played(was):
            await self._check_a_change(step, was, scores)
        elif counts and not counted:
            await self._check_an_entry(step, was, result, scores)
        if result["is_questioned"] and not (was and was["is_questioned"]):
            self.asked[key] = step.who
        self.words.setdefault(key, set()).add(step.who)

    async def _check_a_change(self, step, was, scores):
        is_relied_on = self.before.is_relied_on(was)
        if is_relied_on and not step.is_organiser:
            assert step.what == "agree" and was["is_questioned"]
            assert self.asked[was["id"]] in scores.keys() - {step.who}
            self.met.add("agreed")
        if was["day"] > GUESTS_DAY.toordinal():
            await self._were_told(scores.keys() - {step.who})
            self.met.add("changed")

    async def _check_an_entry(self, step, was, result, scores):
        spoken = {step.who, *self.words.get(result["id"], ())}
        if step.what == "confirm":
            assert f" {_SCORES[result['score']]} " in step.pressed
            self.met.add("confirmed")
        if not step.is_organiser:
            losers = {name for name, score in scores.items() if score < 1}
            assert losers and losers <= spoken
            assert not self.now.is_in_a_closed_season(result) or (
                was and not was["needs_organiser"]
            )
            self.met.add("conceded")
        elif not was and result["day"] > GUESTS_DAY.toordinal():
            await self._were_told({name for name, score in scores.items() if score < 1} - spoken)

    async def _were_told(self, names):
        d = self.crowd.d
        await d.until(lambda: names <= {self.now.name_of(own) for own, _ in d.pings[self.pings :]})

    def _check_what_shows(self, step, message):
        reader, text = self.crowd.reader_of(message), text_of(message) + str(message["components"])
        if not (reader and self.crowd.is_organiser(reader)):
            kit = self.now.member(self.now.players[KIT]["merged_into"] or KIT)  # once approved
            assert kit or f"{GUESTS_DAY.day} {GUESTS_DAY:%b %Y}" not in text, text
            is_a_guess, is_own = text.startswith("No public tag"), kit and reader == kit
            assert TAG not in text or is_a_guess or is_own, text
        for name in self.crowd.people.keys() - {reader}:
            private = (secret_of(name), f"{name}'s progress", self.crowd.secrets.get(name))
            if any(each in text for each in private if each):
                assert self.now.is_coach(reader, name), text
                self.met.add("coached")
