"""Pure chess: typed findings from boards and lines. The words are in `bot.sentences`."""
