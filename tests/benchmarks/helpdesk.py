"""Lists, a card and a claim, beside django-helpdesk with as many tickets."""

from core import inbox
from tests.benchmarks import claims, lists
from tests.benchmarks.harness import timing
from tests.benchmarks.harness.bench import POSTGRESQL, STILL_OPEN
from tests.benchmarks.harness.figures import Figure
from tests.benchmarks.harness.peers import Peer

ENGINES = [POSTGRESQL]
HELPDESK = Peer("django-helpdesk", "2.6.1", "helpdesk", beside=("psycopg[binary]",))
CARDS = 100_000
WORK = {
    "open": ("List open cards", 50),
    "resolved": ("List resolved cards", 50),
    "card": ("Open a card", None),
    "claim": ("Claim", 3),
}


def measure(bench):
    cards = bench.scaled(CARDS)
    with HELPDESK.database(bench, tickets=cards, still_open=STILL_OPEN) as address:
        theirs = HELPDESK.call(bench, "measure", address)
    with bench.office(cards) as office:
        desk = office.coordinator
        ours = {
            view: timing.median(lists.RUNS, lists.first_page, desk, inbox.CardFilter(view))
            for view in (inbox.View.OPEN, inbox.View.RESOLVED)
        }
        ours["card"] = timing.median(lists.RUNS, lists.open_card, desk, f"C-{cards:07}")
        ours["claim"] = claims.claim_time(desk)
    for key, (work, factor) in WORK.items():
        yield Figure(f"{work}: {HELPDESK}", theirs[key], "s")
        yield Figure(f"{work}: Duty Desk", ours[key], "s")
        yield Figure(f"{work}: times faster", theirs[key] / ours[key], "×", at_least=factor)
