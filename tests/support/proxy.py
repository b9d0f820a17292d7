"""A wire between the product and the test's PostgreSQL, which can be cut at the worst moment."""

import select
import socket
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Thread


class Proxy(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, postgres):
        super().__init__(("127.0.0.1", 0), _Wire)
        self.postgres_port = postgres.port
        self.lose_answer_to = None  # The next request that holds these bytes is done, unanswered.
        Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_exception):
        self.shutdown()
        self.server_close()

    def in_front_of(self, address):
        return address.replace(f":{self.postgres_port}/", f":{self.server_address[1]}/")


class _Wire(BaseRequestHandler):
    def handle(self):
        proxy, client = self.server, self.request
        with socket.create_connection(("127.0.0.1", proxy.postgres_port)) as server:  # noqa: SIM117
            with suppress(ConnectionError):
                self._relay(proxy, client, server)

    @staticmethod
    def _relay(proxy, client, server):
        while True:
            [ready, *_] = select.select([client, server], [], [])[0]
            if not (data := ready.recv(1 << 16)):
                return
            (server if ready is client else client).sendall(data)
            if ready is client and proxy.lose_answer_to and proxy.lose_answer_to in data:
                proxy.lose_answer_to = None
                server.recv(1 << 16)
                return
