"""The door for phones, with real TLS on this machine."""

import http.client
import json
import re
import socket
import ssl
import subprocess
import sys
from datetime import timedelta
from urllib.parse import urlsplit

import ifaddr
import numpy as np
import pytest
from cryptography import x509

from referee.files.photos import jpeg
from referee.sources.phone import MOST_BATCH_BYTES, packed
from referee.web.app import create_app
from referee.web.certificate import certificate_file
from referee.web.exchange import Home
from referee.web.guard import Access
from referee.web.network import lan_addresses
from referee.web.remembered import RememberedPhones
from referee.web.shelf import Shelf
from referee.web.station import Station

FRAMES = "/api/camera/frames?stream=a&width=160&height=96"
BATCH = packed([(1.0, jpeg(np.full((96, 160, 3), 120, np.uint8)))])


@pytest.fixture
def start(home, samples):
    """Starts the referee, and ends the one that ran before."""
    networks = []

    def restart():
        for network in networks:
            network.close()
        access = Access(port=65535, phones=RememberedPhones(home / "network" / "phones.json"))  # so: any free port
        app = create_app(Home(Shelf(home), Station(str(samples / "demo.mp4")), access))
        networks.append(app.extensions["network"])
        return app.test_client()

    yield restart
    networks[-1].close()


@pytest.fixture
def laptop(start):
    return start()


class Phone:
    def __init__(self, laptop, home):
        self.address = urlsplit(laptop.post("/api/phone/network", json={"open": True}).json["local_url"])
        self.trust = ssl.create_default_context(cafile=home / "network" / "certificate.pem")
        self.trust.verify_flags = ssl.VERIFY_X509_PARTIAL_CHAIN
        self.cookies = []
        self.cookies = self.ask(f"/?{self.address.query}")[2].get_all("Set-Cookie")

    def ask(self, path, body=None, **headers):
        headers = {"Cookie": "; ".join(cookie.split(";")[0] for cookie in self.cookies)} | headers
        if isinstance(body, dict):
            body, headers["Content-Type"] = json.dumps(body), "application/json"
        connection = http.client.HTTPSConnection("127.0.0.1", self.address.port, context=self.trust, timeout=8)
        try:
            connection.request("GET" if body is None else "POST", path, body, headers)
            answer = connection.getresponse()
            return answer.status, answer.read().decode(), answer.headers
        finally:
            connection.close()


def test_the_network_opens_on_request_and_closes_again(laptop, home):
    assert laptop.get("/api/phone").json["local_url"] is None
    phone = Phone(laptop, home)
    assert all("Secure" in cookie and "HttpOnly" in cookie for cookie in phone.cookies)
    assert json.loads(phone.ask("/api/camera/claim", {"stream": "a"})[1]) == {"is_camera": True}
    assert laptop.get("/api/phone").json["streaming"]
    assert phone.ask("/api/phone/network", {"open": False})[0] == 400
    assert not laptop.post("/api/phone/network", json={"open": False}).json["streaming"]
    with pytest.raises(ConnectionRefusedError):
        phone.ask("/")
    phone.address = Phone(laptop, home).address._replace(query=phone.address.query)
    status, page, _ = phone.ask(f"/?{phone.address.query}")
    assert status == 403
    assert "scan the QR code" in page
    assert phone.ask(re.search(r'stylesheet" href="(.*?)"', page)[1])[0] == 200
    assert "Bitte scanne" in phone.ask("/", **{"Accept-Language": "de-DE"})[1]
    assert phone.ask("/static/main.js")[0] == 403


def test_a_bookmark_does_the_next_evening_but_only_once_the_network_is_opened(start, home):
    phone = Phone(start(), home)
    phone.cookies = [cookie for cookie in phone.cookies if "Max-Age" in cookie]
    stored = (home / "network" / "phones.json").read_text()
    assert phone.cookies[0].split(";")[0].split("=")[1] not in stored
    assert phone.address.query.removeprefix("token=") not in stored
    laptop = start()
    with pytest.raises(ConnectionRefusedError):
        phone.ask("/")
    laptop.post("/api/phone/network", json={"open": True})
    assert [phone.ask(path)[0] for path in ("/", "/?token=old", "/api/phone")] == [200, 200, 200]
    assert laptop.get("/api/phone").json["remembered"] == 1
    laptop.post("/api/phone/network", json={"open": False})
    phone.address = Phone(start(), home).address
    assert phone.ask("/")[0] == 403


def test_a_damaged_list_of_phones_lets_nobody_in_and_blocks_nothing(start, home):
    phone = Phone(start(), home)
    (home / "network" / "phones.json").write_text('{"format": "referee-phones", "version": 1, "hashes": "')
    other = Phone(start(), home)
    phone.address = other.address
    assert (phone.ask("/")[0], other.ask("/")[0]) == (403, 200)


@pytest.mark.parametrize(
    ("default", "first"),
    [("192.168.178.34", "192.168.178.34"), ("10.0.0.5", "10.0.0.5"), ("10.8.0.2", "192.168.137.1")],
)
def test_the_first_code_has_the_default_routes_address_unless_that_is_a_tunnel(monkeypatch, default, first):
    prefixes = {"127.0.0.1": 8, "192.168.137.1": 24, "192.168.178.34": 24, "10.0.0.5": 24, "10.8.0.2": 32}
    adapters = [ifaddr.Adapter(ip, ip, [ifaddr.IP(ip, prefix, ip)]) for ip, prefix in prefixes.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr("referee.web.network._default_address", lambda: default)
    assert (lan_addresses()[0], len(lan_addresses())) == (first, 4)


def test_frames_pass_the_same_checks_as_everything_else(laptop, home):
    phone = Phone(laptop, home)
    phone.ask("/api/camera/claim", {"stream": "a"})
    assert phone.ask(FRAMES, BATCH, Origin=f"https://{phone.address.netloc}")[0] == 200
    for headers in ({"Cookie": ""}, {"Host": "evil.test"}, {"Origin": f"http://{phone.address.netloc}"}):
        assert phone.ask(FRAMES, BATCH, **headers)[0] == 403
    assert phone.ask(FRAMES, b"x", **{"Content-Length": str(MOST_BATCH_BYTES + 1)})[0] == 413
    assert phone.ask(FRAMES, b"no frames")[0] == 400


def test_a_phone_that_falls_silent_in_the_handshake_holds_up_no_other(laptop, home):
    phone = Phone(laptop, home)
    with socket.create_connection(("127.0.0.1", phone.address.port)):
        assert phone.ask("/api/phone")[0] == 200


def test_the_certificate_suits_an_iphone_and_is_kept_while_it_serves(tmp_path):
    content = certificate_file(tmp_path, ["127.0.0.1", "192.0.2.7"]).read_bytes()
    made = x509.load_pem_x509_certificate(content)
    assert (made.public_key().key_size, made.signature_hash_algorithm.name) == (2048, "sha256")
    assert made.not_valid_after_utc - made.not_valid_before_utc <= timedelta(days=825)
    assert x509.ExtendedKeyUsageOID.SERVER_AUTH in made.extensions.get_extension_for_class(x509.ExtendedKeyUsage).value
    path = certificate_file(tmp_path, ["192.0.2.7", "192.0.2.8"])  # a hotspot is switched on
    assert path.read_bytes() == content
    path.write_bytes(b"damaged")
    assert b"CERTIFICATE" in certificate_file(tmp_path, ["192.0.2.8"]).read_bytes()


def test_a_second_double_click_opens_the_referee_that_is_running(home):
    from scripts.page_driver import served

    with served(home) as address:
        again = subprocess.run([sys.executable, "-m", "referee", "--no-browser"], capture_output=True, timeout=60)
        assert (again.returncode, address in again.stdout.decode()) == (0, True)
