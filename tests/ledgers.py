"""A whole ledger, as `Services` builds it, and the shortest way to get a game into one."""

from bot.club.ledger.ledger import Ledger
from bot.club.results.questions import ResultReports
from bot.runtime.processes import Processes, in_thread
from bot.storage.drafts import DraftStore
from bot.teams.links import ClubLinks, ServerBoardsAndTeams

JUST_DRAWN = 2**31 - 1  # for a button whose message no change has come after


class InThreads(Processes):
    def charged_to(self, *payers):
        return in_thread


def ledger_of(database):
    return Ledger(database, InThreads(), ServerBoardsAndTeams, ClubLinks)


async def report_new_game(ledger, server, reporter, game):
    """If it is taken for an earlier game, the reporter answers that it was another."""
    reports = ResultReports(ledger, DraftStore(ledger.database))
    handled = await reports.file(server, reporter, game)
    if handled.draft_id:
        handled = await reports.answer(server, reporter, handled.draft_id, is_same_game=False)
    return handled.filed.outcome
