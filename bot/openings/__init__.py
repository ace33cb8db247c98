"""What a member plays in the opening, what to mend there, and what they have prepared."""
