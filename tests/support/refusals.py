from contextlib import contextmanager

import pytest

from core.errors import DeskError


@contextmanager
def refused(code, saying=None):
    """The block must fail with that code, and with a message that matches `saying`."""
    with pytest.raises(DeskError, match=saying) as caught:
        yield caught
    assert caught.value.code == code
