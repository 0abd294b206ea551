import pytest

from referee.files.aside import notices
from referee.play.store import roster


@pytest.mark.parametrize(
    "content", [b"", b'{"format": "referee-ros', b'{"format": "referee-roster", "version": 1, "players": 3}']
)
def test_a_roster_that_cannot_be_read_is_kept_aside_and_blocks_nothing(home, content):
    home.mkdir()
    (home / "roster.json").write_bytes(content)
    roster.enrol("Anna")
    (kept,) = home.glob("roster.damaged_*.json")
    assert (kept.read_bytes(), [one.name for one in roster.members()]) == (content, ["Anna"])
    assert [kept.name in notice.worded("de") for notice in notices(home)] == [True]
