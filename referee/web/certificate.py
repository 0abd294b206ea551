"""The certificate that lets a phone's browser use its camera. It is made on this machine and signed by itself."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from referee.files.disk import naming, write_bytes

# Apple refuses smaller keys, a longer life than 825 days, and a certificate without alternative names or serverAuth.
_KEY_BITS, _LIFE = 2048, timedelta(days=800)
_SLACK = timedelta(days=2)  # for a phone whose clock is off, and so that it does not run out in mid-game


def certificate_file(folder: Path, addresses: Sequence[str]) -> Path:
    """Key and certificate in one PEM file. It is kept until it runs out, since a new one means a new warning.

    That holds when the addresses change too: a browser that accepts it accepts the wrong name along with it.
    """
    path = folder / "certificate.pem"
    if not _serves(path):
        with naming(folder):
            folder.mkdir(parents=True, exist_ok=True)
            os.chmod(folder, 0o700)
        write_bytes(path, _made(addresses))
    return path


def _serves(path: Path) -> bool:
    with suppress(OSError, ValueError, TypeError):
        content, now = path.read_bytes(), datetime.now(UTC)
        certificate = x509.load_pem_x509_certificate(content)
        key = serialization.load_pem_private_key(content, None)
        return (
            key.public_key() == certificate.public_key()
            and certificate.not_valid_before_utc < now < certificate.not_valid_after_utc - _SLACK
        )
    return False


def _made(addresses: Sequence[str]) -> bytes:
    key, begins = rsa.generate_private_key(65537, _KEY_BITS), datetime.now(UTC) - _SLACK
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "referee")])
    hosts = [x509.DNSName("localhost"), *(x509.IPAddress(ip_address(address)) for address in addresses)]
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), begins, begins + _LIFE)
        .add_extension(x509.SubjectAlternativeName(hosts), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return secret + certificate.public_bytes(pem)
