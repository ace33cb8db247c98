"""Typed findings from boards and lines, with no words. `reasons` asks all the detectors."""
