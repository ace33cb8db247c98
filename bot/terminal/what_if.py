"""`kibitz review --what-if`."""

from rich.console import Console

from bot.errors import KibitzError
from bot.review import wording as review_wording
from bot.review.jobs import Reviewed
from bot.review.review import Review
from bot.services import Services
from bot.what_if import wording
from bot.what_if.answer import WhatIfAnswer
from bot.what_if.question.placing import place
from bot.what_if.question.setting import Setting, UnclearError
from bot.what_if.question.words import read_question


async def answer_to(services: Services, reviewed: Reviewed, question: str) -> WhatIfAnswer:
    review, asking = reviewed.review, read_question(question)
    if not asking.has_a_subject:
        raise KibitzError('--what-if takes a move or a line, such as "7...Bb6" or "4.Nxd4 exd4".')
    try:
        meant = place(asking, Setting(review))
    except UnclearError as unclear:
        raise unclear.spelt_out(review.game) from None
    return await services.what_if.answers.answer(reviewed.review_id, review, meant, None)


def print_answer(answer: WhatIfAnswer, review: Review) -> None:
    console, game = Console(markup=False, emoji=False, highlight=False), review.game
    console.print(review_wording.title(game), style="dim")
    console.print(wording.title(answer, game), style="bold")
    console.print(f"\n{answer.line.board(game)}\n")
    console.print(wording.sentences(answer))
    for heading, figure in wording.figures(answer, game):
        console.print(f"{heading}: {figure}")
    if caveat := wording.caveat(answer):
        console.print(caveat, style="dim")
