import pytest

from core import inbox
from tests.support.office import PASSWORD
from tests.support.offline import Pc


@pytest.fixture
def pc(office, tmp_path):
    """Vera holds R-1, and has signed in here."""
    office.register()
    office.volunteer.write(inbox.claim_next)
    made = Pc(office.open_again(), tmp_path / "pc")
    made.admit(office.volunteer)
    yield made
    made.close()


@pytest.fixture
def vera(pc):
    return pc.sign_in_offline("Vera", PASSWORD)
