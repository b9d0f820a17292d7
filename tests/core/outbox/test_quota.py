import pytest

from core.errors import Unavailable
from core.line.practice import Fault
from core.outbox.quota import LONGEST_GAP_SECONDS, SHORTEST_GAP_SECONDS, QuotaMeter
from tests.support.databases import only_on


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def meter(office, post, clock):
    return QuotaMeter(office.program, office.workspace.vault, clock=clock)


def test_line_is_asked_again_after_a_send_but_never_at_once(post, meter, clock):
    assert meter.read().used == 0
    post.queue("one")
    post.send()
    meter.note_change()
    assert meter.read().used == 0
    clock.now += SHORTEST_GAP_SECONDS
    assert meter.read().used == 1


@only_on("sqlite")
def test_without_a_send_line_is_asked_only_now_and_then(post, meter, clock):
    meter.read()
    post.line.used = 7
    clock.now += SHORTEST_GAP_SECONDS
    meter.note_change()
    assert meter.read().used == 0
    assert not meter.due
    clock.now += LONGEST_GAP_SECONDS
    assert meter.read().used == 7


@only_on("sqlite")
def test_a_line_that_fails_is_not_asked_more_often_until_the_token_changes(post, meter):
    post.line.outage = Fault.SERVER_ERROR
    with pytest.raises(Unavailable):
        meter.read()
    post.line.outage = None
    assert meter.read() is None
    meter.forget()
    assert meter.read().used == 0
