"""Routes for teaching a box by tapping."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from flask import Blueprint, Response, abort, request, send_file

from referee.box import proposer
from referee.box.draft import EVERYTHING, FROM_TABLE, Draft, Item
from referee.box.draft_store import can_undo, photo_path
from referee.box.labels import MOST_PHOTOS
from referee.box.questions import (
    GEM,
    SPECIALS,
    answer,
    asked_about,
    faces,
    house_colours,
    is_sweep,
    is_told,
    questions,
    value_of,
)
from referee.box.review import Remark, review
from referee.box.store import picture_key
from referee.errors import RefereeError
from referee.files.disk import write_bytes
from referee.files.photos import jpeg, load_photo
from referee.imaging.pyramid import Pyramid
from referee.rules.names import clean_name
from referee.rules.pieces import Thief
from referee.web.exchange import (
    Explained,
    Json,
    explained,
    given,
    home,
    picture_response,
    say,
    tapped,
    thumbnail_response,
    uploaded_photo,
)

routes = Blueprint("teach", __name__)
_SHARED_SCREENS = {"dice": ("houses", "dice"), "specials": (*SPECIALS, "to")}  # any other question has its own


@contextmanager
def _editing(box_id: str) -> Iterator[Draft]:
    """A copy, which takes the draft's place once it is stored. So a failure changes nothing."""
    with home().work:
        yield (draft := home().shelf.draft(box_id).copy())
        home().shelf.keep_draft(box_id, draft, request.args.get("step", "")[:100])


def _photo_path(box_id: str, photo: str) -> Path:
    if photo not in home().shelf.draft(box_id).photos:
        abort(404)
    return photo_path(home().shelf.draft_folder(box_id), photo)


def _screen_of(question: str) -> str:
    return next((screen for screen, shared in _SHARED_SCREENS.items() if question in shared), question)


def _screens(draft: Draft) -> list[str]:
    """The one of the dice is always there, since it also asks for the gems' colours."""
    return list(dict.fromkeys(["photos", "dice", *map(_screen_of, questions(draft)), "review"]))


def _first_open_step(draft: Draft, is_taught: bool) -> str:
    if is_taught:
        return "review"
    if not draft.gems:
        return "table" if all(name.startswith(FROM_TABLE) for name in draft.photos) else "photos"
    still_open = (q for q in questions(draft) if not all(is_told(item, q) for item in asked_about(draft, q)))
    return _screen_of(next(still_open, "review"))


@routes.get("/drafts/<box_id>")
def state(box_id: str, step: str = "") -> Json:
    """The draft as the screen of `?step=` shows it. Every change answers with this too."""
    shelf, stored = home().shelf, home().shelf.draft(box_id)
    step = step or request.args.get("step", "")
    if step not in _screens(stored):
        step = _first_open_step(stored, shelf.is_taught(box_id))
    draft, unchecked, asked = stored, set[str](), list[Json]()
    if step == "review":
        draft, unchecked = proposer.completed(stored)
    elif step not in ("table", "photos"):
        on_screen = _SHARED_SCREENS.get(step, (step,))
        draft = proposer.completed(stored, before=on_screen[0])[0]
        for question in on_screen:
            asked += _asked(draft, question)
            proposer.adopt(draft, question)
    return {
        "name": shelf.names[box_id],
        "step": step,
        "steps": _screens(draft),
        "photos": draft.photos,
        "gems": draft.gems,
        "houses": house_colours(draft),
        "faces": faces(draft),
        "items": [_shown(box_id, draft, item) | {"unchecked": item.group in unchecked} for item in draft.items],
        "asked": asked,
        "can_undo": can_undo(shelf.draft_folder(box_id)),
        "is_taught": shelf.is_taught(box_id),
        "unsaved": shelf.is_unsaved(box_id),
    }


def item_address(box_id: str, item: Item) -> str:
    return f"/api/drafts/{box_id}/items/{item.id}?v={picture_key(item.cutout.jpeg)}"


def _shown(box_id: str, draft: Draft, item: Item) -> Json:
    piece = draft.piece(item)
    return {key: getattr(item, key) for key in ("id", "form", "group", "label", "photo", "polygon", "hand_way")} | {
        "picture": item_address(box_id, item),
        "words": say()("form.back") if item.form == "back" else piece and say().piece(piece),
        "has_prints": bool(item.cutout.prints),
    }


def _asked(draft: Draft, question: str) -> list[Json]:
    """In a sweep the least sure come first, and what the owner has told comes last."""
    proposed = proposer.proposals(draft, question)
    odd = set() if is_sweep(question) else {misfit.item for misfit in proposer.misfits(draft, question)}
    items = asked_about(draft, question)
    if is_sweep(question):
        items.sort(key=lambda item: proposed[item.id].sureness if item.id in proposed else 2)
    return [
        {
            "id": item.id,
            "question": question,
            "value": proposed[item.id].value if item.id in proposed else value_of(item, question),
            "told": item.id not in proposed,
            "misfit": say()(f"misfit.{question}") if item.id in odd else None,
        }
        for item in items
    ]


@routes.post("/drafts/<box_id>/photos")
def add_photo(box_id: str) -> Json:
    with _editing(box_id) as draft:
        if len(draft.photos) >= MOST_PHOTOS:
            raise RefereeError(f"more than the limit of {MOST_PHOTOS} photos", de=f"mehr als {MOST_PHOTOS} Fotos")
        pixels = uploaded_photo().pixels
        content = jpeg(pixels, 92)
        if (photo := picture_key(content)) in draft.photos:
            raise Explained("same_photo", name := request.args.get("name", "")[:200], name)
        with explained("no_pieces"):
            try:
                draft.add_photo(photo, Pyramid(pixels))
            except RefereeError as error:
                raise error.about(request.args["name"][:200]) if "name" in request.args else error from None
        write_bytes(photo_path(home().shelf.draft_folder(box_id), photo), content)
    return state(box_id)


@routes.get("/drafts/<box_id>/photos/<photo>")
def photo_picture(box_id: str, photo: str) -> Response:
    response = send_file(_photo_path(box_id, photo).resolve())
    response.headers["Cache-Control"] = "private, max-age=3600"
    return response


@routes.post("/drafts/<box_id>/photos/<photo>/remove")
def remove_photo(box_id: str, photo: str) -> Json:
    with _editing(box_id) as draft:
        draft.remove_photo(photo)
    return state(box_id)


@routes.post("/drafts/<box_id>/photos/<photo>/add")
def add_piece(box_id: str, photo: str) -> Json:
    if given("form", str) not in ("tile", "die", "house"):
        abort(400)
    with _editing(box_id) as draft:
        pyramid = Pyramid(load_photo(_photo_path(box_id, photo)).pixels)
        draft.add_piece(photo, pyramid, given("form", str), tapped(pyramid.size_wh))
    return state(box_id)


@routes.post("/drafts/<box_id>/gems")
def set_gem(box_id: str) -> Json:
    with _editing(box_id) as draft:
        draft.gems = draft.gems or proposer.gem_colours(draft)
        draft.set_gem(clean_name(given("gem", str)), given("on", bool))
    return state(box_id)


@routes.get("/drafts/<box_id>/items/<item_id>")
def item_picture(box_id: str, item_id: str) -> Response:
    """A tile is shown upright, however it lay."""
    draft = home().shelf.draft(box_id)
    cutout = (item := draft.item(item_id)).cutout
    if (upright := proposer.upright_outline(draft, item)) is None:
        return thumbnail_response(cutout.jpeg, cutout.outline)
    response = picture_response(cutout.pyramid().patch(upright.matrix @ np.diag([1.08, 1.08, 1]), 200))
    response.headers["Cache-Control"] = "private, max-age=3600"
    return response


@routes.post("/drafts/<box_id>/answer")
def tell(box_id: str) -> Json:
    """`values` are by item."""
    question = given("question", str)
    with _editing(box_id) as draft:
        draft.gems = draft.gems or proposer.gem_colours(draft)
        if question == "dice":  # it may name houses whose colours are only proposed so far
            proposer.adopt(draft, "houses")
        for item_id, value in given("values", dict).items():
            answer(draft, draft.item(item_id), question, clean_name(value) if isinstance(value, str) else value)
    return state(box_id)


@routes.post("/drafts/<box_id>/confirm")
def confirm(box_id: str) -> Json:
    """`values` are a screen's proposals, by question and item. They give way to what was told meanwhile."""
    shown = given("values", dict)
    with _editing(box_id) as draft:
        draft.gems = draft.gems or proposer.gem_colours(draft)
        for question, values in shown.items():
            for item in asked_about(draft, question) if isinstance(values, dict) else ():
                if (value := values.get(item.id)) is not None and not is_told(item, question):
                    answer(draft, item, question, clean_name(value) if isinstance(value, str) else value)
    return state(box_id)


@routes.post("/drafts/<box_id>/items/<item_id>/apart")
def set_apart(box_id: str, item_id: str) -> Json:
    with _editing(box_id) as draft:
        draft.set_apart(draft.item(item_id))
    return state(box_id)


@routes.post("/drafts/<box_id>/items/<item_id>/retake")
def retake(box_id: str, item_id: str) -> Json:
    with _editing(box_id) as draft:
        is_taken = draft.retake(draft.item(item_id), Pyramid(uploaded_photo().pixels), "anyway" in request.args)
    return state(box_id) | {"asks": not is_taken}


@routes.post("/drafts/<box_id>/items/<item_id>/remove")
def remove_item(box_id: str, item_id: str) -> Json:
    with _editing(box_id) as draft:
        draft.items = [item for item in draft.items if item.id != item_id]
    return state(box_id)


@routes.post("/drafts/<box_id>/undo")
def undo(box_id: str) -> Json:
    with home().work:
        step = home().shelf.undo_draft(box_id)
    return state(box_id, step)


@routes.post("/drafts/<box_id>/discard")
def discard(box_id: str) -> Json:
    with home().work:
        home().shelf.keep_draft(box_id, Draft.of(home().shelf.box(box_id)))
    return state(box_id)


@routes.get("/drafts/<box_id>/review")
def slips(box_id: str) -> Json:
    """The remarks on the box that the draft would give, and the number by which they call each piece."""
    draft, words = proposer.completed(home().shelf.draft(box_id))[0], say()
    box, items = draft.box()
    labels, numbers = [piece.label for piece in box.pieces], {item.id: i for i, item in enumerate(items)}
    remarks = review(box) + [Remark(flaw, (i,)) for i, item in enumerate(items) for flaw in item.flaws]
    if any(isinstance(label, Thief) and label.features for label in labels):
        bare = [i for i, label in enumerate(labels) if isinstance(label, Thief) and not label.features]
        remarks += [Remark("no_feature", tuple(bare))] if bare else []
    lines = [{"text": words.remark(one, labels), "items": [items[i].id for i in one.pieces]} for one in remarks]
    for misfit in (one for question in questions(draft) for one in proposer.misfits(draft, question)):
        if (i := numbers.get(misfit.item)) is not None:
            question = misfit.question
            key = "misfit.gem" if question.startswith(GEM) else f"misfit.{question}"
            text = words(key, name=words.colour(question.removeprefix(GEM)))
            lines.append({"text": f"{i + 1} ({words.piece(labels[i])}): {text}", "items": [misfit.item]})
    return {"numbers": {item_id: i + 1 for item_id, i in numbers.items()}, "remarks": lines}


@routes.post("/drafts/<box_id>/finish")
def finish(box_id: str) -> Json:
    """Saving confirms what the review showed."""
    with home().work:
        draft = proposer.completed(home().shelf.draft(box_id))[0]
        box, items = draft.box()
        if not box.pieces:
            raise Explained("nothing_labelled")
        for item in draft.items:
            item.told = [EVERYTHING]
        retaken = {old: picture_key(item.cutout.jpeg) for item in items for old in item.retaken}
        home().shelf.store(box_id, box, retaken)
        home().shelf.keep_draft(box_id, draft)
    proposer.forget()
    return {"pieces": len(box.pieces)}
