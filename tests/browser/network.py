"""A phone's connection, on loopback: one that can lag, drop, or go dead with neither end being told."""

import socket
import threading
import time
from contextlib import contextmanager, nullcontext, suppress


class Relay:
    def __init__(self, port):
        self.target, self.state, self.open = port, "up", []
        self.answers = threading.Lock()
        # Seconds that each of the server's answers takes.
        self.delay = 0
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with suppress(OSError):
            while near := self.listener.accept()[0]:
                self.open.append(near)
                try:
                    if self.state != "up":
                        raise ConnectionRefusedError
                    self.open.append(far := socket.create_connection(("127.0.0.1", self.target)))
                except OSError:
                    near.close()
                    continue
                for ends in ((near, far, nullcontext()), (far, near, self.answers)):
                    threading.Thread(target=self.carry, args=ends, daemon=True).start()

    def carry(self, source, sink, gate):
        with suppress(OSError):
            while data := source.recv(65536):
                if self.state == "up":
                    with gate:
                        time.sleep(self.delay if gate is self.answers and len(data) < 65536 else 0)
                    sink.sendall(data)
        # A reset is passed on too. A busy server resets an idle connection just as a request arrives on it, and a
        # browser sends that request again only if it hears of it.
        if self.state == "up":
            with suppress(OSError):
                sink.shutdown(socket.SHUT_RDWR)

    @contextmanager
    def lagging(self):
        """Taps reach the server at once, and its answers arrive afterwards."""
        with self.answers:
            yield

    def go_silent(self):
        self.state = "silent"

    def drop(self):
        self.state = "down"
        while self.open:
            end = self.open.pop()
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
            end.close()

    def restore(self):
        self.drop()
        self.state = "up"

    def close(self):
        self.drop()
        with suppress(OSError):
            self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()
