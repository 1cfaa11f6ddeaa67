"""Against a stand-in on the loopback interface that answers as Tika 3 and 4 do."""

import ipaddress
import json
import socket
import ssl
import threading
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.util import find_spec

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from dedup.errors import UsageError
from dedup.extract import tika
from dedup.extract.readers import check_read_settings
from dedup.settings import ReadSettings
from tests.extract.outcomes import content, refusal

pytestmark = pytest.mark.skipif(not find_spec("tika"), reason="needs the tika extra")
WORDPERFECT = b"\xffWPC\x10\0\0\0"
GOOD = (200, [{"tk:content": "Text"}])
SILENCE = (0, "")


@pytest.fixture(autouse=True)
def direct_and_without_pauses(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(tika, "PAUSES", (0, 0))


@contextmanager
def stand_in(*answers, certificate=None):
    """Yields its address and the requests that it gets. The last answer is repeated."""
    requests, finished = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_PUT(self):
            requests.append((self.path, self.headers["Accept"], self.rfile.read(int(self.headers["Content-Length"]))))
            status, body = answers[min(len(requests), len(answers)) - 1]
            if not status:
                finished.wait()
                return
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http{'s' if certificate else ''}://127.0.0.1:{server.server_port}/", requests
        finally:
            finished.set()
            server.shutdown()


@pytest.mark.parametrize("key", ["X-TIKA:content", "tk:content"])
def test_versions_3_and_4_give_text_and_properties(key):
    records = [
        {key: "\n\nCafé  rules\n", "dc:creator": ["HR", "IT"], "dcterms:modified": "2020-01-01T00:00:00Z"},
        {key: "Annex"},
    ]
    with stand_in((200, records)) as (url, requests):
        found = content(WORDPERFECT, tika_url=url)
    assert (found.format, found.text, found.author, found.dated) == (
        "wordperfect",
        "Café rules\nAnnex",
        "HR",
        1577836800,
    )
    assert found.traits.opaque
    assert requests == [("/rmeta/text", "application/json", WORDPERFECT)]


def test_readable_files_and_media_are_never_sent():
    with stand_in(GOOD) as (url, requests):
        assert content("Plain", tika_url=url).text == "Plain"
        assert refusal(b"ID3\x03\0", tika_url=url).status == "unsupported"
    assert requests == []


@pytest.mark.parametrize(
    ("answer", "status", "attempts"),
    [
        ((204, ""), "no-text", 1),
        ((200, [{"X-TIKA:Parsed-By": "org.apache.tika.parser.EmptyParser"}]), "unsupported", 1),
        ((200, [{"X-TIKA:EXCEPTION:container_exception": "EncryptedDocumentException"}]), "encrypted", 1),
        ((200, [{"tk:content": "Half", "tk:exception:container-exception": "TikaException"}]), "corrupt", 1),
        ((200, [{"tk:content": "Half", "tk:exception:write-limit-reached": "true"}]), "too-large", 1),
        ((200, [{"tk:content": "Half", "tk:exception:embedded-resource-limit-reached": "true"}]), "too-large", 1),
        ((200, [{"tk:content": "Half"}, {"tk:exception:embedded-depth-limit-reached": "true"}]), "too-large", 1),
        ((200, [{"tk:content": "Half", "X-TIKA:EXCEPTION:embedded_resource_limit_reached": "true"}]), "too-large", 1),
        ((200, "<html>Please sign in</html>"), "unreachable", 1),
        ((307, ""), "unreachable", 1),
        ((404, ""), "unreachable", 1),
        ((413, ""), "too-large", 1),
        ((415, ""), "unsupported", 1),
        ((422, [{"tk:content": "Half"}]), "corrupt", 1),
        ((429, ""), "unreachable", 3),
        ((500, ""), "unreachable", 1),
        ((503, ""), "unreachable", 3),
    ],
)
def test_each_error_gives_its_status(answer, status, attempts):
    with stand_in(answer) as (url, requests):
        assert (refusal(WORDPERFECT, tika_url=url).status, len(requests)) == (status, attempts)


def test_a_busy_server_is_asked_again():
    with stand_in((429, ""), (503, ""), GOOD) as (url, _):
        assert content(WORDPERFECT, tika_url=url).text == "Text"


def test_a_silent_server_is_given_up_on():
    with stand_in(SILENCE) as (url, _):
        assert refusal(WORDPERFECT, tika_url=url, seconds=0.1).status == "timed-out"


def test_a_server_that_is_down_is_not_downloaded_or_started(monkeypatch):
    with stand_in(GOOD) as (url, _):
        content(WORDPERFECT, tika_url=url)  # imports the client
    monkeypatch.setattr("tika.tika.TikaClientOnly", False)
    monkeypatch.setattr("tika.tika.checkTikaServer", lambda *_: pytest.fail("tried to start a server"))
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        assert refusal(WORDPERFECT, tika_url=f"http://127.0.0.1:{unused.getsockname()[1]}").status == "unreachable"


def self_signed(path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=stand-in")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    certificate = builder.add_extension(address, critical=False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(certificate.public_bytes(pem) + secret)
    return str(path)


def test_a_file_goes_only_to_a_server_whose_certificate_is_trusted(tmp_path):
    certificate = self_signed(tmp_path / "server.pem")
    with stand_in(GOOD, certificate=certificate) as (url, requests):
        assert "read.tika_ca_file" in refusal(WORDPERFECT, tika_url=url).detail
        assert requests == []
        assert content(WORDPERFECT, tika_url=url, tika_ca_file=certificate).text == "Text"


def test_wrong_settings_are_named_before_the_scan(tmp_path):
    with pytest.raises(UsageError, match="not a web address"):
        check_read_settings(ReadSettings(tika_url="tika:9998"))
    with pytest.raises(UsageError, match="not a file"):
        check_read_settings(ReadSettings(tika_url="https://127.0.0.1", tika_ca_file=str(tmp_path / "missing.pem")))
