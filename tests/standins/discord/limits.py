"""Rate limits. Discord publishes none for these routes: the figures are those commonly seen."""

import re
import time

# A pattern of "METHOD path" whose group names the bucket, its requests, and its seconds.
ROUTES = (
    (r"((?:POST|PATCH|DELETE) channels/\d+/messages)", 5, 5),
    (r"\w+ (webhooks/\d+/[^/]+)", 5, 2),
)


class RateLimits:
    def __init__(self):
        self._windows = {}  # bucket -> (when it resets, requests left)

    def spend(self, request):
        """The headers of the reply, and how long to wait if the request is one too many."""
        for pattern, most, seconds in ROUTES:
            if match := re.match(pattern, request):
                now = time.monotonic()
                resets, left = self._windows.get(match[1], (0, 0))
                if now >= resets:
                    resets, left = now + seconds, most
                self._windows[match[1]] = (resets, max(0, left - 1))
                headers = {
                    "X-RateLimit-Bucket": re.sub(r"\d+", "", match[1]),
                    "X-RateLimit-Limit": str(most),
                    "X-RateLimit-Remaining": str(max(0, left - 1)),
                    "X-RateLimit-Reset-After": f"{resets - now + 0.001:.3f}",
                }
                return headers, None if left else resets - now
        return {}, None
