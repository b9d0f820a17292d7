"""pretix with its production settings, giving vouchers to everyone on a waiting list."""

import os
from datetime import timedelta
from urllib.parse import urlsplit

import django
from django.conf import settings
from django.core.management import call_command
from django.utils.timezone import now

from tests.benchmarks.harness import timing


def start(address):
    url = urlsplit(address)
    os.environ.update(
        DJANGO_SETTINGS_MODULE="pretix.settings",
        PRETIX_DATABASE_BACKEND="postgresql",
        PRETIX_DATABASE_HOST=url.hostname,
        PRETIX_DATABASE_PORT=str(url.port),
        PRETIX_DATABASE_NAME=url.path[1:],
        PRETIX_DATABASE_USER=url.username,
        PRETIX_DATABASE_PASSWORD=url.password,
        PRETIX_CELERY_BROKER="memory://",  # Follow-up tasks are only queued, as in production.
        PRETIX_CELERY_BACKEND="cache+memory://",
        PRETIX_PRETIX_LOGLEVEL="WARNING",
    )
    settings.EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
    settings.CACHES["default"] = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}
    django.setup()


def fill(address):
    """Tables straight from the models: replaying years of migrations takes minutes."""
    start(address)
    settings.MIGRATION_MODULES = dict.fromkeys(django.apps.apps.app_configs)
    call_command("migrate", run_syncdb=True, verbosity=0)


def promote(address, *, waiting, runs):
    start(address)
    from django_scopes import scope
    from pretix.base.models import Organizer, WaitingListEntry
    from pretix.base.services.waitinglist import assign_automatically

    WaitingListEntry.send_mail = lambda *_args, **_kwargs: None  # Not even worded, let alone sent.
    organizer = Organizer.objects.create(name="Office", slug="office")

    def queue_up(slug):
        event = organizer.events.create(
            name="Jade Mountain", slug=slug, date_from=now() + timedelta(days=60), live=True
        )
        item = event.items.create(name="Seat", default_price=5000)
        event.quotas.create(name="Seats", size=waiting).items.add(item)
        for n in range(waiting):
            event.waitinglistentries.create(item=item, email=f"guest{n}@example.invalid")
        return event.pk

    def assign(event):
        assert assign_automatically.apply(args=(event,)).get() == waiting

    with scope(organizer=organizer):
        return timing.median_over([queue_up(f"trip{n}") for n in range(runs + 1)], assign)
