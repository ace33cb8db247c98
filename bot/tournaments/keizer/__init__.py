"""The Keizer system: a season for whoever turns up, in which a win is worth the opponent."""
