import shutil

import cv2
import pytest
import yaml

from referee import RefereeError, check, learn, load_box
from referee.box.labels import load_labels
from referee.box.store import box_files, unpack_box, zipped
from referee.rules.pieces import Switch, Thief, as_label


@pytest.fixture
def first_photo(lesson, tmp_path):
    """The first six tiles of the lesson, to be changed and written by the test."""
    photo = yaml.safe_load(lesson.read_text())["photos"][0]
    shutil.copy(lesson.parent / photo["image"], tmp_path)
    return photo | {"pieces": photo["pieces"][:6]}


def written(tmp_path, *photos):
    (tmp_path / "labels.yaml").write_text(yaml.safe_dump({"photos": photos}))
    return tmp_path / "labels.yaml"


def causes(lesson):
    return {(remark.cause, remark.pieces) for remark in lesson.remarks if remark.pieces}


def test_a_whole_box_is_taught_without_warnings_and_rules(referee, lesson, samples, tmp_path):
    status, out, _ = referee("learn", lesson, "--box", tmp_path / "box")
    assert (status, len(out.splitlines())) == (0, 1), out
    assert (tmp_path / "box" / "contact_sheet.jpg").exists()
    assert check(samples / "thief.jpg", load_box(tmp_path / "box")).verdict == check(samples / "thief.jpg").verdict


def test_an_incomplete_box_gets_warnings_and_exit_0(referee, first_photo, tmp_path):
    status, out, _ = referee("learn", written(tmp_path, first_photo), "--box", tmp_path / "box")
    assert status == 0
    assert "6 of 36" in out
    assert "dice are missing" in out


def test_look_alikes_with_different_labels_are_reported(first_photo, tmp_path):
    first_photo["pieces"].append(first_photo["pieces"][2] | {"gems": ["pink"]})
    assert causes(learn(written(tmp_path, first_photo), tmp_path / "box")) == {("alike", (2, 6))}


def test_blurred_and_cut_off_pieces_are_reported(first_photo, tmp_path):
    path = str(tmp_path / first_photo["image"])
    picture, (x, y) = cv2.imread(path), first_photo["pieces"][1]["at"]
    around = picture[max(0, y - 140) : y + 140, x - 140 : x + 140]
    around[:] = cv2.GaussianBlur(around, (0, 0), 5)
    cv2.imwrite(path, picture[:, : first_photo["pieces"][5]["at"][0] + 35])
    assert causes(learn(written(tmp_path, first_photo), tmp_path / "box")) >= {("blurred", (1,)), ("cut_off", (5,))}


def test_failed_teaching_leaves_the_box_as_it_was(first_photo, tmp_path):
    learn(written(tmp_path, first_photo), tmp_path / "box")
    before = box_files(load_box(tmp_path / "box"))
    with pytest.raises(RefereeError, match=r"gone\.jpg: no such file"):
        learn(written(tmp_path, first_photo, first_photo | {"image": "gone.jpg"}), tmp_path / "box")
    assert box_files(load_box(tmp_path / "box")) == before


def test_a_folder_with_other_files_is_not_taken_over(first_photo, tmp_path):
    with pytest.raises(RefereeError, match="holds other files"):
        learn(written(tmp_path, first_photo), tmp_path)


def test_names_come_back_exactly_as_taught(first_photo, tmp_path):
    names = ["no", "007", "<b>Grün</b>: ß", "null"]
    first_photo["pieces"] = [first_photo["pieces"][0] | {"gems": names}]
    learn(written(tmp_path, first_photo), tmp_path / "box")
    assert as_label(load_box(tmp_path / "box").labels[0])["gems"] == sorted(names)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_labels_as_typed_by_hand(tmp_path, encoding):
    text = (
        "Fotos:\r\n- Bild: fotos\\a.jpg\r\n  Teile:\r\n"
        "  - {Kind: Dieb, Gems: [grün ,  Blau], Merkmale: [Mütze, BOOTS], at: [1 , 2]}\r\n"
        "  - kind: Spur-Wechsel\r\n    gems: GRÜN\r\n    at: 3, 4\r\n  - {at: [5, 6]}\r\n"
    )
    (tmp_path / "labels.yaml").write_bytes(text.encode(encoding))
    (photo,) = load_labels(tmp_path / "labels.yaml")
    assert photo.path == tmp_path / "fotos" / "a.jpg"
    assert [click.label for click in photo.clicks] == [
        Thief(frozenset({"grün", "Blau"}), frozenset({"cap", "boots"})),
        Switch(frozenset({"grün"})),
    ]


@pytest.mark.parametrize(
    ("piece", "cause"),
    [
        ("{kind: thief, gems: [red], features: [hat], at: [1, 2]}", "unknown feature 'hat'"),
        ("{kind: thief, gems: [red], at: [1, 5, 2]}", "expected 2 numbers"),
        ("{kind: thief, gems: [red], gems: [blue], at: [1, 2]}", "given twice"),
        ("{kind: house, at: [1, 2]}", "'colour' is missing"),
        ("{kind: subway, gems: [red], to: blue, at: [1, 2]}", "unknown key 'to'"),
        ("{kind: subway, gems: [red], at: [9000, 2]}", "lies outside"),
        ("{kind: subway]", "not valid YAML"),
    ],
)
def test_a_bad_label_names_its_line(referee, first_photo, tmp_path, piece, cause):
    (tmp_path / "labels.yaml").write_text(f"photos:\n- image: {first_photo['image']}\n  pieces:\n  - {piece}\n")
    status, _, errors = referee("learn", tmp_path / "labels.yaml", "--box", tmp_path / "box")
    assert (status, (tmp_path / "box").exists()) == (2, False)
    assert "labels.yaml, line 4" in errors
    assert cause in errors


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [(b"version: 3", b"version: 4", "newer referee"), (b"picture: pictures/", b"picture: ../", "not one of the box's")],
)
def test_a_box_from_the_future_or_with_foreign_paths_is_refused(kit_box, old, new, cause):
    files = box_files(kit_box)
    with pytest.raises(RefereeError, match=cause):
        unpack_box(zipped(files | {"box.yaml": files["box.yaml"].replace(old, new)}), "box")
