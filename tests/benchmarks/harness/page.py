"""The tables in docs/performance.md. Each stands between two comments that name its benchmark."""

import os
import platform
import sqlite3
import subprocess
from pathlib import Path

import psutil

from tests.support.databases import find_postgres

CHECKOUT = Path(__file__).parents[3]
PAGE = CHECKOUT / "docs" / "performance.md"


def with_table(page, name, table):
    before, opening, rest = page.partition(f"<!-- {name} -->")
    _old, closing, after = rest.partition(f"<!-- /{name} -->")
    if not closing:
        raise LookupError(f"The page has no place for {name}")
    return f"{before}{opening}\n\n{table}\n\n{closing}{after}"


def write(name, table, command):
    signed = f"{table}\n\n<sub>`{command}` on {hardware()}.</sub>"
    PAGE.write_text(with_table(PAGE.read_text("utf-8"), name, signed), "utf-8")


def hardware():
    described = Path("/proc/cpuinfo")
    lines = described.read_text().splitlines() if described.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    postgres = subprocess.check_output([find_postgres() / "postgres", "--version"], text=True)
    return (
        f"{os.cpu_count()} cores of {next(names, platform.processor())}, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB, {platform.system()}, "
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, "
        f"PostgreSQL {postgres.split()[2]}"
    )
