"""`/metrics`. Everything is counted in plain numbers, and shaped for Prometheus when it asks."""

import multiprocessing
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate

from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Metric,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from agentteam.api.admission import Admission
from agentteam.api.histogram import Histogram
from agentteam.api.operations import Access, Operation, admit
from agentteam.api.parsing import parse_query, query_fields
from agentteam.api.responses import fail, new_request_id
from agentteam.cluster.node import Node
from agentteam.services import Services
from agentteam.storage import Query

PATH = "/metrics"
PREFIX = "agentteam_"
BATCH_SIZES = (1, 2, 4, 8, 16, 32, 64, 128, 256)


def _histogram(
    name: str, meaning: str, tallies: Mapping[str, Histogram], label: str = ""
) -> Metric:
    family = HistogramMetricFamily(PREFIX + name, meaning, labels=[label] if label else [])
    for key, tally in tallies.items():
        bounds = [*(str(float(bound)) for bound in tally.bounds), "+Inf"]
        buckets = list(zip(bounds, accumulate(tally.counts), strict=True))
        family.add_metric([key] if label else [], buckets, tally.total)
    return family


def _by(family: CounterMetricFamily | GaugeMetricFamily, values: Mapping[str, int]) -> Metric:
    for key, value in values.items():
        family.add_metric([key], value)
    return family


def _counter(name: str, meaning: str, label: str, values: Mapping[str, int]) -> Metric:
    return _by(CounterMetricFamily(PREFIX + name, meaning, labels=[label]), values)


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(PREFIX + name, meaning, value)


class Metrics(Collector):
    def __init__(
        self, im: Services, node: Node, admission: Admission, operations: Sequence[Operation]
    ) -> None:
        self._im, self._node, self._door, self._operations = im, node, admission, operations
        self._queries: dict[str, Histogram] = defaultdict(Histogram)
        self._batches, self._lag = Histogram(BATCH_SIZES), Histogram()
        self._process = ProcessCollector(registry=CollectorRegistry())
        im.store.db.observers.append(self._on_statement)
        node.db.observers.append(self._on_statement)
        im.sender.batch_observers.append(self._batches.add)
        im.sequencer.lag_observers.append(self._lag.add)

    def _on_statement(self, query: Query, _sql: str, seconds: float) -> None:
        self._queries[query.name].add(seconds)

    def collect(self) -> Iterable[Metric]:
        families = [*self._requests(), *self._work(), *self._cluster(), *self._process.collect()]
        # Workers share a port, so each scrape meets one of them; their series must not mix.
        if multiprocessing.parent_process():
            for family in families:
                for sample in family.samples:
                    sample.labels["worker"] = str(os.getpid())
        return families

    def _requests(self) -> Iterator[Metric]:
        used = {f"{op.method} {op.path}": op for op in self._operations if op.answered}
        answers = CounterMetricFamily(
            PREFIX + "requests", "Requests answered.", labels=["route", "status"]
        )
        for route, operation in used.items():
            for status, count in operation.answered.items():
                answers.add_metric([route, str(status)], count)
        yield answers
        times = {route: operation.seconds for route, operation in used.items()}
        yield _histogram("request_seconds", "Time to answer a request.", times, "route")
        yield _gauge("requests_in_hand", "Requests read and not yet answered.", self._door.working)
        capacity = self._door.capacity
        yield _by(
            GaugeMetricFamily(PREFIX + "turns_waiting", "Work waiting its turn.", labels=["kind"]),
            {kind: turns.waiting for kind, turns in capacity.turns.items()},
        )
        yield _gauge("unsent_bytes", "Answers and frames not yet read.", capacity.unsent.total)
        yield CounterMetricFamily(
            PREFIX + "unsent_discards",
            "Connections cut, and queues dropped, to free unsent bytes.",
            capacity.unsent.discarded,
        )

    def _work(self) -> Iterator[Metric]:
        im, pool = self._im, self._im.store.db.pool
        yield _histogram("query_seconds", "Time of each named statement.", self._queries, "query")
        yield _histogram("commit_batch_size", "Sends in one transaction.", {"": self._batches})
        yield _histogram(
            "delivery_lag_seconds", "From hearing of a commit to pushing it.", {"": self._lag}
        )
        yield _gauge("sockets", "Open event streams.", im.hub.count)
        yield _counter("sockets_closed", "Event streams that ended.", "reason", im.hub.closed)
        yield _gauge("daemons", "Connected daemons.", len(im.agents.daemons))
        swept = {**im.sweeper.swept, "deliveries": im.agents.sweeper.dropped}
        yield _counter("swept_rows", "Rows deleted by the sweeps.", "kind", swept)
        yield _gauge(
            "backfills_unfinished", "Backfills with work left.", len(im.backfills.unfinished)
        )
        yield _by(
            GaugeMetricFamily(
                PREFIX + "pool_connections", "Database connections.", labels=["state"]
            ),
            {"idle": pool.idle, "borrowed": pool.borrowed},
        )
        yield _gauge("pool_waiting", "Tasks waiting for a database connection.", pool.waiting)

    def _cluster(self) -> Iterator[Metric]:
        node = self._node
        yield _gauge("peers", "Other processes whose heartbeat is moving.", node.peers.alive)
        yield _gauge(
            "bus_connected", "1 while NATS is connected.", bool(node.bus and node.bus.is_connected)
        )
        yield _counter(
            "hints",
            "Hints passed between processes.",
            "direction",
            {"published": node.published, "received": node.received},
        )
        yield CounterMetricFamily(
            PREFIX + "bus_messages_ignored", "Malformed or unsigned bus messages.", node.ignored
        )
        yield _counter("hint_losses", "Fallbacks to the database.", "cause", node.losses)


class MetricsPage:
    path = PATH

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request_id = new_request_id()
        try:
            await admit(scope["state"]["im"], scope, Access.OPERATOR, needs_capacity=False)
            parse_query(query_fields(scope), None)
            text = generate_latest(scope["state"]["metrics"])
        except Exception as error:
            await fail(scope, send, error, request_id)
            return
        # A connection that stayed open would show the same worker for ever.
        headers = {
            "request-id": request_id.decode(),
            "connection": "close",
            "cache-control": "no-store",
        }
        await Response(text, 200, headers, CONTENT_TYPE_LATEST)(scope, receive, send)
