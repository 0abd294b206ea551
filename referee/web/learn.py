"""Routes for teaching under the playing camera, which takes the pictures itself."""

from __future__ import annotations

import logging
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from flask import Blueprint, Response

from referee.box import proposer
from referee.box.draft import FROM_TABLE, Draft
from referee.box.draft_store import photo_path
from referee.box.gathering import BACKS, STAGES, TILES, Still, first_stage, gather, poor_pictures
from referee.box.questions import faces
from referee.box.store import picture_key
from referee.calibrate.stills import StillTaker
from referee.errors import RefereeError
from referee.files.disk import write_bytes
from referee.files.photos import jpeg
from referee.rules.ring import HOUSES
from referee.rules.words import keyword
from referee.sources.frames import Frame
from referee.web.exchange import Home, Json, given, home, picture_response, say
from referee.web.teach import item_address

routes = Blueprint("learn", __name__)
_MOST_WAITING = 8  # still pictures that a slow computer has not looked at yet
_FEWEST_GEMS = 2
_log = logging.getLogger(__name__)


class Gatherer:
    """Takes still pictures on the camera's thread, and adds their pieces to a draft on a thread of its own."""

    def __init__(self, state: Home, box_id: str) -> None:
        self._home, self._box_id = state, box_id
        self.stage = first_stage(state.shelf.draft(box_id))
        self.problem: RefereeError | None = None
        self._taker, self._worker = StillTaker(), ThreadPoolExecutor(1, "gatherer")
        self._waiting: deque[Future[None]] = deque(maxlen=_MOST_WAITING)
        self.is_over = False

    @property
    def is_busy(self) -> bool:
        return not all(one.done() for one in list(self._waiting))

    def update(self, frame: Frame) -> None:
        if not self.is_over and (still := self._taker.update(frame, may_be_restless=not self.is_busy)):
            if len(self._waiting) == _MOST_WAITING:
                self._waiting[0].cancel()
            self._waiting.append(self._worker.submit(self._add, still))

    def enter(self, stage: str) -> None:
        self.stage = stage
        self._taker.look_again()

    def _add(self, still: Still) -> None:
        shelf, content = self._home.shelf, jpeg(still.picture, 92)
        try:
            before, stage, photo = shelf.draft(self._box_id), self.stage, FROM_TABLE + picture_key(content)
            due = gather(draft := before.copy(), still, photo, stage)
            with self._home.work:
                if self.is_over or self.stage != stage or shelf.draft(self._box_id) is not before:
                    return self._taker.look_again()  # a tap came in between
                if photo in draft.photos:
                    write_bytes(photo_path(shelf.draft_folder(self._box_id), photo), content)
                shelf.keep_draft(self._box_id, draft, "photos")
                self.problem = None
                if due != stage:
                    self.enter(due)
        except RefereeError as error:
            self.problem = error
        except Exception:
            _log.exception("a still picture could not be read")

    def close(self) -> None:
        self.is_over = True
        self._worker.shutdown(wait=False, cancel_futures=True)


def _gatherer(box_id: str) -> Gatherer:
    home().shelf.draft(box_id)
    return home().station.observe(f"gatherer {box_id}", partial(Gatherer, home(), box_id))


@routes.get("/drafts/<box_id>/table")
def progress(box_id: str) -> Json:
    gatherer, words, station = _gatherer(box_id), say(), home().station
    is_busy, stage, draft = gatherer.is_busy, gatherer.stage, home().shelf.draft(box_id)
    tiles, backs = draft.of_form("tile"), draft.of_form("back")
    ticks = _faces_and_houses(box_id, draft) if stage == "dice" else []
    if stage == "backs":
        ticks = [{"picture": item_address(box_id, item)} for item in backs] + [{}] * (BACKS - len(backs))
    missing = sum("picture" not in tick for tick in ticks)
    poor = None if stage == "backs" else poor_pictures(draft, "tile" if stage == "tiles" else "die")
    if fault := station.fault:
        remark = words(f"camera.{fault}")
    elif gatherer.problem:
        remark = gatherer.problem.worded(words.language)
    elif poor == "small" and station.uses_phone and station.phone.ask_for_more():
        remark = words("guide.more_pixels")
    elif poor:
        remark = words(f"learn.{poor}")
    elif stage == "tiles":
        remark = words("learn.tiles.count", count=len(tiles), all=TILES) if tiles else words("guide.camera.no_tiles")
    else:
        remark = words(f"learn.{stage}.{'more' if missing else 'done'}")
    return {
        "stage": stage,
        "stages": STAGES,
        "title": words(f"learn.{stage}"),
        "remark": remark,
        "outlines": [item.polygon for item in tiles if stage == "tiles" and (item.photo or "").startswith(FROM_TABLE)],
        "ticks": ticks,
        "has_pieces": bool(draft.items),
        "has_tiles": bool(tiles),
        "is_done": stage == "dice" and not (missing or poor),
        "is_busy": is_busy,
        "is_over": gatherer.is_over,
        "is_faulty": bool(fault or gatherer.problem),
        "needs_photos": bool(poor or fault),
    }


def _faces_and_houses(box_id: str, stored: Draft) -> list[Json]:
    """Each with its picture once it has been seen, going by the proposed labels. Colours not yet seen are blanks."""
    draft = proposer.completed(stored, before="hands")[0]
    houses = [{"picture": item_address(box_id, group[0])} for group in draft.groups("house")]
    ticks: list[Json] = []
    for face in faces(draft):
        item = next((item for item in draft.of_form("die") if item.label == {"kind": "die"} | face), None)
        ticks.append({"face": face} | ({"picture": item_address(box_id, item)} if item else {}))
    unseen_houses = max(0, HOUSES - len(houses))
    blanks = 2 * unseen_houses + max(0, _FEWEST_GEMS - len(draft.gems))
    return [*houses, *[{}] * unseen_houses, *ticks, *[{}] * blanks]


@routes.get("/drafts/<box_id>/table/picture")
def picture(box_id: str) -> Response:
    frame = home().station.frame
    return Response(status=204) if frame is None else picture_response(frame.picture)


@routes.post("/drafts/<box_id>/table/stage")
def open_stage(box_id: str) -> Json:
    """Back at the tiles, all that was gathered is forgotten. Undo brings it back."""
    stage, gatherer = keyword(given("stage", str), STAGES, "stage"), _gatherer(box_id)
    with home().work:
        if stage == "tiles":
            home().shelf.keep_draft(box_id, Draft(), "photos")
        gatherer.enter(stage)
    return {}


@routes.post("/drafts/<box_id>/table/enter")
def enter(box_id: str) -> Json:
    if _gatherer(box_id).is_over:
        home().station.stop_observing(f"gatherer {box_id}")
    return {}


@routes.post("/drafts/<box_id>/table/leave")
def leave(box_id: str) -> Json:
    """What is laid on the table from now on is not added, and other devices go on too."""
    _gatherer(box_id).is_over = True
    return {}
