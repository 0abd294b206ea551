import re
from collections import Counter

from reportlab.pdfgen.canvas import Canvas

from referee.kit import deck
from referee.kit.pdf import kit_pdf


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


def test_a_german_kit_begins_in_german_and_its_words_fit_the_page(referee, tmp_path, monkeypatch):
    lines = []
    monkeypatch.setattr(Canvas, "drawString", lambda canvas, x, y, text: lines.append((y, text)))
    assert referee("kit", "--lang", "de", "--out", tmp_path / "kit.pdf")[0] == 0
    assert lines[0][1] == "Basteln und spielen"
    assert lines[-1][0] > -125  # Letter ends 140 mm below its centre


def test_fold_lines_are_dashed_and_cut_lines_are_not(monkeypatch):
    dashes, lines = [[]], Counter()
    monkeypatch.setattr(Canvas, "setDash", lambda canvas, dash: dashes.append(dash))
    monkeypatch.setattr(
        Canvas, "line", lambda canvas, *ends: lines.update([(canvas.getPageNumber(), bool(dashes[-1]))])
    )
    kit_pdf()
    assert lines[11, True] == 3 * (5 + 7)  # a cube's net has five hinges, and seven tabs close it
    assert lines[11, False] == 3 * (7 + 7 * 3)
    assert lines[9, True] == 3 * (5 + 6)
