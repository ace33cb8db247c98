"""One game at a time: reporting, confirming, disputing and correcting its result."""
