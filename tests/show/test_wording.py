import re
from pathlib import Path

import numpy as np

import referee
from referee.show.pen import Pen
from referee.show.wording import phrases, phrases_in

PACKAGE = Path(referee.__file__).parent
WORDS = phrases() | phrases_in(PACKAGE / "web" / "words")


def test_every_phrase_has_both_languages_with_the_same_blanks():
    for key, (english, german) in WORDS.items():
        assert set(re.findall(r"{\w+}", english)) == set(re.findall(r"{\w+}", german)), key


def test_every_phrase_that_is_asked_for_exists():
    sources = "".join(path.read_text("utf-8") for suffix in ("py", "js") for path in PACKAGE.rglob(f"*.{suffix}"))
    asked = set(re.findall(r"\b(?:say|t|words)\(\"([\w.]+)\"[,)]", sources))
    asked |= {f"error.{key}" for key in re.findall(r"[eE]xplained\(\"(\w+)\"", sources)}
    asked |= {f"doubt.{key}" for key in re.findall(r"unsure\(\"(\w+)\"", sources)}
    assert len(asked) > 100
    assert asked - set(WORDS) == set()


def test_german_letters_are_drawn_and_not_replaced():
    def drawn(text):
        pen = Pen(np.full((1080, 1920, 3), 255, np.uint8))
        pen.text(text, (100, 100), 40)
        return pen.picture.tobytes()

    assert len({drawn(text) for text in ("ß", "ü", "?", "??")}) == 4
