"""A server's results as one record, in which every change is whole and can be undone."""
