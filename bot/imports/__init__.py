"""Many results at once: a sheet or a file is read, matched, previewed and then recorded."""
