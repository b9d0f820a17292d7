"""The first schema."""

import sqlalchemy as sa
from alembic import op

from core.db.migrations import forbid_changes, index_for_search

revision = "0001"
down_revision = None


def upgrade() -> None:
    if op.get_bind().dialect.name == "sqlite":
        op.execute(f"PRAGMA application_id = {int.from_bytes(b'Duty')}")
    op.create_table(
        "form_edits",
        sa.Column("number", sa.Text(), nullable=False),
        sa.Column("order_number", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("number", name=op.f("pk_form_edits")),
    )
    op.create_table(
        "form_responses",
        sa.Column("order_number", sa.Text(), nullable=False),
        sa.Column("minute_mark", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("order_number", name=op.f("pk_form_responses")),
    )
    op.create_table(
        "guesses",
        sa.Column("guesser", sa.LargeBinary(), nullable=False),
        sa.Column("misses", sa.Integer(), nullable=False),
        sa.Column("since", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("guesser", name=op.f("pk_guesses")),
    )
    op.create_table(
        "line_events",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("event_id", sa.Text(), nullable=False),
        sa.Column("received_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("failures", sa.Integer(), server_default="0", nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("sender", sa.Text(), nullable=True),
        sa.Column("message_id", sa.Text(), nullable=True),
        sa.Column("body", sa.Text(), nullable=True),
        sa.CheckConstraint(
            "(body IS NULL) = (due_at IS NULL)", name=op.f("ck_line_events_handled")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_line_events")),
        sa.UniqueConstraint("event_id", name=op.f("uq_line_events_event_id")),
    )
    op.create_index(op.f("ix_line_events_at_id"), "line_events", ["at", "id"], unique=False)
    op.create_index(op.f("ix_line_events_due_at"), "line_events", ["due_at"], unique=False)
    op.create_index(
        op.f("ix_line_events_received_at"), "line_events", ["received_at"], unique=False
    )
    op.create_table(
        "line_service",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("own_bot", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("heartbeat_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("has_secret", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("has_token", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.CheckConstraint("id = 1", name=op.f("ck_line_service_one_row")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_line_service")),
    )
    op.create_table(
        "outbox",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("topic", sa.Text(), nullable=False),
        sa.Column("purpose", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("recipient", sa.Text(), nullable=False),
        sa.Column("payload", sa.Text(), nullable=False),
        sa.Column("retry_key", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("attempts", sa.Integer(), server_default="0", nullable=False),
        sa.Column("provider_id", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("accepted_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("key_used_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("lease", sa.Text(), nullable=True),
        sa.Column("result", sa.Text(), nullable=True),
        sa.Column("detail", sa.Text(), server_default="", nullable=False),
        sa.Column("withdrawn", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("settlement", sa.Text(), nullable=True),
        sa.CheckConstraint(
            "provider_id IS NULL OR status = 'accepted'", name=op.f("ck_outbox_acceptance_is_final")
        ),
        sa.CheckConstraint(
            "settlement IN ('arrived', 'drop', 'resend')", name=op.f("ck_outbox_settlement")
        ),
        sa.CheckConstraint(
            "status IN ('pending', 'sending', 'unknown', 'accepted', 'failed', 'unconfirmed', 'cancelled')",
            name=op.f("ck_outbox_status"),
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_outbox")),
        sa.UniqueConstraint("retry_key", name=op.f("uq_outbox_retry_key")),
    )
    op.create_index(
        op.f("ix_outbox_due_at_id"),
        "outbox",
        ["due_at", "id"],
        unique=False,
        sqlite_where=sa.text("status NOT IN ('accepted', 'failed', 'unconfirmed', 'cancelled')"),
        postgresql_where=sa.text(
            "status NOT IN ('accepted', 'failed', 'unconfirmed', 'cancelled')"
        ),
    )
    op.create_index(op.f("ix_outbox_purpose_status"), "outbox", ["purpose", "status"], unique=False)
    op.create_index(op.f("ix_outbox_status_id"), "outbox", ["status", "id"], unique=False)
    op.create_index(op.f("ix_outbox_topic"), "outbox", ["topic"], unique=False)
    op.create_index(
        op.f("ix_outbox_topic_recipient_id"),
        "outbox",
        ["topic", "recipient", "id"],
        unique=False,
        sqlite_where=sa.text("status NOT IN ('accepted', 'failed', 'unconfirmed', 'cancelled')"),
        postgresql_where=sa.text(
            "status NOT IN ('accepted', 'failed', 'unconfirmed', 'cancelled')"
        ),
    )
    op.create_table(
        "people",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("name_key", sa.Text(), nullable=False),
        sa.Column("line_user", sa.Text(), nullable=True),
        sa.Column("disabled", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("password_hash", sa.Text(), nullable=True),
        sa.Column("failed_sign_ins", sa.Integer(), server_default="0", nullable=False),
        sa.Column("next_sign_in_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("offline_secret", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_people")),
        sa.UniqueConstraint("line_user", name=op.f("uq_people_line_user")),
        sa.UniqueConstraint("name_key", name=op.f("uq_people_name_key")),
    )
    op.create_table(
        "sheet_layouts",
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.Column("columns", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_sheet_layouts")),
    )
    op.create_table(
        "teams",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("name_key", sa.Text(), nullable=False),
        sa.Column("notify", sa.Text(), nullable=True),
        sa.Column("remind_after", sa.Integer(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_teams")),
        sa.UniqueConstraint("name_key", name=op.f("uq_teams_name_key")),
    )
    op.create_table(
        "trips",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("code_key", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("waitlist", sa.Boolean(), nullable=False),
        sa.Column("quota", sa.Integer(), nullable=True),
        sa.Column("quota_window", sa.Text(), nullable=False),
        sa.Column("deposit_days", sa.Integer(), nullable=True),
        sa.CheckConstraint("quota_window IN ('annual', 'all')", name=op.f("ck_trips_quota_window")),
        sa.CheckConstraint("quota >= 1 AND deposit_days >= 0", name=op.f("ck_trips_limits")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_trips")),
        sa.UniqueConstraint("code_key", name=op.f("uq_trips_code_key")),
    )
    op.create_table(
        "unconfirmed",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("received_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("message_id", sa.Text(), nullable=True),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("file_name", sa.Text(), nullable=True),
        sa.Column("category", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_unconfirmed")),
    )
    op.create_index(
        op.f("ix_unconfirmed_owner_category_at"),
        "unconfirmed",
        ["owner", "category", "at"],
        unique=False,
    )
    op.create_table(
        "unsent_messages",
        sa.Column("message_id", sa.Text(), nullable=False),
        sa.Column("received_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("message_id", name=op.f("pk_unsent_messages")),
    )
    op.create_table(
        "workspace",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("uid", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("key_check", sa.LargeBinary(), nullable=False),
        sa.Column("time_zone", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("payment_instructions", sa.Text(), server_default="", nullable=False),
        sa.Column("demo", sa.Boolean(), nullable=False),
        sa.Column("paused", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("lottery_enabled", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("backed_up_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("backup_problem", sa.Text(), nullable=True),
        sa.Column("moved_to", sa.Text(), nullable=True),
        sa.Column("move_ticket", sa.Text(), nullable=True),
        sa.CheckConstraint("id = 1", name=op.f("ck_workspace_one_row")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_workspace")),
    )
    op.create_table(
        "audit",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("person_id", sa.Integer(), nullable=True),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], name=op.f("fk_audit_person_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_audit")),
    )
    op.create_table(
        "cards",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("request_id", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.LargeBinary(), nullable=False),
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("category", sa.Text(), nullable=False),
        sa.Column("search_text", sa.Text(), nullable=False),
        sa.Column("team_id", sa.Integer(), nullable=False),
        sa.Column("stage", sa.Text(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("holder_id", sa.Integer(), nullable=True),
        sa.Column("outcome", sa.Text(), nullable=True),
        sa.Column("notification_id", sa.Integer(), nullable=True),
        sa.Column("reminder_id", sa.Integer(), nullable=True),
        sa.Column("follow_up_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("unread", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("claimed_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("updated_at", sa.DateTime(timezone=True), nullable=False),
        sa.CheckConstraint(
            "(stage = 'resolved') = (outcome IS NOT NULL)", name=op.f("ck_cards_resolution")
        ),
        sa.CheckConstraint(
            "(stage = 'waiting') = (holder_id IS NULL)", name=op.f("ck_cards_holder")
        ),
        sa.CheckConstraint(
            "outcome IN ('answered', 'referred', 'declined', 'duplicate', 'spam')",
            name=op.f("ck_cards_outcome"),
        ),
        sa.CheckConstraint(
            "stage IN ('waiting', 'claimed', 'resolved')", name=op.f("ck_cards_stage")
        ),
        sa.CheckConstraint("version >= 1", name=op.f("ck_cards_version")),
        sa.ForeignKeyConstraint(["holder_id"], ["people.id"], name=op.f("fk_cards_holder_id")),
        sa.ForeignKeyConstraint(
            ["notification_id"], ["outbox.id"], name=op.f("fk_cards_notification_id")
        ),
        sa.ForeignKeyConstraint(["reminder_id"], ["outbox.id"], name=op.f("fk_cards_reminder_id")),
        sa.ForeignKeyConstraint(["team_id"], ["teams.id"], name=op.f("fk_cards_team_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_cards")),
        sa.UniqueConstraint("request_id", name=op.f("uq_cards_request_id")),
    )
    op.create_index(
        "ix_cards_open",
        "cards",
        ["id"],
        unique=False,
        sqlite_where=sa.text("outcome IS NULL"),
        postgresql_where=sa.text("outcome IS NULL"),
    )
    op.create_index(op.f("ix_cards_owner"), "cards", ["owner"], unique=False)
    op.create_index(
        op.f("ix_cards_stage_category_updated_at"),
        "cards",
        ["stage", "category", "updated_at"],
        unique=False,
        sqlite_where=sa.text("outcome IS NOT NULL"),
        postgresql_where=sa.text("outcome IS NOT NULL"),
    )
    op.create_index(op.f("ix_cards_stage_holder_id"), "cards", ["stage", "holder_id"], unique=False)
    op.create_index(op.f("ix_cards_stage_id"), "cards", ["stage", "id"], unique=False)
    op.create_index(
        op.f("ix_cards_stage_updated_at"), "cards", ["stage", "updated_at"], unique=False
    )
    op.create_index(
        op.f("ix_cards_team_id_updated_at"),
        "cards",
        ["team_id", "updated_at"],
        unique=False,
        sqlite_where=sa.text("outcome IS NOT NULL"),
        postgresql_where=sa.text("outcome IS NOT NULL"),
    )
    op.create_table(
        "categories",
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("team_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["team_id"], ["teams.id"], name=op.f("fk_categories_team_id")),
        sa.PrimaryKeyConstraint("position", name=op.f("pk_categories")),
        sa.UniqueConstraint("name", name=op.f("uq_categories_name")),
    )
    op.create_table(
        "departures",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("trip_id", sa.Integer(), nullable=False),
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("code_key", sa.Text(), nullable=False),
        sa.Column("date", sa.Date(), nullable=False),
        sa.Column("capacity", sa.Integer(), nullable=False),
        sa.Column("booked_count", sa.Integer(), nullable=False),
        sa.Column("price", sa.Integer(), nullable=False),
        sa.Column("deposit", sa.Integer(), nullable=False),
        sa.Column("mode", sa.Text(), nullable=False),
        sa.Column("closed", sa.Boolean(), nullable=False),
        sa.Column("cancelled", sa.Boolean(), nullable=False),
        sa.CheckConstraint("mode IN ('fcfs', 'lottery')", name=op.f("ck_departures_mode")),
        sa.CheckConstraint("booked_count BETWEEN 0 AND capacity", name=op.f("ck_departures_seats")),
        sa.CheckConstraint(
            "closed OR NOT cancelled", name=op.f("ck_departures_cancelled_is_closed")
        ),
        sa.CheckConstraint("price >= 0 AND deposit >= 0", name=op.f("ck_departures_money")),
        sa.ForeignKeyConstraint(["trip_id"], ["trips.id"], name=op.f("fk_departures_trip_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_departures")),
        sa.UniqueConstraint("code_key", name=op.f("uq_departures_code_key")),
    )
    op.create_index(op.f("ix_departures_date"), "departures", ["date"], unique=False)
    op.create_index(op.f("ix_departures_trip_id"), "departures", ["trip_id"], unique=False)
    op.create_table(
        "device_requests",
        sa.Column("device_digest", sa.LargeBinary(), nullable=False),
        sa.Column("user_digest", sa.LargeBinary(), nullable=False),
        sa.Column("client", sa.Text(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("polled_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("decided_by", sa.Integer(), nullable=True),
        sa.Column("approved", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.ForeignKeyConstraint(
            ["decided_by"], ["people.id"], name=op.f("fk_device_requests_decided_by")
        ),
        sa.PrimaryKeyConstraint("device_digest", name=op.f("pk_device_requests")),
        sa.UniqueConstraint("user_digest", name=op.f("uq_device_requests_user_digest")),
    )
    op.create_index(
        op.f("ix_device_requests_address"), "device_requests", ["address"], unique=False
    )
    op.create_table(
        "exports",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("requester_id", sa.Integer(), nullable=False),
        sa.Column("requested_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("since", sa.Date(), nullable=False),
        sa.Column("until", sa.Date(), nullable=False),
        sa.Column("team_id", sa.Integer(), nullable=True),
        sa.Column("conversations", sa.Boolean(), nullable=False),
        sa.Column("last_card_id", sa.Integer(), nullable=False),
        sa.Column("cards", sa.Integer(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("decider_id", sa.Integer(), nullable=True),
        sa.CheckConstraint(
            "state <> 'approved' OR decider_id IS NOT NULL", name=op.f("ck_exports_approver")
        ),
        sa.CheckConstraint(
            "state = 'declined' OR decider_id <> requester_id",
            name=op.f("ck_exports_second_person"),
        ),
        sa.CheckConstraint(
            "state IN ('requested', 'approved', 'declined', 'used')", name=op.f("ck_exports_state")
        ),
        sa.ForeignKeyConstraint(["decider_id"], ["people.id"], name=op.f("fk_exports_decider_id")),
        sa.ForeignKeyConstraint(
            ["requester_id"], ["people.id"], name=op.f("fk_exports_requester_id")
        ),
        sa.ForeignKeyConstraint(["team_id"], ["teams.id"], name=op.f("fk_exports_team_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_exports")),
    )
    op.create_index(op.f("ix_exports_state"), "exports", ["state"], unique=False)
    op.create_table(
        "link_codes",
        sa.Column("target", sa.Text(), nullable=False),
        sa.Column("target_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.Column("issuer_id", sa.Integer(), nullable=True),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.CheckConstraint(
            "target IN ('person', 'team', 'order')", name=op.f("ck_link_codes_target")
        ),
        sa.ForeignKeyConstraint(["issuer_id"], ["people.id"], name=op.f("fk_link_codes_issuer_id")),
        sa.PrimaryKeyConstraint("target", "target_id", name=op.f("pk_link_codes")),
        sa.UniqueConstraint("digest", name=op.f("uq_link_codes_digest")),
    )
    op.create_table(
        "memberships",
        sa.Column("person_id", sa.Integer(), nullable=False),
        sa.Column("team_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name=op.f("fk_memberships_person_id")
        ),
        sa.ForeignKeyConstraint(["team_id"], ["teams.id"], name=op.f("fk_memberships_team_id")),
        sa.PrimaryKeyConstraint("person_id", "team_id", name=op.f("pk_memberships")),
    )
    op.create_table(
        "outbox_attempts",
        sa.Column("outbox_id", sa.Integer(), nullable=False),
        sa.Column("lease", sa.Text(), nullable=False),
        sa.Column("retry_key", sa.Text(), nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("result", sa.Text(), nullable=True),
        sa.Column("http_status", sa.Integer(), nullable=True),
        sa.Column("request_id", sa.Text(), nullable=True),
        sa.Column("detail", sa.Text(), server_default="", nullable=False),
        sa.ForeignKeyConstraint(
            ["outbox_id"], ["outbox.id"], name=op.f("fk_outbox_attempts_outbox_id")
        ),
        sa.PrimaryKeyConstraint("outbox_id", "lease", name=op.f("pk_outbox_attempts")),
    )
    op.create_index(
        op.f("ix_outbox_attempts_started_at"), "outbox_attempts", ["started_at"], unique=False
    )
    op.create_table(
        "pages",
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("version", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("person_id", sa.Integer(), nullable=True),
        sa.Column("text", sa.Text(), nullable=False),
        sa.CheckConstraint("version >= 1", name=op.f("ck_pages_version")),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], name=op.f("fk_pages_person_id")),
        sa.PrimaryKeyConstraint("path", "version", name=op.f("pk_pages")),
    )
    op.create_table(
        "person_roles",
        sa.Column("person_id", sa.Integer(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.CheckConstraint(
            "role IN ('volunteer', 'coordinator', 'line_control', 'intake', 'admin')",
            name=op.f("ck_person_roles_role"),
        ),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name=op.f("fk_person_roles_person_id")
        ),
        sa.PrimaryKeyConstraint("person_id", "role", name=op.f("pk_person_roles")),
    )
    op.create_table(
        "tokens",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("person_id", sa.Integer(), nullable=False),
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("revoked_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], name=op.f("fk_tokens_person_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_tokens")),
        sa.UniqueConstraint("digest", name=op.f("uq_tokens_digest")),
    )
    op.create_table(
        "entries",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("card_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("person_id", sa.Integer(), nullable=True),
        sa.Column("other_person_id", sa.Integer(), nullable=True),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("search_text", sa.Text(), nullable=False),
        sa.Column("operation_id", sa.Text(), nullable=True),
        sa.Column("outbox_id", sa.Integer(), nullable=True),
        sa.Column("line_message_id", sa.Text(), nullable=True),
        sa.Column("unsent", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.CheckConstraint(
            "(kind = 'reply') = (outbox_id IS NOT NULL)",
            name=op.f("ck_entries_only_replies_are_sent"),
        ),
        sa.CheckConstraint(
            "kind IN ('visitor', 'reply', 'note', 'claimed', 'released', 'handed_over', 'resolved', 'reopened', 'blocked', 'unblocked')",
            name=op.f("ck_entries_kind"),
        ),
        sa.ForeignKeyConstraint(["card_id"], ["cards.id"], name=op.f("fk_entries_card_id")),
        sa.ForeignKeyConstraint(
            ["other_person_id"], ["people.id"], name=op.f("fk_entries_other_person_id")
        ),
        sa.ForeignKeyConstraint(["outbox_id"], ["outbox.id"], name=op.f("fk_entries_outbox_id")),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], name=op.f("fk_entries_person_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_entries")),
        sa.UniqueConstraint("operation_id", name=op.f("uq_entries_operation_id")),
    )
    op.create_index(op.f("ix_entries_card_id_id"), "entries", ["card_id", "id"], unique=False)
    op.create_index(
        op.f("ix_entries_line_message_id"), "entries", ["line_message_id"], unique=False
    )
    op.create_table(
        "orders",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("uid", sa.Text(), nullable=False),
        sa.Column("number", sa.Text(), nullable=False),
        sa.Column("number_key", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.LargeBinary(), nullable=True),
        sa.Column("family", sa.Text(), nullable=False),
        sa.Column("parent_id", sa.Integer(), nullable=True),
        sa.Column("transfers", sa.Integer(), nullable=False),
        sa.Column("latest", sa.Boolean(), nullable=False),
        sa.Column("departure_id", sa.Integer(), nullable=False),
        sa.Column("party_size", sa.Integer(), nullable=False),
        sa.Column("booking_state", sa.Text(), nullable=False),
        sa.Column("lottery_state", sa.Text(), nullable=True),
        sa.Column("waiting", sa.Boolean(), nullable=False),
        sa.Column("seated_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("price", sa.Integer(), nullable=False),
        sa.Column("deposit", sa.Integer(), nullable=False),
        sa.Column("paid", sa.BigInteger(), nullable=False),
        sa.Column("refund_due", sa.BigInteger(), nullable=False),
        sa.Column("refunded", sa.BigInteger(), nullable=False),
        sa.Column("due_before_loss", sa.BigInteger(), nullable=False),
        sa.Column("contact_name", sa.Text(), nullable=False),
        sa.Column("phone", sa.Text(), nullable=False),
        sa.Column("line_user", sa.Text(), nullable=True),
        sa.Column("remark", sa.Text(), nullable=False),
        sa.Column("search_text", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.CheckConstraint(
            "NOT waiting OR booking_state = 'pending'", name=op.f("ck_orders_waiting_is_pending")
        ),
        sa.CheckConstraint(
            "NOT waiting OR lottery_state = 'applied'", name=op.f("ck_orders_waiting_is_undecided")
        ),
        sa.CheckConstraint(
            "booking_state <> 'confirmed' OR lottery_state = 'won'",
            name=op.f("ck_orders_confirmed"),
        ),
        sa.CheckConstraint(
            "booking_state IN ('pending', 'confirmed', 'cancelled', 'transferred')",
            name=op.f("ck_orders_booking_state"),
        ),
        sa.CheckConstraint(
            "lottery_state IN ('applied', 'won', 'lost')", name=op.f("ck_orders_lottery_state")
        ),
        sa.CheckConstraint(
            "refund_due + refunded <= paid", name=op.f("ck_orders_refunds_were_paid_in")
        ),
        sa.CheckConstraint("refund_due >= 0 AND refunded >= 0", name=op.f("ck_orders_refunds")),
        sa.CheckConstraint("version >= 1 AND party_size >= 1", name=op.f("ck_orders_counts")),
        sa.ForeignKeyConstraint(
            ["departure_id"], ["departures.id"], name=op.f("fk_orders_departure_id")
        ),
        sa.ForeignKeyConstraint(["parent_id"], ["orders.id"], name=op.f("fk_orders_parent_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_orders")),
        sa.UniqueConstraint("number_key", name=op.f("uq_orders_number_key")),
        sa.UniqueConstraint("uid", name=op.f("uq_orders_uid")),
    )
    op.create_index(
        op.f("ix_orders_booking_state_lottery_state_departure_id"),
        "orders",
        ["booking_state", "lottery_state", "departure_id"],
        unique=False,
    )
    op.create_index(
        op.f("ix_orders_departure_id_lottery_state"),
        "orders",
        ["departure_id", "lottery_state"],
        unique=False,
    )
    op.create_index(
        op.f("ix_orders_departure_id_waiting"), "orders", ["departure_id", "waiting"], unique=False
    )
    op.create_index(op.f("ix_orders_family"), "orders", ["family"], unique=False)
    op.create_index(op.f("ix_orders_line_user"), "orders", ["line_user"], unique=False)
    op.create_index(op.f("ix_orders_refund_due"), "orders", ["refund_due"], unique=False)
    op.create_index(
        op.f("ix_orders_seated_at"),
        "orders",
        ["seated_at"],
        unique=False,
        sqlite_where=sa.text(
            "booking_state IN ('pending', 'confirmed') AND coalesce(lottery_state, '') <> 'lost' AND paid - refund_due - refunded < CAST(party_size AS BIGINT) * deposit"
        ),
        postgresql_where=sa.text(
            "booking_state IN ('pending', 'confirmed') AND coalesce(lottery_state, '') <> 'lost' AND paid - refund_due - refunded < CAST(party_size AS BIGINT) * deposit"
        ),
    )
    op.create_table(
        "phone_steps",
        sa.Column("card_id", sa.Integer(), nullable=False),
        sa.Column("step", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.CheckConstraint(
            "step IN ('confirm', 'claim', 'status')", name=op.f("ck_phone_steps_step")
        ),
        sa.ForeignKeyConstraint(["card_id"], ["cards.id"], name=op.f("fk_phone_steps_card_id")),
        sa.PrimaryKeyConstraint("card_id", "step", name=op.f("pk_phone_steps")),
    )
    op.create_table(
        "attachments",
        sa.Column("entry_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("media_type", sa.Text(), nullable=True),
        sa.Column("size", sa.Integer(), nullable=True),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("failures", sa.Integer(), server_default="0", nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=True),
        sa.CheckConstraint(
            "(state = 'fetched') = (content IS NOT NULL)", name=op.f("ck_attachments_content")
        ),
        sa.CheckConstraint(
            "state IN ('waiting', 'fetched', 'too_large', 'gone')",
            name=op.f("ck_attachments_state"),
        ),
        sa.ForeignKeyConstraint(["entry_id"], ["entries.id"], name=op.f("fk_attachments_entry_id")),
        sa.PrimaryKeyConstraint("entry_id", name=op.f("pk_attachments")),
    )
    op.create_index(
        op.f("ix_attachments_state_due_at"), "attachments", ["state", "due_at"], unique=False
    )
    op.create_table(
        "backups",
        sa.Column("order_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("departure_id", sa.Integer(), nullable=False),
        sa.Column("skipped", sa.Text(), nullable=True),
        sa.Column("free_seats", sa.Integer(), nullable=True),
        sa.CheckConstraint(
            "skipped IN ('closed', 'past', 'drawn', 'no_seats', 'quota_exceeded', 'duplicate_traveller')",
            name=op.f("ck_backups_skipped"),
        ),
        sa.ForeignKeyConstraint(
            ["departure_id"], ["departures.id"], name=op.f("fk_backups_departure_id")
        ),
        sa.ForeignKeyConstraint(["order_id"], ["orders.id"], name=op.f("fk_backups_order_id")),
        sa.PrimaryKeyConstraint("order_id", "position", name=op.f("pk_backups")),
    )
    op.create_table(
        "ledger",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("order_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("amount", sa.BigInteger(), nullable=False),
        sa.Column("fee", sa.BigInteger(), nullable=False),
        sa.Column("reverses_id", sa.Integer(), nullable=True),
        sa.Column("operation_id", sa.Text(), nullable=True),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("person_id", sa.Integer(), nullable=True),
        sa.CheckConstraint(
            "kind IN ('payment', 'payment_reversed', 'refund_drafted', 'refund_voided', 'refund_paid', 'refund_reversed')",
            name=op.f("ck_ledger_kind"),
        ),
        sa.CheckConstraint(
            "amount > 0 AND fee BETWEEN 0 AND amount", name=op.f("ck_ledger_amounts")
        ),
        sa.ForeignKeyConstraint(["order_id"], ["orders.id"], name=op.f("fk_ledger_order_id")),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], name=op.f("fk_ledger_person_id")),
        sa.ForeignKeyConstraint(["reverses_id"], ["ledger.id"], name=op.f("fk_ledger_reverses_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_ledger")),
        sa.UniqueConstraint("operation_id", name=op.f("uq_ledger_operation_id")),
        sa.UniqueConstraint("reverses_id", name=op.f("uq_ledger_reverses_id")),
    )
    op.create_index(op.f("ix_ledger_order_id"), "ledger", ["order_id"], unique=False)
    op.create_table(
        "notices",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("order_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("outbox_id", sa.Integer(), nullable=True),
        sa.Column("retracted", sa.Boolean(), nullable=False),
        sa.Column("called_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("called_by", sa.Integer(), nullable=True),
        sa.CheckConstraint(
            "kind IN ('booked', 'waitlisted', 'amended', 'repriced', 'promoted', 'won', 'lost', 'awaiting_placement', 'transferred', 'arrived', 'cancelled', 'released', 'called_off', 'corrected', 'withdrawn', 'rescheduled')",
            name=op.f("ck_notices_kind"),
        ),
        sa.ForeignKeyConstraint(["called_by"], ["people.id"], name=op.f("fk_notices_called_by")),
        sa.ForeignKeyConstraint(["order_id"], ["orders.id"], name=op.f("fk_notices_order_id")),
        sa.ForeignKeyConstraint(["outbox_id"], ["outbox.id"], name=op.f("fk_notices_outbox_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_notices")),
    )
    op.create_index(op.f("ix_notices_order_id"), "notices", ["order_id"], unique=False)
    op.create_index(
        op.f("ix_notices_outbox_id_called_at"), "notices", ["outbox_id", "called_at"], unique=False
    )
    op.create_table(
        "order_events",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("order_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("person_id", sa.Integer(), nullable=True),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.CheckConstraint(
            "kind IN ('booked', 'waitlisted', 'amended', 'repriced', 'promoted', 'won', 'lost', 'awaiting_placement', 'transferred', 'arrived', 'cancelled', 'released', 'called_off', 'corrected', 'withdrawn', 'rescheduled')",
            name=op.f("ck_order_events_kind"),
        ),
        sa.ForeignKeyConstraint(["order_id"], ["orders.id"], name=op.f("fk_order_events_order_id")),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name=op.f("fk_order_events_person_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_order_events")),
    )
    op.create_index(op.f("ix_order_events_order_id"), "order_events", ["order_id"], unique=False)
    op.create_table(
        "travellers",
        sa.Column("order_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("id_sealed", sa.LargeBinary(), nullable=True),
        sa.Column("id_index", sa.LargeBinary(), nullable=True),
        sa.CheckConstraint(
            "(id_sealed IS NULL) = (id_index IS NULL)", name=op.f("ck_travellers_id_number")
        ),
        sa.ForeignKeyConstraint(["order_id"], ["orders.id"], name=op.f("fk_travellers_order_id")),
        sa.PrimaryKeyConstraint("order_id", "position", name=op.f("pk_travellers")),
    )
    op.create_index(op.f("ix_travellers_id_index"), "travellers", ["id_index"], unique=False)
    op.create_table(
        "ledger_notes",
        sa.Column("operation_id", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["operation_id"], ["ledger.operation_id"], name=op.f("fk_ledger_notes_operation_id")
        ),
        sa.PrimaryKeyConstraint("operation_id", name=op.f("pk_ledger_notes")),
    )
    forbid_changes("audit")
    forbid_changes("ledger")
    index_for_search("cards")
    index_for_search("entries")
