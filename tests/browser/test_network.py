"""The stand-in for a phone's connection must not lose what a real one would deliver."""

import socket
from contextlib import closing

from tests.browser.network import Relay


def test_a_reset_by_the_server_reaches_the_browser():
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        closing(Relay(server.getsockname()[1])) as relay,
        socket.create_connection(relay.listener.getsockname(), timeout=10) as browser,
    ):
        browser.sendall(b"GET /script.js")
        with server.accept()[0] as connection:
            # Closing with a request unread sends a reset.
            connection.recv(1, socket.MSG_PEEK)
        assert browser.recv(1) == b""
