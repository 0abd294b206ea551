"""What teaching asks about a draft's pieces, in which order, and what an answer does to a label."""

from __future__ import annotations

import math
from typing import Any

from referee.box.draft import Draft, Item
from referee.errors import RefereeError
from referee.rules.pieces import FEATURES, PRINTS

SPECIALS = ("switch", "subway")
GEM = "gem-"  # followed by a colour's name
_ANSWERS = {"houses": "label", "dice": "label"}  # the name under which an item keeps a question as told


def all_questions(draft: Draft) -> list[str]:
    """Later proposals build on earlier answers: the dice on the houses, the hand sides on the dice."""
    return ["houses", "dice", "hands", *SPECIALS, "to", *(GEM + gem for gem in draft.gems), *FEATURES]


def questions(draft: Draft) -> list[str]:
    return [question for question in all_questions(draft) if asked_about(draft, question)]


def is_sweep(question: str) -> bool:
    return question in (*SPECIALS, *FEATURES) or question.startswith(GEM)


def asked_about(draft: Draft, question: str) -> list[Item]:
    """Of the repeats of a face or house, one stands for all."""
    tiles = draft.of_form("tile")
    if question in FEATURES:
        return [item for item in tiles if item.label["kind"] == "thief"]
    match question:
        case "subway":
            return [item for item in tiles if item.label["kind"] != "switch"]
        case "to":
            return [item for item in tiles if item.label["kind"] == "switch" and len(draft.gems) != 2]
        case "houses" | "dice":
            return [group[0] for group in draft.groups("house" if question == "houses" else "die")]
        case "hands":
            clearest = [max(group, key=_print_area) for group in draft.groups("house")]
            return [item for item in clearest if item.cutout.prints]
    return tiles if is_sweep(question) else []


def _print_area(item: Item) -> float:
    return sum(seen.outline.side**2 for seen in item.cutout.prints)


def is_told(item: Item, question: str) -> bool:
    return item.hand_way is not None if question == "hands" else item.is_told(_ANSWERS.get(question, question))


def value_of(item: Item, question: str) -> Any:
    label = item.label
    if question in SPECIALS:
        return label["kind"] == question
    if is_sweep(question):
        return question.removeprefix(GEM) in label.get("gems" if question.startswith(GEM) else "features", ())
    face = {key: value for key, value in label.items() if key != "kind"}
    return {"to": label.get("to"), "houses": label.get("colour"), "dice": face or None, "hands": item.hand_way}[
        question
    ]


def answer(draft: Draft, item: Item, question: str, value: Any) -> None:
    """Changes one detail and no other, so that answers from two devices add up."""
    members = [other for other in draft.items if other.group == item.group]
    match item.form, question, value:
        case "tile", "kind", "thief" | "switch" | "subway":
            item.label["kind"] = value
            item.told = sorted({*item.told, *SPECIALS})
        case "tile", "switch" | "subway", bool():
            if value or item.label["kind"] == question:
                item.label["kind"] = question if value else "thief"
            item.told = sorted({*item.told, *(SPECIALS if value else ())})
        case "tile", _, bool() if question in FEATURES or question in [GEM + gem for gem in draft.gems]:
            key, name = "features" if question in FEATURES else "gems", question.removeprefix(GEM)
            item.label[key] = sorted({*item.label.get(key, ())} - {name} | ({name} if value else set()))
        case "tile", "to", str() if value in draft.gems:
            item.label["to"] = value
        case "house", "houses", str():
            _paint(draft, members, draft.colour(value))
        case "house", "hands", [int() | float() as x, int() | float() as y] if 0 < math.hypot(x, y) < 2:
            _pin(members, item, [x, y])
        case "die", "dice", dict() if value in faces(draft):
            for member in members:
                member.label = {"kind": "die"} | value
        case _:
            raise RefereeError("that is no answer for this piece", de="diese Antwort passt nicht zu diesem Teil")
    for member in members:
        member.told = sorted({*member.told, _ANSWERS.get(question, question)})


def _pin(members: list[Item], item: Item, way: list[float]) -> None:
    """If the pin changes sides, the house's other pictures had it wrong too."""
    if item.hand_way and item.hand_way[0] * way[0] + item.hand_way[1] * way[1] < 0:
        for member in members:
            member.hand_way = member.hand_way and [-part for part in member.hand_way]
    item.hand_way = [round(part / math.hypot(*way), 3) for part in way]


def _paint(draft: Draft, members: list[Item], colour: str) -> None:
    """When a house only gets another name, the dice that show it follow."""
    old, is_new_name = members[0].label.get("colour"), colour not in house_colours(draft)
    for member in members:
        member.label = {"kind": "house", "colour": colour}
    if old and is_new_name and old not in house_colours(draft):
        for die in draft.of_form("die"):
            if die.label.get("house") == old:
                die.label["house"] = colour


def house_colours(draft: Draft) -> list[str]:
    return list(dict.fromkeys(item.label["colour"] for item in draft.of_form("house") if "colour" in item.label))


def faces(draft: Draft) -> list[dict[str, str]]:
    """What a die may show."""
    starts = [{"die": "start", "house": house, "print": name} for house in house_colours(draft) for name in PRINTS]
    gems = [{"die": "gem", "gem": gem} for gem in draft.gems]
    return [*starts, *gems, *({"die": "feature", "feature": feature} for feature in FEATURES)]
