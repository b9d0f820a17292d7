"""A real Secret Service on a private bus. Without that fixture, a test has no keyring at all."""

import os
import shutil
import subprocess
import time
from contextlib import closing

import keyring
import keyring.backends.fail
import pytest


@pytest.fixture(autouse=True)
def no_keyring(monkeypatch):
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    keyring.set_keyring(keyring.backends.fail.Keyring())


@pytest.fixture(scope="session")
def secret_service(tmp_path_factory):
    if not (shutil.which("dbus-daemon") and shutil.which("gnome-keyring-daemon")):
        pytest.skip("GNOME Keyring is not installed")
    folder = str(tmp_path_factory.mktemp("keyring"))
    env = {"PATH": os.environ["PATH"], "HOME": folder, "XDG_RUNTIME_DIR": folder}
    quiet = {"env": env, "stderr": subprocess.DEVNULL, "text": True}
    bus_command = ["dbus-daemon", "--session", "--nofork", "--print-address"]
    with subprocess.Popen(bus_command, stdout=subprocess.PIPE, **quiet) as bus:
        address = env["DBUS_SESSION_BUS_ADDRESS"] = bus.stdout.readline().strip()
        command = ["gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, **quiet
        ) as daemon:
            try:
                daemon.stdin.write("throw-away")
                daemon.stdin.close()
                _wait_until_on_the_bus(address)
                yield address
            finally:
                daemon.terminate()
                bus.terminate()


def _wait_until_on_the_bus(address):
    """Asking for a secret any sooner would make the bus start a second, locked daemon."""
    from jeepney import message_bus
    from jeepney.io.blocking import open_dbus_connection

    question = message_bus.NameHasOwner("org.freedesktop.secrets")
    with open_dbus_connection(address) as connection:
        while not connection.send_and_get_reply(question).body[0]:
            time.sleep(0.02)


@pytest.fixture
def real_keyring(no_keyring, secret_service, monkeypatch):
    """Emptied first, since tests share the service and their workspaces' ids."""
    from keyring.backends import SecretService

    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", secret_service)
    monkeypatch.delenv("PYTHON_KEYRING_BACKEND")
    backend = SecretService.Keyring()
    collection = backend.get_preferred_collection()
    with closing(collection.connection):
        for item in collection.get_all_items():
            item.delete()
    keyring.set_keyring(backend)
    return backend
