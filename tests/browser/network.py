"""A phone's connection, on loopback: one that can drop, or go dead with neither end being told."""

import socket
import threading
from contextlib import suppress


class Relay:
    def __init__(self, port):
        self.target, self.state, self.open = port, "up", []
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
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self.carry, args=ends, daemon=True).start()

    def carry(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                if self.state == "up":
                    sink.sendall(data)
            if self.state == "up":
                sink.shutdown(socket.SHUT_RDWR)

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
