"""A club that has some of everything: seasons, each kind of event, ladders and teams."""

from bot.club.players import merging, roster
from bot.club.seasons import close_season
from bot.club.values import Guest, Member
from bot.ladders import members, organising
from bot.ladders.organising import LadderWishes
from bot.ladders.store import ladder_called
from bot.pages.publisher import Publisher
from bot.teams.values import TeamSystem
from bot.tournaments import rules, sections, series
from bot.tournaments.store import events_called
from tests.club.office import OLGA, _InThreads, ago
from tests.ladders.climbers import Climbers
from tests.teams.captain import Clubhouse
from tests.tournaments.test_offices import REPORT

ANN, BEN = Member(10**17 + 501, "Ann Lee"), Member(10**17 + 502, "Ben Ray")
TIM = Member(10**17 + 503, "Tim Young")
ROSTER = f"""Name,Discord ID,Rating,Born,Tags,Lichess,FIDE ID
Ann Lee,{ANN.id},2000,1980-03-04,,annsaccount,400777
Ben Ray,{BEN.id},1900,,,,
Tim Young,{TIM.id},1200,{ago(0).year - 12},,,
Cleo Diaz,,1800,,,,
Dev Rao,,1700,,juniors,,
Eve Montgomery-Featherstonehaugh,,1600,,,,
"""
FIELD = [ANN, BEN, TIM, *map(Guest, ("Cleo Diaz", "Dev Rao", "Eve Montgomery-Featherstonehaugh"))]
LINK = "https://lichess.org/abcdefgh"


class BusyClub(Clubhouse, Climbers):
    def __init__(self, database):
        super().__init__(database)
        self.publisher = Publisher(self.ledger, self.director, _InThreads())

    async def html(self, in_full=False, name="Riverside Chess Club"):
        return (await self.publisher.file(self.server, name, OLGA.id, in_full)).decode()

    async def fill(self):
        await self.load(ROSTER)
        await self.enter("Ann Lee - Ben Ray 1-0\nCleo Diaz - Tim Young ½-½", ago(20))
        await self.do(close_season, "Autumn", None, None)
        await self.elo(BEN, ANN, 0, url=LINK, player_is_white=True)
        await self.elo(TIM, ANN, 0, url="https://lichess.org/children")
        await self._ladders()
        await self.import_report(REPORT)
        await self._tournaments()
        await self.team(squad=FIELD[:3], captain=ANN, tolerance=80)
        await self.card(date=str(ago(2)))
        await self.card("Dale v Riverside A\nUna Vos 0-1 Ann Lee\nDefault 0-1 Ben Ray")
        await self.fixture(ago(-5), "Moor", team="Riverside A", details="At 12 Secret Street")
        await self.team_event(["Reds", "Blues", "Greens"], TeamSystem.ROUND_ROBIN)
        await self.play("Blues", "Greens", "1-0", "½-½")
        await self.do(merging.merge_guest, "Reds One", Guest("Wang Fang"))
        await self.do(roster.rename, Guest("Greens Two"), "Gus Green")
        return self

    async def _ladders(self):
        async with self.change() as change:
            ladder = await organising.create(change, LadderWishes("Open ladder"), False, 1)
            await members.place(change, ladder, FIELD[::-1])
        await self.enter("Cleo Diaz - Dev Rao 1-0")
        async with self.change() as change:
            await organising.close(change, await ladder_called(change, None))
        await self.enter("Ben Ray - Eve Montgomery-Featherstonehaugh 1-0", ago(0))
        await self.start("ABCD")
        await self.rule(await self.challenge("DB"), "10")
        await self.challenge("CA")

    async def _tournaments(self):
        await self.create(FIELD, "Cup", format_id="knockout", format_rules={"draws": "Armageddon"})
        await self.play_round("==", "01")
        await self.score("1.2", "10")
        await self.publish()
        await self.act(rules.finish, False)
        await self.create(FIELD[:5], "Keizer season", format_id="Keizer")
        await self.play_round("10", "+-")
        await self.act(rules.finish, False)
        await self.create(FIELD, "Winter Swiss", rounds=3)
        await self.act(rules.keep_apart, [await self.entrant(n) for n in ("Ann", "Ben")], True)
        await self.play_round("10", "==", "01")
        await self.play_round("10")
        async with self.change() as change:
            for name in ("Cup", "Winter Swiss"):
                await series.add(change, await events_called(change, name), "Grand Prix")
            await series.set_rules(change, "Grand Prix", 1, True)
        await self.create(FIELD, "Spring", format_id="round robin")
        async with self.change() as change:
            await sections.split(
                change,
                (await events_called(change, "Spring"))[0],
                sections.read_sections("A 1750, B"),
            )
