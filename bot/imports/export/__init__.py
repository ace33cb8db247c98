"""A club's results as a file that Kibitz, and any spreadsheet, reads back."""
