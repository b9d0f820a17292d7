"""Peers, each in an environment of its own. `tests/benchmarks/drivers` runs inside those."""

import json
import subprocess
import sys
from dataclasses import dataclass

from tests.benchmarks.harness.bench import fingerprint
from tests.benchmarks.harness.page import CHECKOUT


@dataclass(frozen=True)
class Peer:
    package: str
    release: str
    driver: str
    beside: tuple[str, ...] = ()

    def __str__(self):
        return f"{self.package} {self.release}"

    def call(self, bench, function, address, **arguments):
        """Gives what that function of the driver returns."""
        request = json.dumps([self.driver, function, address, str(bench.folder), arguments])
        command = [self._python(bench.cache), "-m", "tests.benchmarks.drivers", request]
        answer = subprocess.check_output(command, cwd=CHECKOUT)
        return json.loads(answer.splitlines()[-1])

    def database(self, bench, **arguments):
        """A copy of the database that the driver's `fill` made."""
        name = "_".join([self.driver, *map(str, arguments.values())])
        key = self.release + fingerprint(CHECKOUT / f"tests/benchmarks/drivers/{self.driver}.py")
        filled, _ = bench.cached(name, key, lambda it: self.call(bench, "fill", it, **arguments))
        return bench.database(copy_of=filled)

    def _python(self, cache):
        folder = cache / f"{self.package}-{self.release}"
        python, installed = folder / "bin" / "python", folder / "installed"
        if not installed.exists():
            print(f"  Installing {self} into {folder}", flush=True)
            wanted = [f"{self.package}=={self.release}", *self.beside]
            subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
            subprocess.run([python, "-m", "pip", "install", "--quiet", *wanted], check=True)
            installed.touch()
        return python
