from tests.e2e.driver import mention, text_of
from tests.samples import SCHOLAR, pgn
from tests.standins.discord.world import Upload


def file(text, encoding, name="game.pgn"):
    return Upload(name, text.encode(encoding))


async def test_a_review_of_a_legacy_file_names_the_encoding(d, ann):
    czech = file(pgn(SCHOLAR, White="Kovář, Jiří"), "cp1250")
    for message in (
        await d.run(ann, "review", file=czech),
        await d.posted(await d.say(ann, "", czech)),
    ):
        shown = text_of(await d.finished(message))
        assert "Kovář, Jiří" in shown and "read as Windows-1250" in shown


async def test_the_encoding_is_named_in_a_question_and_after_it(d, ann):
    unfinished = file(pgn("d4 d5 c4 e6", "*", White="Kovář, Jiří"), "cp1250")
    question = await d.run(ann, "review", file=unfinished)
    assert "Windows-1250" in text_of(question)
    await d.click(ann, question, "Draw")
    assert "Windows-1250" in text_of(await d.finished(await d.posted(question)))


async def test_the_option_overrides_the_guess(d, olga):
    [choice] = (await d.autocomplete(olga, "review", "encoding", "macin")).data["choices"]
    game = file(pgn(SCHOLAR, White="Jörg Müller"), "mac-roman")
    review = await d.finished(await d.run(olga, "review", file=game, encoding=choice["value"]))
    assert "Jörg Müller" in text_of(review)
    roster = file("Name,Rating\nJörg Müller,1700\n", "cp850", "roster.csv")
    preview = text_of(await d.run(olga, "club import", file=roster, encoding="cp850"))
    assert "Jörg Müller 1700" in preview and "read as CP850" in preview
    assert "no encoding called" in text_of(await d.run(olga, "review", file=game, encoding="mars"))


async def test_a_refusal_by_mention_has_its_cause_and_the_encoding(d, ann):
    forfeit = file(pgn("", "+/-", White="Kovář, Jiří"), "cp1250")
    refusal = text_of(await d.posted(await d.say(ann, mention(d.me), forfeit)))
    assert "forfeit" in refusal and "Windows-1250" in refusal
