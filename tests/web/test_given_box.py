from referee.assets import shipped
from referee.web.app import create_app
from referee.web.exchange import Home
from referee.web.guard import Access
from referee.web.shelf import Shelf
from referee.web.station import Station


def test_playing_with_a_given_box_leaves_the_saved_choice_alone(home, kit_box):
    shelf, station = Shelf(home), Station("unused")
    shelf.store(chosen := shelf.add("Ours"), kit_box)
    client = create_app(Home(Shelf(home, shipped("calibration/kit")), station, Access())).test_client()
    assert client.post("/api/play/start", json={"players": []}).json["running"]
    station.end_game()
    assert Shelf(home).chosen == chosen
