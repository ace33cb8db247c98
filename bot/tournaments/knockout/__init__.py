"""The knockout: its bracket, and the games that decide a level match."""
