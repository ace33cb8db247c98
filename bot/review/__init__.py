"""Game + Analysis -> Review, and what is made from a review."""
