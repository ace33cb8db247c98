"""A club night's results, one game a line, as people write them."""
