"""Reports for rating offices, and the particulars and details that go in them."""
