"""What a card would do: who is on each board, and what the captain should check."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

from bot.club.dates import check_played, spelt_out
from bot.club.ledger.reader import LedgerReader
from bot.club.players.likeness import spelling_key
from bot.club.players.names import Directory, Name, club_name
from bot.club.settings import OLD_GRADES_END, UNRATED
from bot.club.standings import known_players
from bot.club.values import Member, Player, Result
from bot.errors import KibitzError
from bot.imports.cards.draft import NEW, CardDraft, CardQuestion, CardTopic
from bot.imports.cards.placing import CardPlacer
from bot.teams.card import CardLine, CardPlayer
from bot.teams.organising import require_may_score
from bot.teams.scoring import CardGame, check_card, reports_like
from bot.teams.store import load_teams
from bot.teams.values import AWAY, HOME, SIDES, ClubTeams, MatchBoard, TeamMatch
from bot.tournaments.event import points_text
from bot.tournaments.points import WHITE_SCORE


@dataclass(frozen=True)
class CardPlan:
    club: ClubTeams
    match: TeamMatch  # as it stands, but with the card's date, colours and size
    games: Mapping[int, CardGame]  # by board. A player who is new has the id 0
    pool: str
    notes: Sequence[str]

    @property
    def after(self) -> TeamMatch:
        def board(own: MatchBoard) -> MatchBoard:
            if not (game := self.games.get(own.number)):
                return own
            is_rated = self.pool != UNRATED and all(p and p.visiting != 0 for p in game.players)
            return MatchBoard(own.number, game.players, game.marks, is_rated=is_rated)

        return replace(self.match, boards=list(map(board, self.match.boards)))

    @property
    def checksum(self) -> str:
        """Of what its preview shows, so that an old button records nothing else."""
        match = self.match
        boards = [
            (each.marks, each.reported, [p and (p.id, p.name, p.visiting) for p in each.players])
            for each in (*match.boards, *self.after.boards)
        ]
        shown = (match.id, match.names, match.day, self.pool, boards)
        return hashlib.sha256(repr(shown).encode()).hexdigest()[:12]


async def plan_card(reader: LedgerReader, draft: CardDraft, by: Member) -> CardPlan:
    """Raises a `CardQuestion` for the first thing that only the captain can say."""
    club, directory = await load_teams(reader), Directory(await known_players(reader))
    today = reader.settings.today
    match, lines, notes = CardPlacer(draft, club, directory, by, today).place()
    require_may_score(by, match)
    notes, games = [*draft.card.notes, *notes], {}
    for index, (number, line) in enumerate(zip(_numbers(match, lines), lines, strict=True)):
        home, away = (
            _ours(directory, line.players[side], f"{CardTopic.PLAYER} {index} {side}", draft)
            if match.teams[side]
            else _visitor(_with_rating(line.players[side], match, side))
            for side in SIDES
        )
        games[number] = CardGame((home, away), line.marks)
    games, as_stored = games | _misnumbered(match, games), match
    day = date.fromordinal(draft.day) if draft.day else min(match.day or today, today)
    if match.day and any(b.has_result and b.number not in games for b in match.boards):
        day = match.day  # a game that was finished later does not move the others
    if day != match.day:
        was = (
            f"It was down for {spelt_out(match.day)}, and" if match.day else "I see no date, so it"
        )
        notes += [f"{was} is dated {spelt_out(day)}. Give date: if that is wrong."] * bool(
            match.day or not draft.day
        )
    match = _with_room(match, games, is_whole=bool(draft.card.total))
    match = replace(
        match, day=check_played(day, today), home_has_white=_colours(match, games, lines)
    )
    event = club.event_of(match)
    pool = event.pool if event else match.pool or match.own_teams[0].pool
    plan = CardPlan(club, match, games, pool if pool == UNRATED else reader.settings.pool(pool), [])
    await check_card(reader, by, as_stored, day, plan.pool, games)
    notes += [*_about_players(plan, directory), *_about_boards(plan, draft)]
    for number, game in games.items():
        if not match.boards[number - 1].result_id:
            notes += _about_reports(number, await reports_like(reader, day, game))
    return replace(plan, notes=notes)


def _about_reports(number: int, reports: Sequence[tuple[Result, bool]]) -> list[str]:
    if same := [result for result, is_it in reports if is_it]:
        return [f"Board {number} is result {same[0].label}, and counts once."]
    return [
        f"⚠ Board {number} differs from result {result.label}, {result.first.name} v "
        f"{result.second.name}. If they are one game, an organiser should void that result."
        for result, _ in reports[:1]
    ]


def _numbers(match: TeamMatch, lines: Sequence[CardLine]) -> list[int]:
    """A game that was finished later may come alone, without its number."""
    if all(line.number for line in lines):
        return [line.number or 0 for line in lines]
    sat = {spelling_key(p.name): board.number for board in match.boards for p in board.players if p}
    known = [max(sat.get(spelling_key(p.name), 0) for p in line.players) for line in lines]
    is_a_part = match.has_begun and len(lines) < len(match.boards) and len({0, *known}) > len(lines)
    return known if is_a_part else list(range(1, len(lines) + 1))


def _misnumbered(match: TeamMatch, games: Mapping[int, CardGame]) -> dict[int, CardGame]:
    """A board below the card's last is emptied, if the card now has its two players."""

    def names(players: Sequence[Player | None]) -> list[str | None]:
        return [spelling_key(player.name) if player else None for player in players]

    pairs = [names(game.players) for game in games.values() if all(game.players)]
    below = match.boards[max(games) :]
    return {b.number: CardGame((None, None), None) for b in below if names(b.players) in pairs}


def _ours(directory: Directory, written: CardPlayer, key: str, draft: CardDraft) -> Player | None:
    if not (name := Name.read(written.name)):
        return None
    if (answer := draft.answers.get(key)) in directory.by_id:
        name = Name.of(directory.by_id[answer])
    found = directory.exact(name)
    if len(found) == 1 and not found[0].erased:
        return found[0]
    if name.user_id:
        raise KibitzError("A mention there is of nobody in a squad. Add them with /team squad.")
    if (near := found or directory.near(name)) and answer != NEW:
        options = {p.id: f"{p.name} ({'member' if p.user_id else 'guest'})" for p in near}
        options |= {} if found else {NEW: "Somebody else: a new guest"}
        raise CardQuestion(key, f"Who is {name.text}?", options)
    return Player(0, club_name(name.text))


def _with_rating(written: CardPlayer, match: TeamMatch, side: int) -> CardPlayer:
    """A correction, or an adjourned game, may come without the rating that its board has."""
    for met in (board.players[side] for board in match.boards):
        if met and spelling_key(met.name) == spelling_key(written.name):
            return CardPlayer(written.name, written.rating or met.visiting or 0)
    return written


def _visitor(written: CardPlayer) -> Player | None:
    if Name.read(written.name).user_id:
        raise KibitzError(
            "A member is mentioned on the other club's side. Keep each team to its own."
        )
    if 0 < written.rating < OLD_GRADES_END:
        raise KibitzError(
            f"{written.name} has {written.rating}, which looks like an old three-digit grade. "
            "Give four-digit ratings, or none."
        )
    visitor = Player(
        0, club_name(written.name), start_rating=written.rating or None, is_visitor=True
    )
    return visitor if written.name else None


def _with_room(match: TeamMatch, games: Mapping[int, CardGame], is_whole: bool) -> TeamMatch:
    """A card with its total says how many boards there were."""
    size = max(games)
    if size > len(match.boards) and match.event_id:
        raise KibitzError(f"That card has a board {size}, and the event has {len(match.boards)}.")
    if not is_whole or match.event_id or any(b.has_result for b in match.boards[size:]):
        size = max(size, len(match.boards))
    more = map(MatchBoard, range(len(match.boards) + 1, size + 1))
    return replace(match, boards=[*match.boards[:size], *more])


def _colours(
    match: TeamMatch, games: Mapping[int, CardGame], lines: Sequence[CardLine]
) -> bool | None:
    """Whether the home team has White on board 1. Marks that do not alternate say nothing."""
    said = {
        line.left_has_white == (number % 2 == 1)
        for number, line in zip(games, lines, strict=False)
        if line.left_has_white is not None
    }
    return said.pop() if len(said) == 1 else match.home_has_white


def _about_players(plan: CardPlan, directory: Directory) -> Iterator[str]:
    playing = [player for game in plan.games.values() for player in game.players if player]
    if not plan.match.own_teams[0].id:
        yield f"{plan.match.own_teams[0].name} becomes one of the club's teams."
    if new := [p.name for p in playing if not (p.id or p.is_visitor)]:
        yield f"New guests, on our side: {', '.join(new)}."
    for visitor in (player for player in playing if player.is_visitor):
        if directory.knows(visitor.name):
            yield f"⚠ {visitor.name} is taken for a visitor, and not for our player of that name."
    games = (game for game in plan.games.values() if game.marks in WHITE_SCORE)
    if unrated := [p.name for game in games for p in game.players if p and p.visiting == 0]:
        yield f"No rating, so recorded and not rated: {', '.join(unrated)}."


def _about_boards(plan: CardPlan, draft: CardDraft) -> Iterator[str]:
    after = plan.after

    def shown(board: MatchBoard) -> object:
        return board.marks or board.reported, [p and (p.name, p.visiting) for p in board.players]

    pairs = zip(plan.match.boards, after.boards, strict=True)
    if changed := [
        str(old.number) for old, new in pairs if old.has_result and shown(old) != shown(new)
    ]:
        yield f"⚠ It replaces what is recorded for board {', '.join(changed)}."
    if still_open := [
        str(board.number) for board in after.boards if not (board.marks or board.reported)
    ]:
        yield f"No result yet on board {', '.join(still_open)}. Enter the card again when there is."
    total = draft.card.total
    if total and sorted(total) != sorted(map(after.points, (HOME, AWAY))):
        yield (
            f"⚠ The card's total is {'–'.join(map(points_text, total))}, but its boards add up to "
            f"{after.score_text}. I go by the boards."
        )
