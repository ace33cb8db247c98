"""A club's public pages, as one file or served live."""
