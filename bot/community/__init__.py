"""What a club does together, by choice: shared puzzles, the weekly digest, and coaching."""
