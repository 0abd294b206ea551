import pytest

from referee.errors import RefereeError
from referee.rules.names import clean_name
from referee.rules.players import parse_players


@pytest.mark.parametrize(
    ("pasted", "name"),
    [
        ("Anna\u00a0Lena", "Anna Lena"),
        ("\u200eBen\u200f\n", "Ben"),
        ("\ufeff\u202aJo\u0308rg\u202c", "Jörg"),
        ("Omas  Spiel 👩\u200d👧", "Omas Spiel 👩\u200d👧"),
    ],
)
def test_a_pasted_name_is_the_name_that_was_seen(pasted, name):
    assert clean_name(pasted) == name
    assert parse_players(f"{pasted}@6,Cem@9")[0].name == name


@pytest.mark.parametrize(("text", "cause"), [("\u200e ", "missing"), ("x" * 61, "at most 60"), ("a\x07", "printable")])
def test_a_refused_name_is_told_why(text, cause):
    with pytest.raises(RefereeError, match=cause):
        clean_name(text)
