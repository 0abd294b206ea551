"""The route that streams the game's events to other programs, as server-sent events."""

from __future__ import annotations

from collections.abc import Iterator

from flask import Blueprint, Response, current_app, request
from flask.blueprints import BlueprintSetupState

from referee.play.events import Broadcast
from referee.play.loop import Observer

routes = Blueprint("events", __name__)
_HEARTBEAT_S = 1.0  # only a write finds out that the listener has gone


def observe(setup: BlueprintSetupState, observer: Observer) -> None:
    """Of every game that the app plays. An app that only settles photos may have no station."""
    if station := setup.app.extensions["referee"].station:
        station.loop.observers.append(observer)


@routes.record_once
def _listen(setup: BlueprintSetupState) -> None:
    setup.app.extensions["events"] = broadcast = Broadcast()
    observe(setup, broadcast)


@routes.get("/events")
def stream() -> Response:
    """From now on, or from after the event that a reconnecting listener names."""
    broadcast: Broadcast = current_app.extensions["events"]
    last = min(request.headers.get("Last-Event-ID", broadcast.count, int), broadcast.count)
    return Response(_messages(broadcast, last), mimetype="text/event-stream", headers={"Cache-Control": "no-store"})


def _messages(broadcast: Broadcast, last: int) -> Iterator[str]:
    yield "retry: 1000\n\n"
    while True:
        events = broadcast.after(last, _HEARTBEAT_S)
        last = events[-1][0] if events else max(last, 0)
        yield "".join(f"id: {number}\ndata: {line}\n\n" for number, line in events) or ":\n\n"
