import socket
from threading import Thread

import httpx
import pytest
import uvicorn

from console.server.app import make_app


@pytest.fixture
def http(office, bot):
    """A client of the real server, on a thread of this process."""
    config = uvicorn.Config(
        make_app(office.program, bot), lifespan="off", ws="none", log_config=None
    )
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        with httpx.Client(base_url=url, timeout=30, trust_env=False, verify=False) as client:
            yield client
            client.get("/device")  # Until it has started, it would miss the order to stop.
        server.should_exit = True
        thread.join()


@pytest.fixture
def call(http, office):
    def request(who, method, path, **options):
        bearer = {"Authorization": f"Bearer {office.tokens[who]}"}
        return http.request(method, path, headers=bearer | options.pop("headers", {}), **options)

    return request
