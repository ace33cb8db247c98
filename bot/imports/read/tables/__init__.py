"""Tables of results, in CSV, XLSX or a saved web page."""
