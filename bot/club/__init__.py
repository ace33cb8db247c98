"""A server's players, results and ratings."""
