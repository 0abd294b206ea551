import re
from collections import Counter

from referee.kit import deck


def test_the_shipped_box_is_the_printed_deck(kit_box):
    tiles = [piece.label for piece in kit_box.pieces if piece.label.kind not in ("die", "house")]
    assert Counter(tiles) == Counter(deck.tiles())
    assert Counter(tile.kind for tile in tiles) == {"thief": 36, "switch": 3, "subway": 3}
    assert {face for faces in deck.dice() for face in faces} <= set(kit_box.labels)


def test_both_paper_sizes_are_written(referee, tmp_path):
    assert referee("kit", "--out", tmp_path)[0] == 0
    for paper, width in (("a4", b"595"), ("letter", b"612")):
        widths = re.findall(rb"/MediaBox \[ 0 0 (\d+)", (tmp_path / f"referee-kit-{paper}.pdf").read_bytes())
        assert widths == [width] * 11
