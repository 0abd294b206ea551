"""What is kept from one game to the next: the roster, practice, progress and pictures."""

from dataclasses import replace
from random import Random

import pytest

from referee import RefereeError
from referee.play.coaching.coach import Coach, Course, exercise_of
from referee.play.store import album, roster
from referee.play.store.history import progress_of
from referee.play.store.log import delete_game, saved_games
from referee.rules.mistakes import Topic
from referee.rules.moves import Reveal
from referee.rules.players import Animal
from tests.live.tabletop import ANNA, BEN, Sitting
from tests.rules.test_practice import DECK


def test_the_roster_keeps_one_of_each_name_with_an_animal_of_their_own():
    assert [roster.enrol(name).animal for name in ("Anna", "Ben", "anna")] == [Animal.LION, Animal.FROG, Animal.LION]
    for slip in (lambda: roster.enrol(""), lambda: roster.change("Ben", lambda ben: replace(ben, head_start_s=-1))):
        with pytest.raises(RefereeError):
            slip()
    assert [(one.name, one.head_start_s) for one in roster.members()] == [("Anna", 0), ("Ben", 0)]


def test_a_roster_of_a_later_release_is_named_and_left_alone(home):
    content = '{"format": "referee-roster", "version": 9}'
    home.mkdir()
    (home / "roster.json").write_text(content)
    with pytest.raises(RefereeError, match=r"roster\.json.*newer"):
        roster.enrol("Anna")
    assert (home / "roster.json").read_text() == content


def test_the_lesson_stays_with_a_step_until_it_is_right_and_a_second_tap_changes_nothing():
    coach = Coach(Course.LESSON, DECK, Random(0))
    child = coach.go_on(coach.begin(roster.enrol("Mia")), 1)
    wrong = coach.answer(child, 2, exercise_of(child.lesson).verdict.thief + 1, 3)
    assert coach.answer(wrong, 2, exercise_of(child.lesson).verdict.thief, 3) == wrong
    again = coach.go_on(coach.go_on(wrong, 2), 2)
    assert (again.lesson.number, again.lesson.topic, again.recent, again.stars) == (3, Topic.HOUSE, (Topic.HOUSE,), 0)


def test_practice_leans_towards_mistakes_at_the_table_and_spares_a_beginner_the_special_tiles():
    def topics(mistakes):
        return [Coach(Course.PRACTICE, DECK, Random(seed), mistakes).begin(child).practice.topic for seed in range(30)]

    child = roster.enrol("Mia")
    assert not {Topic.SWITCH, Topic.SUBWAY} & set(topics([]))
    assert topics([Topic.SUBWAY] * 4).count(Topic.SUBWAY) > 15


def test_progress_counts_a_players_own_games_and_no_secret_round():
    Sitting().throw().slap(2, ANNA).session.close()  # a namesake's
    anna = roster.enrol("anna")
    Sitting(target=1).throw().slap(1, BEN).slap(2, ANNA).session.close()
    Sitting().throw().slap(1, ANNA).slap(2, BEN).session.close()
    Sitting(reveal=Reveal.KEY).throw().slap(2, ANNA).session.close()
    progress = progress_of(anna)
    assert (progress.tiles, progress.wins, progress.best_s, progress.mistakes) == ((1, 0), 1, 2.0, (Topic.GEM,))


def test_the_oldest_pictures_make_room_and_none_are_kept_when_switched_off(monkeypatch):
    monkeypatch.setattr(album, "MOST_BYTES", 25)
    for name in ("a/round_001.jpg", "b/round_001.jpg", "b/round_002.jpg"):
        album.keep(album.games_folder() / name, b"x" * 10)
    assert [path.parent.name for path in album.pictures()] == ["b", "b"]
    album.set_kept(False)
    game = Sitting().throw()
    game.session.log.keep_film(1, [(1.0, b"frame")])
    game.session.close()
    assert album.pictures([game.session.log.folder]) == {}


def test_a_film_is_found_by_its_times_and_a_damaged_one_is_left_out():
    folder = album.games_folder() / "a"
    album.keep_film(folder, 1, [(1.0, b"one"), (1.1, b"two")])
    album.keep_film(folder, 1, [(1.1, b"two"), (1.2, b"three")])
    (folder / "round_001_film_0-1.zip").write_bytes(b"cut off")
    assert (list(album.film_frames(folder, 1)), album.film_frame(folder, 1, 1200)) == ([1000, 1100, 1200], b"three")


def test_a_game_is_deleted_only_when_nobody_plays_it():
    game = Sitting().throw()
    with pytest.raises(RefereeError, match="another referee"):
        delete_game(game.session.log.folder)
    game.session.close()
    delete_game(game.session.log.folder)
    assert saved_games() == []
