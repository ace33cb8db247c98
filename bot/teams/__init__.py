"""Teams: squads, fixtures, line-ups and match cards, against other clubs or each other."""
