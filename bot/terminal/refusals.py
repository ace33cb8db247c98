"""Errors as the terminal shows them."""

import sys

from bot.errors import KibitzError, Question

REFUSED = 2


def complain(error: KibitzError, subject: str = "") -> None:
    text = str(error)
    if isinstance(error, Question) and error.options:
        if error.options[0].key == "game":
            text += f" Give --game 1 to {len(error.options)}, or --all."
        else:
            choices = (f"--answer {o.key}={o.value} ({o.label})" for o in error.options)
            text += f" Correct the text, or add {' or '.join(choices)}."
    print("kibitz:", subject + " ".join(text.split()), file=sys.stderr)
