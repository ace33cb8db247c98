"""What if another move had been played: reading the question, and answering it."""
