"""Calls one function of a driver, in a peer's environment, and prints its result as JSON."""

import asyncio
import inspect
import json
import os
import sys
from importlib import import_module

driver, name, address, folder, arguments = json.loads(sys.argv[1])
function = getattr(import_module(f"tests.benchmarks.drivers.{driver}"), name)
os.chdir(folder)  # For whatever files the peer leaves behind.
result = function(address, **arguments)
print(json.dumps(asyncio.run(result) if inspect.iscoroutine(result) else result))
