import re
from pathlib import Path

import numpy as np
import pytest

import referee
from referee.rules.ring import Ring, Roll
from referee.rules.trail import solve
from referee.show.colours import Inflecting
from referee.show.pen import Pen
from referee.show.wording import Wording, phrases, phrases_in

PACKAGE = Path(referee.__file__).parent
WORDS = phrases() | phrases_in(PACKAGE / "web" / "words")


def test_every_phrase_has_both_languages_with_the_same_blanks():
    for key, (english, german) in WORDS.items():
        assert set(re.findall(r"{\w+", english)) == set(re.findall(r"{\w+", german)), key


@pytest.mark.parametrize(
    ("colour", "said"),
    [
        ("green", "am grünen Haus ein grüner Edelstein"),
        ("Gruen", "am grünen Haus ein grüner Edelstein"),
        ("orange", "am orangen Haus ein oranger Edelstein"),
        ("purple", "am lila Haus ein lila Edelstein"),
        ("Hellblau", "am hellblauen Haus ein hellblauer Edelstein"),
        ("gold", "am goldenen Haus ein goldener Edelstein"),
        ("Mint {x}", "am Haus „Mint {x}“ ein Edelstein „Mint {x}“"),
    ],
)
def test_a_usual_colour_is_inflected_and_an_invented_name_is_quoted(colour, said):
    assert Inflecting().format("am {c:en Haus} ein {c:er Edelstein}", c=colour) == said


def test_every_blank_with_an_ending_can_be_filled():
    for key, pair in WORDS.items():
        for blank in re.findall(r"{\w+(:[^}]*)}", " ".join(pair)):
            assert re.fullmatch(r":(e|en|er|es|em) \w[\w -]*", blank), key


@pytest.mark.parametrize(
    "unusual",
    [
        r"(Haus|Edelstein) \(?{",  # a colour goes before its noun
        r"(hat|Hat) ({name} )?geschlagen|schlägt zu\b",  # without its tile, a slap is hitting someone
        r"Streifen|Druck-Spiel",  # they are called Ringelhemd and Bastelspiel
        r"ruhige[mn] (Tisch|Grund)|[Kk]alibrier",
    ],
)
def test_no_german_phrase_has_a_wording_that_a_parent_would_not_use(unusual):
    assert [key for key, (_, german) in WORDS.items() if re.search(unusual, german)] == []


def test_the_verdict_begins_as_a_parent_would_say_it():
    ring, roll = Ring.parse("house:green:cw thief:red:boots thief:blue:cap"), Roll.parse("green,hand,red,boots")
    assert Wording("de").story(ring, roll, solve(ring, roll))[0][1] == (
        "Los geht es am grünen Haus auf der Hand-Seite, im Uhrzeigersinn. "
        "Wir suchen einen Dieb mit rotem Edelstein und Stiefeln."
    )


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
