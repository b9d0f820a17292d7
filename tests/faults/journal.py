"""What a worker asked and was told. Each line is one system call, so it outlives a kill."""

import json
from contextlib import suppress


class Journal:
    def __init__(self, path):
        self._path = path
        path.touch()

    def add(self, **fields):
        # The newline comes first, to cut off a line that a kill has torn.
        with self._path.open("ab", buffering=0) as file:
            file.write(f"\n{json.dumps(fields)}".encode())

    def newest_first(self):
        for line in reversed(self._path.read_bytes().splitlines()):
            with suppress(ValueError):
                yield json.loads(line)
