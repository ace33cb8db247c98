"""From a member's words to a side line: `words` reads them, and `placing` finds their position."""
