"""Getting games played: two opponents find a time for theirs."""
