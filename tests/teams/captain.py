"""One club's teams, as its organiser and captains run them."""

from bot.club.settings import MAIN_POOL
from bot.club.values import Guest
from bot.imports.cards.service import CardPreview, MatchCards
from bot.imports.service import FileOptions
from bot.runtime.processes import in_thread
from bot.storage.drafts import DraftStore
from bot.teams import events, organising
from bot.teams.organising import FixtureWishes, TeamWishes
from bot.teams.store import load_teams, match_numbered, team_called
from bot.teams.values import TeamSystem
from tests.club.office import OLGA, _InThreads
from tests.tournaments.hall import Hall

ROSTER = "Name,Rating\nAnn Lee,2000\nBen Ray,1900\nCleo Diaz,1800\n"
CARD = """Riverside A v Hilltop B
1. Ann Lee 1-0 Otto Vane (1950)
2. Ben Ray ½-½ Pia Wu (2100)
3. Cleo Diaz 0-1 Quin Yeo (2050)"""


class Clubhouse(Hall):
    def __init__(self, database, server=None):
        super().__init__(database, server=server)
        self.cards = MatchCards(self.ledger, DraftStore(database), _InThreads())

    async def teams(self):
        async with self.read() as reader:
            return await load_teams(reader)

    async def match(self, match_id=None):
        club = await self.teams()
        return match_numbered(club, match_id) if match_id else club.matches[-1]

    async def team(self, name="Riverside A", squad=(), **wishes):
        async with self.change("team") as change:
            team = await organising.create_team(change, TeamWishes(name, **{"boards": 3} | wishes))
            people = [Guest(each) if isinstance(each, str) else each for each in squad]
            return await organising.change_squad(change, team, people, [])

    async def fixture(self, day, opponent="Hilltop B", is_home=True, team=None, **wishes):
        async with self.change("team") as change:
            club = await load_teams(change)
            given = FixtureWishes(day, **wishes)
            ours = team_called(club, team)
            return await organising.add_fixture(change, club, ours, opponent, is_home, given)

    async def team_event(
        self, names, system=TeamSystem.ROUND_ROBIN, tiebreaks=None, boards=2, pool=MAIN_POOL
    ):
        """Each team has players such as "Reds One"."""
        seats = ("One", "Two", "Three", "Four")[:boards]
        field = [await self.team(n, [f"{n} {s}" for s in seats], boards=boards) for n in names]
        async with self.change("team") as change:
            rules = (None, pool, tiebreaks, None)
            club = await load_teams(change)
            return await events.create_event(change, club, "Houses", system, field, *rules)

    async def play(self, home, away, *results):
        seats = zip(("One", "Two", "Three", "Four"), results, strict=False)
        lines = [f"{home} {seat} {result} {away} {seat}" for seat, result in seats]
        return await self.card("\n".join([f"{home} v {away}", *lines]))

    async def team_table(self):
        return await events.team_table((await self.teams()).events[-1], in_thread)

    async def look_at(self, text, by=OLGA, match_id=0, **given):
        card = await self.cards.read_text(by, text)
        return await self.cards.preview(self.server, by, card, match_id, FileOptions(**given))

    async def say(self, preview, words, by=OLGA):
        question = preview.outcome
        [answer] = [own for own, said in question.options.items() if said.startswith(words)]
        return await self.cards.answer(self.server, by, preview.draft_id, question.key, answer)

    async def accept(self, preview, by=OLGA):
        """Returns the change's id."""
        checksum = preview.outcome.checksum
        outcome = await self.cards.record(self.server, by, preview.draft_id, checksum, None)
        assert not isinstance(outcome, CardPreview), outcome.outcome.notes
        return outcome[0].id

    async def card(self, text=CARD, by=OLGA, **given):
        return await self.accept(await self.look_at(text, by, **given), by)


def card_of(match):
    """Such as "Ann Lee 10 Otto Vane"."""
    return [
        " ".join(((home and home.name) or "-", board.marks or "?", (away and away.name) or "-"))
        for board in match.boards
        for home, away in [board.players]
    ]
