"""/healthz and Prometheus's /metrics, for whoever runs the process."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import asynccontextmanager

import sqlalchemy as sa
from aiohttp import web
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Gauge,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.core import CounterMetricFamily
from prometheus_client.registry import Collector

from bot.errors import KibitzError
from bot.runtime.listening import listening
from bot.services import Services

_DATABASE_SECONDS = 3


@asynccontextmanager
async def monitored(
    services: Services, checks: Mapping[str, Callable[[], bool]]
) -> AsyncIterator[None]:
    settings = services.settings.monitoring
    if not settings.port:
        yield
        return
    registry = _registry(services)

    async def health(_: web.Request) -> web.Response:
        found = {name: check() for name, check in checks.items()}
        found["database"] = await _database_answers(services)
        found["engines"] = services.engines.is_well
        return web.json_response(found, status=200 if all(found.values()) else 503)

    async def metrics(_: web.Request) -> web.Response:
        return web.Response(
            body=generate_latest(registry), headers={"Content-Type": CONTENT_TYPE_LATEST}
        )

    app = web.Application()
    app.add_routes([web.get("/healthz", health), web.get("/metrics", metrics)])
    async with listening(web.AppRunner(app), settings.host, settings.port, "monitoring.port"):
        yield


async def _database_answers(services: Services) -> bool:
    try:
        async with asyncio.timeout(_DATABASE_SECONDS), services.database.read() as connection:
            await connection.execute(sa.select(1))
    except (KibitzError, TimeoutError):
        return False
    return True


def _registry(services: Services) -> CollectorRegistry:
    registry, queue, pool = CollectorRegistry(), services.review.queue, services.engines
    ProcessCollector(registry=registry)
    gauges: dict[str, tuple[str, Callable[[], float]]] = {
        "reviews_waiting": ("Games in the queue", lambda: queue.waiting),
        "reviews_running": ("Games being analysed", lambda: queue.running),
        "reviews_done": ("Games analysed since the start", lambda: queue.done),
        "reviews_failed": ("Games that failed since the start", lambda: queue.failed),
        "engines": ("Engine processes alive", lambda: len(pool.pids)),
        "engines_replaced": ("Engines replaced since the start", lambda: pool.replaced),
    }
    for name, (meaning, read) in gauges.items():
        Gauge(f"kibitz_{name}", meaning, registry=registry).set_function(read)
    registry.register(_UnknownLinks(services.finder.unknown_links))
    return registry


class _UnknownLinks(Collector):
    def __init__(self, by_host: Mapping[str, int]) -> None:
        self._by_host = by_host

    def collect(self) -> Iterator[CounterMetricFamily]:
        meaning = "Addresses that look like a game's and were not understood"
        family = CounterMetricFamily("kibitz_unknown_links", meaning, labels=["site"])
        for host, count in self._by_host.items():
            family.add_metric([host], count)
        yield family
