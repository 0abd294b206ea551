"""The door for phones, with real TLS on this machine."""

import http.client
import json
import socket
import ssl
import subprocess
import sys
from datetime import timedelta
from urllib.parse import urlsplit

import numpy as np
import pytest
from cryptography import x509

from referee.files.photos import jpeg
from referee.sources.phone import MOST_BATCH_BYTES, packed
from referee.web.app import create_app
from referee.web.certificate import certificate_file
from referee.web.exchange import Home
from referee.web.guard import Access
from referee.web.shelf import Shelf
from referee.web.station import Station

FRAMES = "/api/camera/frames?stream=a&width=160&height=96"
BATCH = packed([(1.0, jpeg(np.full((96, 160, 3), 120, np.uint8)))])


@pytest.fixture
def laptop(home, samples):
    app = create_app(Home(Shelf(home), Station(str(samples / "demo.mp4")), Access(port=65535)))  # so: any free port
    yield app.test_client()
    app.extensions["network"].close()


class Phone:
    def __init__(self, laptop, home):
        self.address = urlsplit(laptop.post("/api/phone/network", json={"open": True}).json["local_url"])
        self.trust = ssl.create_default_context(cafile=home / "network" / "certificate.pem")
        self.trust.verify_flags = ssl.VERIFY_X509_PARTIAL_CHAIN
        self.cookie = self.ask(f"/?{self.address.query}")[2]["Set-Cookie"]

    def ask(self, path, body=None, **headers):
        headers = {"Cookie": getattr(self, "cookie", "").split(";")[0]} | headers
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
    assert "Secure" in phone.cookie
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
    assert "viewport" in page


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
    assert certificate_file(tmp_path, ["192.0.2.7"]).read_bytes() == content
    path = certificate_file(tmp_path, ["192.0.2.8"])
    assert path.read_bytes() != content
    path.write_bytes(b"damaged")
    assert b"CERTIFICATE" in certificate_file(tmp_path, ["192.0.2.8"]).read_bytes()


def test_a_second_double_click_opens_the_referee_that_is_running(home):
    from scripts.page_driver import served

    with served(home) as address:
        again = subprocess.run([sys.executable, "-m", "referee", "--no-browser"], capture_output=True, timeout=60)
        assert (again.returncode, address in again.stdout.decode()) == (0, True)
