import http.client
import logging
from urllib.parse import urlsplit

import psutil
import pytest

from heartcore.ui import privacy
from tests.browser import serving

HANDSHAKE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with serving(cwd=tmp_path_factory.mktemp("elsewhere")) as (url, process):
        yield urlsplit(url).netloc, psutil.Process(process.pid)


def ask(address, path, **headers):
    connection = http.client.HTTPConnection(address, timeout=30)
    connection.request("GET", path, headers=headers)
    response = connection.getresponse()
    connection.close()
    return response


def test_the_server_listens_on_loopback_only(running):
    listening = [socket.laddr.ip for socket in running[1].net_connections() if socket.status == "LISTEN"]
    assert listening == ["127.0.0.1"]


def test_another_host_name_is_refused(running):
    address, _ = running
    assert ask(address, "/").status == 200
    assert ask(address, "/", Host="other.example").status == 403
    assert ask(address, "/_stcore/stream", **HANDSHAKE).status == 101
    assert ask(address, "/_stcore/stream", Host="other.example", **HANDSHAKE).status == 403


def test_another_sites_page_is_refused(running):
    address, _ = running
    assert ask(address, "/_stcore/stream", Origin=f"http://{address}", **HANDSHAKE).status == 101
    assert ask(address, "/_stcore/stream", Origin="http://localhost:1", **HANDSHAKE).status == 403


@pytest.mark.parametrize(
    ("host", "listening_on", "served"),
    [
        ("[::1]:8501", "127.0.0.1", True),
        ("Heart.Example:443", "127.0.0.1", True),
        ("192.0.2.7:8501", "127.0.0.1", False),
        ("192.0.2.7:8501", "0.0.0.0", True),
        ("other.example", "0.0.0.0", False),
        ("localhost.other.example", "127.0.0.1", False),
        ("[", "0.0.0.0", False),
        ("", "", False),
    ],
)
def test_which_names_are_served(host, listening_on, served):
    assert privacy.is_own_host(host, listening_on, "heart.example") is served


def test_a_bug_is_logged_without_the_values_in_its_message(caplog):
    privacy.protect()
    logger, cell = logging.getLogger("streamlit.error_util"), "Jane Doe"
    logger.addHandler(caplog.handler)
    try:
        float(cell)
    except ValueError:
        logger.exception("Uncaught")
    logger.removeHandler(caplog.handler)
    assert "ValueError" in caplog.text and "float(cell)" in caplog.text
    assert cell not in caplog.text
