"""A private certificate authority, such as a hospital has, for servers on loopback."""

import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat


class Authority:
    def __init__(self, folder, monkeypatch):
        self._folder, self._monkeypatch = folder, monkeypatch
        self._key = ec.generate_private_key(ec.SECP256R1())
        own = self._issue("Authority", self._key, x509.BasicConstraints(True, None))
        (folder / "authority.pem").write_bytes(own)
        for name in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
            monkeypatch.delenv(name, raising=False)

    def trust(self, variable="SSL_CERT_FILE"):
        """That variable tells OpenSSL where the system's authorities are."""
        self._monkeypatch.setenv(variable, str(self._folder / "authority.pem"))

    def secure(self, server):
        """Make the server speak TLS, and return its address."""
        key, file = ec.generate_private_key(ec.SECP256R1()), self._folder / "server.pem"
        names = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
        secret = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        file.write_bytes(self._issue("Server", key, names) + secret)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(file)
        server.socket = context.wrap_socket(server.socket, server_side=True)
        return f"https://127.0.0.1:{server.server_port}"

    def _issue(self, name, key, extension):
        now, day = datetime.now(UTC), timedelta(days=1)
        issuer, subject = (x509.Name.from_rfc4514_string(f"CN={x}") for x in ("Authority", name))
        serial = x509.random_serial_number()
        unsigned = x509.CertificateBuilder(
            issuer, subject, key.public_key(), serial, now - day, now + day
        ).add_extension(extension, critical=True)
        return unsigned.sign(self._key, hashes.SHA256()).public_bytes(Encoding.PEM)
