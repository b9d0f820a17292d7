"""What the inbox's forms may offer to this person."""

from sqlalchemy import select

from core.access import Permission, ReadTx
from core.access.teams import Team, list_teams
from core.db.tables.workspace import people
from core.inbox import policy
from core.inbox.cards import find


def own_teams(tx: ReadTx) -> list[Team]:
    tx.require(Permission.WORK_CARDS)
    return [team for team in list_teams(tx) if tx.actor.may_in_team(Permission.WORK_CARDS, team.id)]


def colleagues(tx: ReadTx, request_id: str) -> dict[int, str]:
    """Who a card could be handed to, by id."""
    card = find(tx, request_id)
    policy.require_team(tx, card.team_id)
    others = select(people.c.id).where(people.c.id != card.holder_id).order_by(people.c.name_key)
    return {
        person_id: actor.name
        for person_id in tx.db.scalars(others).all()
        if (actor := tx.actor_for(person_id))
        and actor.may_in_team(Permission.WORK_CARDS, card.team_id)
    }
