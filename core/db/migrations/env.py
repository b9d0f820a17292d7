"""Alembic's entry point. The caller owns the connection and the transaction."""

from alembic import context

from core.db.tables.workspace import schema_version

context.configure(
    connection=context.config.attributes["connection"], version_table=schema_version.name
)
context.run_migrations()
