import json

import pytest
from sqlalchemy.exc import IntegrityError

from core import inbox
from core.inbox.notifications import ClaimButton
from tests.support.databases import only_on
from tests.support.office import GROUP, VISITOR
from tests.support.races import race
from tests.support.refusals import refused


def test_the_notification_holds_the_id_category_and_button_and_nothing_of_the_visitor(office):
    card = office.register(text="My secret question")
    [(recipient, payload)] = office.sql("SELECT recipient, payload FROM outbox")
    template = json.loads(payload)["messages"][0]["template"]

    assert (card.state, card.claim_version, card.claimed_by) == ("request_created", 1, None)
    assert recipient == GROUP
    assert template["text"] == "Inquiry R-1 is waiting to be claimed.\nCategory: Trips"
    assert ClaimButton.parse(template["actions"][0]["data"]) == ClaimButton("R-1", 1)
    assert "secret" not in payload
    assert VISITOR not in payload


def test_a_team_without_a_line_recipient_gets_no_notification(office):
    assert office.register(team="Food").notification is None
    assert office.sql("SELECT id FROM outbox") == []


def test_a_repeat_returns_the_card_as_it_now_is_and_other_content_is_refused(office):
    office.register()
    office.volunteer.write(inbox.claim, "R-1", version=1)
    assert office.register(team="ＴＲＡＶＥＬ").claimed_by == "Vera"
    for other in ({"text": "Other"}, {"owner": "other"}, {"category": "Other"}, {"team": "Food"}):
        with refused("request_conflict", "R-1"):
            office.register(**other)
    assert office.sql("SELECT count(*) FROM outbox") == [(1,)]


def test_eight_processes_registering_one_id_make_one_card(office):
    command = ["inbox", "register", "R-1", "--owner", "o", "--category", "c", "--team", "Travel"]
    results = race([([*command, "--text", "Hi"], office.env("intake"))] * 8)
    assert [ran.exit_code for ran in results] == [0] * 8
    for table in ("cards", "entries", "outbox"):
        assert office.sql(f"SELECT count(*) FROM {table}") == [(1,)]


@only_on("postgresql")
@pytest.mark.parametrize(
    ("fields", "saying"),
    [
        ({"request_id": " "}, "request id can't be empty"),
        ({"text": "a\x00b"}, "control character"),
        ({"text": "\ud83d"}, "control character"),
        ({"text": "長" * 20_001}, "20,001 characters"),
    ],
)
def test_bad_input_names_its_cause(office, fields, saying):
    with refused("invalid_input", saying):
        office.register(**fields)


def test_a_visitor_sees_only_their_own_request_and_cannot_probe_for_others(office):
    office.register()
    seen = office.intake.read(inbox.visitor_status, "R-1", owner=VISITOR)
    assert list(vars(seen)) == ["request_id", "state", "updated_at"]
    with refused("not_found") as someone_elses:
        office.intake.read(inbox.visitor_status, "R-1", owner="U" + "2" * 32)
    with refused("not_found") as unknown:
        office.intake.read(inbox.visitor_status, "R-2", owner=VISITOR)
    assert str(someone_elses.value) == str(unknown.value)


def test_replies_and_notes_are_made_once_and_leave_the_version_alone(office):
    office.register()
    with refused("forbidden", "Claim this inquiry first"):
        office.volunteer.write(inbox.reply, "R-1", "Early", operation_id="early")
    office.volunteer.write(inbox.claim, "R-1", version=1)
    for _again in range(2):
        office.volunteer.write(inbox.reply, "R-1", "It is open", operation_id="reply")
        office.colleague.write(inbox.add_note, "R-1", "Private", operation_id="note")
    with refused("request_conflict"):
        office.volunteer.write(inbox.add_note, "R-1", "Mixed up", operation_id="reply")

    card = office.volunteer.read(inbox.open_card, "R-1")
    assert card.claim_version == 2
    assert [(each.kind, each.author, each.sending) for each in card.entries[2:]] == [
        ("reply", "Vera", "pending"),
        ("note", "Colin", None),
    ]
    [(payload,)] = office.sql("SELECT payload FROM outbox WHERE recipient = :to", to=VISITOR)
    assert json.loads(payload)["messages"] == [{"type": "text", "text": "It is open"}]
    with pytest.raises(IntegrityError):
        office.sql("UPDATE entries SET outbox_id = 1 WHERE kind = 'note'")
