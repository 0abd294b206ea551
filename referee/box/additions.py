"""Pictures that a person confirmed at the table, which a box keeps beside those it was taught from."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from datetime import UTC, datetime

from referee.box.box import Box, TaughtPiece
from referee.box.store import picture_key
from referee.rules.pieces import Piece

# Every picture costs time in every reading. Six are two lamps' worth for each of three tiles that share a label.
MOST_PER_LABEL, MOST_ADDITIONS = 6, 240


def additions(box: Box) -> list[TaughtPiece]:
    """Oldest first."""
    return [piece for piece in box.pieces if piece.added]


def as_taught(box: Box) -> Box:
    return replace(box, pieces=tuple(piece for piece in box.pieces if not piece.added))


def with_additions(box: Box, pieces: Iterable[TaughtPiece]) -> Box:
    """The last word on a picture counts, and beyond the bounds the oldest additions give way."""
    now = datetime.now(UTC).isoformat(timespec="seconds")
    taught = as_taught(box).pieces
    offered = sorted(
        (*additions(box), *(piece if piece.added else replace(piece, added=now) for piece in pieces)),
        key=lambda piece: piece.added or "",
    )
    seen, counts = {piece.jpeg for piece in taught}, Counter[Piece]()
    kept: list[TaughtPiece] = []
    for piece in reversed(offered):
        if piece.jpeg not in seen and counts[piece.label] < MOST_PER_LABEL and len(kept) < MOST_ADDITIONS:
            kept.append(piece)
            counts[piece.label] += 1
        seen.add(piece.jpeg)
    return replace(box, pieces=(*taught, *reversed(kept)))


def without_additions(box: Box, keys: Collection[str]) -> Box:
    return replace(box, pieces=tuple(one for one in box.pieces if not (one.added and picture_key(one.jpeg) in keys)))


def vouched_for(box: Box, key: str) -> Box:
    """With an addition counted although it does not look like its label."""
    chosen = [replace(piece, is_vouched=True) for piece in additions(box) if picture_key(piece.jpeg) == key]
    return with_additions(without_additions(box, [key]), chosen)


def carried_over(old: Box, new: Box, retaken: Mapping[str, str] | None = None) -> Box:
    """`new`, an edit of `old`, with the additions of `old`. `retaken` leads from a picture's key to its successor's.

    An addition follows when the pieces of its label were relabelled. Where they went different ways, it may show
    either of them, and is dropped: the question is better asked again than answered wrongly.
    """
    label_now = {picture_key(piece.jpeg): piece.label for piece in new.pieces}
    label_now |= {key: label_now[successor] for key, successor in (retaken or {}).items()}
    became: dict[Piece, set[Piece]] = defaultdict(set)
    for piece in as_taught(old).pieces:
        became[piece.label] |= {label_now[key]} if (key := picture_key(piece.jpeg)) in label_now else set()
    kept = []
    for piece in additions(old):
        labels = became.get(piece.label, {piece.label}) or {piece.label} & set(new.labels)
        if len(labels) == 1:
            kept.append(replace(piece, label=next(iter(labels))))
    return with_additions(new, kept)
