"""What a release stored must open, whole, in every later one.

Each folder holds a workspace that used every feature, its backup, and what it takes to open them.
At a release, `python -m tests.releases.test_releases` adds its folder. Never change an old one.
"""

import gzip
import json
import tempfile
from pathlib import Path

import pytest

from core import __version__, handbook, inbox, lottery, people
from core.db import Location
from core.workspace import open_workspace
from core.workspace.backups.making import back_up
from core.workspace.backups.restoring import restore
from core.workspace.checking import problems
from tests.support.full_office import AWKWARD, ID_NUMBER, PHOTO, every_row, use_every_feature
from tests.support.office import PASSWORD, VISITOR, Office, Plan

HERE = Path(__file__).parent


@pytest.fixture(params=sorted(HERE.glob("*.*.*/")), ids=lambda folder: folder.name)
def release(request):
    return request.param


def assert_whole(workspace, address, release):
    facts = json.loads((release / "facts.json").read_text())
    counts = {table: len(rows) for table, rows in every_row(address).items()}
    assert [table for table, count in facts["rows"].items() if counts[table] < count] == []

    ada = people.sign_in(workspace.desk, "Ada", PASSWORD)
    assert people.authenticate(workspace.desk, facts["token"]).person_id == ada.person_id
    assert ada.read(problems) == []
    [found] = ada.read(inbox.list_cards, inbox.CardFilter(search="山屋"))
    [photo] = [it for it in ada.read(inbox.open_card, found.request_id).entries if it.attachment]
    assert ada.read(inbox.read_attachment, photo.id) == PHOTO
    assert ada.read(handbook.read_page, "public/Huts").text.split() == AWKWARD.split()
    assert [each.id_number for each in ada.write(lottery.reveal_ids, "A-1.T1")] == [ID_NUMBER]
    assert ada.read(lottery.get_order, "A-1.T1").paid == 3000
    again = inbox.Inquiry("R-1", VISITOR, "Trips", "Travel", AWKWARD)
    assert ada.write(inbox.register_all, [again]).existing == 1


def recovery_key(release):
    return json.loads((release / "facts.json").read_text())["recoveryKey"]


def test_its_workspace_opens(release, tmp_path):
    file = tmp_path / "workspace.db"
    file.write_bytes(gzip.decompress((release / "workspace.db.gz").read_bytes()))
    with open_workspace(Location.parse(file), recovery_key=recovery_key(release)) as workspace:
        assert_whole(workspace, file, release)


def test_its_backup_restores(release, databases):
    address = databases.create()
    with restore(release / "backup", recovery_key(release), Location.parse(address)) as workspace:
        assert_whole(workspace, address, release)


def keep_this_release():
    folder = HERE / __version__
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "workspace.db")
        office = Office(Plan.build(str(file)), str(file))
        with office.workspace:
            use_every_feature(office)
            rows = {table: len(rows) for table, rows in every_row(file).items()}
            back_up(office.admin, folder / "backup")
        (folder / "workspace.db.gz").write_bytes(gzip.compress(file.read_bytes()))
    facts = {"recoveryKey": office.recovery_key, "token": office.tokens["admin"], "rows": rows}
    (folder / "facts.json").write_text(json.dumps(facts, indent=2) + "\n")


if __name__ == "__main__":
    keep_this_release()
