import shutil
from dataclasses import replace

import pytest
import yaml

from referee import load_box
from referee.assets import shipped
from referee.box.additions import MOST_ADDITIONS, MOST_PER_LABEL, additions, carried_over, with_additions
from referee.box.box import Box
from referee.box.store import box_files, name_in, replace_box, save_box, unpack_box, zip_reader, zipped
from referee.rules.pieces import Thief
from referee.web.shelf import Shelf

PINK = Thief(frozenset({"pink"}))


def shot(piece, number):
    """Another picture of a piece; decoders ignore what follows a JPEG's end."""
    return replace(piece, jpeg=piece.jpeg + str(number).encode())


def test_additions_are_bounded_and_the_oldest_give_way(kit_box):
    shots = [shot(kit_box.pieces[0], i) for i in range(10)]
    assert [p.jpeg for p in additions(with_additions(kit_box, shots))] == [p.jpeg for p in shots[-MOST_PER_LABEL:]]
    full = with_additions(kit_box, [shot(piece, i) for i in range(9) for piece in kit_box.pieces])
    assert len(additions(full)) <= MOST_ADDITIONS
    assert full.pieces[: len(kit_box.pieces)] == kit_box.pieces


def test_the_last_word_on_a_picture_counts(kit_box):
    piece = shot(kit_box.pieces[0], 1)
    box = with_additions(with_additions(kit_box, [piece]), [replace(piece, label=kit_box.pieces[1].label)])
    assert [added.label for added in additions(box)] == [kit_box.pieces[1].label]


def test_additions_and_the_name_survive_export(kit_box):
    box = with_additions(kit_box, [shot(kit_box.pieces[0], 1)])
    exported = zipped(box_files(box, "null: Omas Häfen (groß)"))
    assert [p.added for p in unpack_box(exported, "x").pieces] == [p.added for p in box.pieces]
    assert name_in("x", zip_reader(exported, "x")) == "null: Omas Häfen (groß)"
    assert yaml.safe_load(box_files(kit_box)["box.yaml"])["version"] == 3


def test_an_addition_follows_its_relabelled_piece_unless_it_may_show_another(kit_box):
    one, other = kit_box.pieces[0], kit_box.pieces[1]
    twin = shot(one, "twin")
    old = with_additions(Box((one, other)), [shot(one, 1), shot(other, 1)])
    edited = carried_over(old, Box((replace(one, label=PINK), other)))
    assert [piece.label for piece in additions(edited)] == [PINK, other.label]
    old = with_additions(Box((one, twin)), [shot(one, 1)])
    assert additions(carried_over(old, Box((replace(one, label=PINK), twin)))) == []


def test_the_kit_learns_in_the_data_folder(home, kit_box):
    shelf = Shelf(home)
    first = shelf.box()
    shelf.learn(first, [shot(kit_box.pieces[0], 1)])
    shelf.learn(first, [shot(kit_box.pieces[1], 1)])  # a game may still hold the box as it was
    assert len(additions(Shelf(home).box())) == len(additions(load_box())) == 2
    assert additions(load_box(shipped("calibration/kit"))) == []


def test_a_box_that_two_requests_load_at_once_still_learns(home, kit_box, monkeypatch):
    shelf, held = Shelf(home), []

    def load_while_a_game_starts(path):
        monkeypatch.setattr("referee.web.shelf.load_box", load_box)
        held.append(shelf.box())
        return load_box(path)

    monkeypatch.setattr("referee.web.shelf.load_box", load_while_a_game_starts)
    shelf.box()
    shelf.learn(held[0], [shot(kit_box.pieces[0], 1)])
    assert len(additions(load_box())) == 1


def test_pictures_that_gave_way_leave_the_disk(kit_box, tmp_path):
    save_box(Box(kit_box.pieces[:1]), tmp_path / "box")
    for i in range(12):
        replace_box(with_additions(load_box(tmp_path / "box"), [shot(kit_box.pieces[0], i)]), tmp_path / "box")
    assert len(list((tmp_path / "box" / "pictures").iterdir())) == 1 + MOST_PER_LABEL + 1


@pytest.mark.parametrize("kind", ["folder", "file", "kit"])
def test_adding_listing_and_taking_back_on_the_command_line(referee, lesson, kit_box, tmp_path, kind):
    photo = yaml.safe_load(lesson.read_text())["photos"][0]
    shutil.copy(lesson.parent / photo["image"], tmp_path)
    pieces = [piece | {"gems": ["ROT"]} for piece in photo["pieces"][:2]]
    (tmp_path / "more.yaml").write_text(yaml.safe_dump({"photos": [photo | {"pieces": pieces}]}))
    path = None if kind == "kit" else tmp_path / "box"
    if path:
        save_box(kit_box, path) if kind == "folder" else path.write_bytes(zipped(box_files(kit_box)))
    where = ["--box", path] if path else []
    assert referee("learn", tmp_path / "more.yaml", "--add", *where)[:2] == (0, "Pictures added to the box: 2\n")
    assert [piece.label.gems for piece in additions(load_box(path))] == [{"red"}] * 2
    key = referee("additions", *where)[1].split()[0]
    assert referee("additions", *where, "--take-back", key, "beef")[0] == 2
    assert referee("additions", *where, "--take-back", key)[1] == "Pictures taken back: 1\n"
    assert referee("additions", *where, "--take-back", "all")[1] == "Pictures taken back: 1\n"
    assert box_files(load_box(path)) == box_files(kit_box)


def test_the_page_keeps_what_the_command_line_added_meanwhile(home, kit_box):
    shelf = Shelf(home)
    held = shelf.box()
    replace_box(with_additions(load_box(), [shot(kit_box.pieces[0], 1)]), None)
    assert len(additions(shelf.learn(held, [shot(kit_box.pieces[1], 1)]))) == 2
