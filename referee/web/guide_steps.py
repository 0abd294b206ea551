"""What each step of the guided way sees on the table, what it asks for, and whether it is done."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from referee.arrays import Array, Image
from referee.calibrate.directions import houses_in
from referee.calibrate.picking import FEWEST_TILES, box_on_table, is_known, tiles_in
from referee.calibrate.profile import Profile
from referee.calibrate.proof import PICTURE_FAULTS, proof_of
from referee.calibrate.quality import ViewQuality
from referee.calibrate.seating import SEAT_WIDTH_H, HandWatch
from referee.calibrate.trial_slaps import CLEAR_S, THUD_WITHIN_S
from referee.errors import RefereeError
from referee.judging.aim import aim_of
from referee.judging.seats import owner
from referee.rules.players import FEWEST_PLAYERS, Player
from referee.show.zoom import zoom_on
from referee.tracking.seats import hours_apart
from referee.web.exchange import Json, home, say
from referee.web.guide import Guide
from referee.web.shelf import KIT

_PATIENCE_S, _NO_HAND_S = 6.0, 15.0  # before a hand that does not count is remarked on; and before the lack of one
_TRIES = 2  # of a slap that is not seen, or not heard


@dataclass(frozen=True)
class Sight:
    """What a step has to go by. `view` is None until the camera's picture has been graded."""

    guide: Guide
    view: ViewQuality | None
    picture: Image | None
    profile: Profile | None  # of the last game
    is_listening: bool

    @property
    def is_same_place(self) -> bool:
        view, camera = self.guide.view, home().station.loop.device_name
        return bool(self.profile and view and not self.profile.mismatch(view, camera))

    @property
    def is_first_evening(self) -> bool:
        return not (self.profile or self.guide.has_box) and home().shelf.taught_ids() == [KIT]


@dataclass(frozen=True)
class Status:
    title: str
    is_done: bool = False
    remark: str = ""  # what to mend, or what was found
    details: Json = field(default_factory=dict)
    is_waiting: bool = False  # for the camera, so that there is nothing to ask for yet
    has_hands: bool = False  # in the ring; the game must begin with a clear view of it


def _camera(sight: Sight) -> Status:
    words, view = say(), sight.view
    title = words("guide.camera.first" if sight.is_first_evening else "guide.camera")
    if view is None:
        return Status(title)
    faults = [key for key in PICTURE_FAULTS if key in view.advice]
    if len(tiles_in(view.reading)) < FEWEST_TILES:
        causes = [words(f"advice.{key}") for key in faults[:1] if key in ("shaky", "dark", "colourless", "blurred")]
        offer = [] if home().station.uses_phone or sight.profile else [words("guide.camera.try_phone")]
        return Status(title, remark=" ".join([words("guide.camera.no_tiles"), *(causes or offer)]))
    return Status(title, not faults, _advice(faults[0]) if faults else words("guide.camera.done"))


def _advice(key: str) -> str:
    """A phone is asked for more pixels before anyone is asked to move it."""
    station = home().station
    if key in ("small", "far_small", "small_dice") and station.uses_phone and station.phone.ask_for_more():
        return say()("guide.more_pixels")
    return say()(f"advice.{key}")


def _box(sight: Sight) -> Status:
    words = say()
    if sight.view is None:
        return Status(words("guide.box"), is_waiting=True)
    if len(tiles_in(sight.view.reading)) < FEWEST_TILES:
        return Status(words("guide.box"), remark=words("guide.camera.no_tiles"))
    if is_known(sight.view.reading):
        return Status(words("guide.box"), True, words("guide.box.done"))
    if _picks_another_box(sight):
        return Status(words("guide.box"), is_waiting=True)
    return Status(words("guide.box.strange"), False, words("guide.box.teach"), {"teach": sight.is_first_evening})


def _picks_another_box(sight: Sight) -> bool:
    """Chooses the box that knows the tiles on the table, if there is one."""
    shelf, boxes = home().shelf, {}
    if sight.picture is None or sight.view is sight.guide.strange:
        return False
    for box_id in set(shelf.taught_ids()) - {shelf.chosen}:
        with suppress(RefereeError):  # "My boxes" names a damaged one
            boxes[box_id] = shelf.box(box_id)
    if (found := box_on_table(sight.picture, boxes)) is None:
        sight.guide.strange = sight.view
        return False
    shelf.choose(found)
    return True


def stack_px(guide: Guide, view: ViewQuality) -> Array | None:
    return view.stack_px if guide.stack_at is None else guide.stack_at * view.reading.size_wh


def _ring(sight: Sight) -> Status:
    words, view = say(), sight.view
    is_strange = bool(view and view.reading.ring and not is_known(view.reading))
    if view is None or (is_strange and _picks_another_box(sight)):
        return Status(words("guide.ring"), is_waiting=True)
    checks = proof_of(view, stack_px(sight.guide, view) is not None)
    faults = [fault for check in checks for fault in check.faults]
    notes = [words(f"advice.{key}") for key in view.advice if key not in faults]
    remark = _advice(faults[0]) if faults else " ".join([words("guide.ring.done"), *notes[:1]])
    details = {
        "checks": {check.name: not check.faults for check in checks},
        "die_px": round(view.die_px),
        "is_strange": is_strange,
    }
    return Status(words("guide.ring"), not faults, words("guide.box.strange") if is_strange else remark, details)


def _houses(sight: Sight) -> Status:
    words, standing = say(), sight.guide.houses
    if (reading := standing.reading) is None:
        return Status(words("guide.houses"), remark=words("guide.houses.unseen"))
    zoom, ways = np.array(zoom_on(reading)), standing.directions.shown(reading)

    def shares(point_px: Array) -> list[float]:
        return [round(float(share), 3) for share in (point_px / reading.size_wh - zoom[:2]) / zoom[2:]]

    houses = [
        {
            "colour": colour,
            "way": ways[colour],
            "at": shares(reading.ring[houses_in(reading)[colour]].outline.centre),
            "sides": {way: shares(point) for way, point in sides.items()},
        }
        for colour, sides in standing.directions.sides(reading).items()
    ]
    left = standing.unanswered
    remark = words("guide.houses.next", house=words.colour(left[0])) if left else words("guide.houses.done")
    return Status(words("guide.houses"), not left, remark, {"houses": houses, "is_required": bool(left)})


def _players(sight: Sight) -> Status:
    players, words = sight.guide.players, say()
    is_alone = 0 < len(players) < FEWEST_PLAYERS
    remark = words("guide.players.begins", name=players[0].name) if players else words("guide.players.tap")
    is_done = sight.guide.has_players and not is_alone and not sight.guide.was_asked_for
    return Status(words("guide.players"), is_done, remark, {"is_required": is_alone})


def _sound(sight: Sight) -> Status:
    return Status(say()("guide.sound"), sight.profile is not None and not sight.guide.was_asked_for)


def _seats(sight: Sight) -> Status:
    guide, words = sight.guide, say()
    remark = _seat_by_hand(guide) if unseated(guide) else ""
    if (player := unseated(guide)) is None:
        return Status(words("guide.seats.all"), True, words("guide.seats.check"), has_hands=_has_hands(guide))
    last = {one.name: one.hour for one in sight.profile.players} if sight.profile and sight.is_same_place else {}
    details = {"asked": player.name, "can_repeat": all(last.get(one.name) for one in guide.players)}
    return Status(words("guide.seats", name=player.name), False, remark, details)


def unseated(guide: Guide) -> Player | None:
    return next((player for player in guide.players if player.hour is None), None)


def _hands(guide: Guide) -> HandWatch:
    watch = home().station.observe("hands", HandWatch)
    watch.table = guide.houses.reading
    return watch


def _has_hands(guide: Guide) -> bool:
    return bool(guide.players and (watch := _hands(guide)).visits(watch.t - CLEAR_S))


def _seat_by_hand(guide: Guide) -> str:
    """Seats the player who is asked for, if their hand lies in the ring. Otherwise it may say why none counts."""
    watch, player, words = _hands(guide), unseated(guide), say()
    if watch.table is None or player is None:
        return words("guide.seats.tap")
    seated = {one.hour: one.name for one in guide.players if one.hour is not None}
    visits = watch.visits(watch.t - CLEAR_S)
    names = [[name for hour, name in seated.items() if hours_apart(one.hour, hour) < SEAT_WIDTH_H] for one in visits]
    if guide.clear_since is None and watch.t and all(names):
        guide.clear_since = watch.t
    waited_s = time.monotonic() - guide.step_began
    if guide.clear_since is not None and (resting := watch.resting(seated)):
        guide.seat(player.name, resting.hour)
        guide.palms[resting.hour] = resting.palm
    elif visits and waited_s > _PATIENCE_S:
        return words("guide.seats.taken", name=names[0][0]) if all(names) else words("guide.seats.alone")
    elif waited_s > _NO_HAND_S:
        return words("guide.seats.unseen")
    return ""


def _slap(sight: Sight) -> Status:
    guide, words, reading, trial = sight.guide, say(), sight.guide.houses.reading, sight.guide.trial
    if not guide.players or reading is None or (sight.is_same_place and not guide.was_asked_for):
        return Status(words("guide.slap.skipped"), True)
    title, has_hands = words("guide.slap", name=guide.players[0].name), _has_hands(guide)
    trial.follow(_hands(guide), list(home().station.loop.thuds))
    if (slap := trial.best) is None:
        if trial.missed >= _TRIES:
            return Status(title, True, words("guide.slap.blind"), has_hands=has_hands)
        is_late = time.monotonic() - guide.step_began > _NO_HAND_S
        return Status(title, remark=words("guide.slap.missed") if trial.missed or is_late else "")
    aim = aim_of(slap.contact, reading)
    at = reading.ring[aim.places.argmax()].outline.centre if aim and aim.places.max() > aim.rest else slap.contact.tip
    details = {"seen": True, "heard": slap.is_heard, "at": np.round(at / reading.size_wh, 3).tolist()}
    if slap.is_heard or not sight.is_listening:
        name = owner(guide.players, slap.contact.hour)
        who = words("guide.slap.who", name=name) if name else words("guide.slap.nobody")
        remark = f"{words('guide.slap.heard' if slap.is_heard else 'guide.slap.seen')} {who}"
        return Status(title, True, remark, details, has_hands=has_hands)
    if time.monotonic() - slap.at < THUD_WITHIN_S:
        return Status(title, details=details)
    is_done = len(trial.slaps) >= _TRIES
    remark = words("guide.slap.silent" if is_done else "guide.slap.again")
    return Status(title, is_done, remark, details, has_hands=has_hands)


def _start(sight: Sight) -> Status:
    return Status(say()("guide.start"))


STATUS_OF: dict[str, Callable[[Sight], Status]] = {
    "camera": _camera,
    "box": _box,
    "ring": _ring,
    "houses": _houses,
    "players": _players,
    "sound": _sound,
    "seats": _seats,
    "slap": _slap,
    "start": _start,
}
