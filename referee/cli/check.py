"""referee check"""

from __future__ import annotations

import glob
import json
import os
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

import numpy as np

from referee import checking
from referee.assets import shipped
from referee.box.store import load_box
from referee.calibrate.profile import load_profile
from referee.calibrate.quality import assess
from referee.cli.console import SUCCESS, UNSURE, UNUSABLE, Progress, complain, tell
from referee.errors import RefereeError
from referee.files.disk import refuse_overwriting
from referee.files.memory import within_memory
from referee.files.photos import PHOTO_SUFFIXES, photos_in, save_picture
from referee.rules.options import parse_hands, parse_point, parse_taken
from referee.rules.ring import Roll
from referee.show.wording import Wording
from referee.table.ruling import rule, with_piece


def check(args: Namespace) -> int:
    given = [*args.photos, *([shipped("sample_images/thief.jpg")] if args.sample else [])]
    if not given:
        raise RefereeError("name a photo to check, or try --sample", de="nenne ein Foto, oder probiere --sample")
    checker, progress, statuses = _Checker(args), Progress("photos"), set()
    paths = [path for entry in given for path in _expanded(entry)]
    for number, (path, out) in enumerate(zip(paths, _outputs(paths, args.out), strict=True), 1):
        try:
            with within_memory(path):
                statuses.add(checker.check(path, out))
        except RefereeError as error:
            statuses.add("error")
            complain(reason := error.worded(Wording(args.lang).language))
            if args.json:
                empty: dict[str, object] = {
                    "thief": None,
                    "roll": None,
                    "hands": {},
                    "ring": [],
                    "trail": [],
                    "dice": [],
                    "loose": [],
                }
                print(json.dumps({"image": str(path), "status": "error", "reason": reason} | empty), flush=True)
        progress(number, len(paths))
    return UNUSABLE if "error" in statuses else UNSURE if "unsure" in statuses else SUCCESS


def _expanded(path: Path) -> list[Path]:
    """Windows' shells hand `*.jpg` over as it is."""
    is_pattern = not os.path.lexists(path) and ("*" in str(path) or "?" in str(path))
    found = map(Path, sorted(glob.glob(str(path).replace("[", "[[]")))) if is_pattern else [path]
    return [photo for entry in found for photo in photos_in(entry)] or [path]


def _outputs(paths: list[Path], out: Path | None) -> list[Path | None]:
    """`--out` names the picture for one photo, or a folder for any number."""
    if out is None:
        return [None] * len(paths)
    is_picture = out.suffix.lower() in PHOTO_SUFFIXES and not out.is_dir()
    if is_picture and len(paths) > 1:
        raise RefereeError(
            f"{out}: for several photos, --out must be a folder",
            de=f"{out}: für mehrere Fotos muss --out ein Ordner sein",
        )
    repeated = len({path.stem.casefold() for path in paths}) < len(paths)
    names = [f"{path.stem}{f'-{i}' * repeated}-verdict.jpg" for i, path in enumerate(paths, 1)]
    if is_picture:
        refuse_overwriting(out, *paths)
    return [out] if is_picture else [out / name for name in names]


class _Checker:
    def __init__(self, args: Namespace) -> None:
        self._box = box = load_box(args.box)
        self._say, self._as_json = Wording(args.lang), args.json
        self._hands = parse_hands(args.hands or "", box.house_colours)
        self._roll = Roll.parse(args.roll).spelled_like(box.house_colours, box.gem_colours) if args.roll else None
        self._taken = parse_taken(args.taken, box.gem_colours) if args.taken else None
        self._slapped = np.array(parse_point(args.slapped)) if args.slapped else None
        self._profile = load_profile(args.table) if args.table else None

    def check(self, path: Path, out: Path | None) -> str:
        checked = self._with_taken(path, checking.check(path, self._box, self._hands, self._roll))
        photo, ruling, say = checked.photo, checked.ruling, self._say
        result = {"image": str(path)} | checked.as_json(say.language)
        lines = [line for _, line in say.story(ruling.ring, ruling.roll, ruling.verdict)]
        if self._profile and (mismatch := self._profile.mismatch(assess(photo.pixels, ruling.reading), None)):
            complain(f"{path}: {say(f'advice.{mismatch}')}")
        slapped = None if self._slapped is None else self._slapped / photo.scale
        if slapped is not None:
            index, slap = ruling.slap(slapped)
            result["slapped"] = {"index": index, "correct": slap.correct, "why": slap.why, "reason": say.slap(slap)}
            lines.append(say.slap(slap))
        if out:
            from referee.show.overlay import draw_ruling  # it takes a twentieth of a second to import

            save_picture(out, draw_ruling(photo.pixels, ruling, self._box, say, slapped))
        if self._as_json:
            print(json.dumps(result), flush=True)
        else:
            points = [ruling.thief_at] if ruling.thief_at else [seen.at for seen in ruling.marks]
            where = "".join(f" ({x * photo.scale:.0f},{y * photo.scale:.0f})" for x, y in points[:4])
            for line in (f"{path}: {say.headline(ruling.verdict)}{where}", *(f"  {line}" for line in lines)):
                tell(line)
        return ruling.verdict.status

    def _with_taken(self, path: Path, checked: checking.Checked) -> checking.Checked:
        if self._taken is None or not checked.ruling.reading.ring:
            return checked
        tile, point = self._taken
        try:
            reading = with_piece(
                checked.ruling.reading, tile, None if point is None else np.array(point) / checked.photo.scale
            )
        except RefereeError as error:
            raise error.about(f"{path}: --taken") from None
        return replace(checked, ruling=rule(reading, self._box, self._hands, self._roll))
