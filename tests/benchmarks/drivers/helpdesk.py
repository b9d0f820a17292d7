"""django-helpdesk through its own views, with DEBUG off, a kept connection and no mail."""

import sys
from urllib.parse import urlsplit

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.urls import include, path, reverse

from tests.benchmarks.harness import timing

PAGE, RUNS, CLAIMS = 50, 7, 40
CONTRIB = [
    "admin",
    "auth",
    "contenttypes",
    "humanize",
    "messages",
    "sessions",
    "sites",
    "staticfiles",
]


def start(address):
    url = urlsplit(address)
    database = {"ENGINE": "django.db.backends.postgresql", "NAME": url.path[1:], "PORT": url.port}
    database |= {"HOST": url.hostname, "USER": url.username, "PASSWORD": url.password}
    processors = ["django.template.context_processors.request"]
    processors += ["django.contrib.auth.context_processors.auth"]
    settings.configure(
        SECRET_KEY="throw-away",
        ALLOWED_HOSTS=["testserver"],
        DATABASES={"default": database | {"CONN_MAX_AGE": None}},
        INSTALLED_APPS=[*(f"django.contrib.{it}" for it in CONTRIB), "rest_framework", "helpdesk"],
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {"context_processors": processors},
            }
        ],
        EMAIL_BACKEND="django.core.mail.backends.dummy.EmailBackend",
        HELPDESK_TEAMS_MODE_ENABLED=False,
        ROOT_URLCONF=__name__,
        SITE_ID=1,
        STATIC_URL="/static/",
    )
    django.setup()
    sys.modules[__name__].urlpatterns = [path("", include("helpdesk.urls"))]


def fill(address, *, tickets, still_open):
    """Like our crowd: the newest are open, and each ticket has a follow-up."""
    start(address)
    from django.contrib.auth.models import User
    from helpdesk.models import FollowUp, Queue, Ticket

    call_command("migrate", verbosity=0)
    vera = User.objects.create_user("vera", is_staff=True)
    queue = Queue.objects.create(title="Travel", slug="travel")
    now, closed = django.utils.timezone.now(), tickets - still_open
    made = Ticket.objects.bulk_create(
        (
            Ticket(
                title=f"登山行程 {n}",
                description="請問排雲山莊還有床位嗎？",
                queue=queue,
                created=now,
                modified=now,
                status=Ticket.CLOSED_STATUS if n < closed else Ticket.OPEN_STATUS,
                assigned_to=vera if n < closed else None,
            )
            for n in range(tickets)
        ),
        batch_size=2000,
    )
    notes = (FollowUp(ticket=it, user=vera, title="Note", comment="已回覆") for it in made)
    FollowUp.objects.bulk_create(notes, batch_size=2000)
    connection.cursor().execute("VACUUM ANALYZE")


def measure(address):
    start(address)
    from django.contrib.auth.models import User
    from helpdesk.models import Ticket
    from helpdesk.query import query_to_base64

    client = Client()
    client.force_login(User.objects.get(username="vera"))

    def get(view, *args, expect=200, **query):
        response = client.get(reverse(f"helpdesk:{view}", args=args), query)
        assert response.status_code == expect, response
        return response

    def first_page(*statuses):
        """The page, and then the rows that its script asks for."""
        get("list", status=statuses)
        query = query_to_base64({"filtering": {"status__in": statuses}, "sorting": "created"})
        assert len(get("datatables_ticket_list", query, length=PAGE).json()["data"]) == PAGE

    waiting = Ticket.objects.filter(assigned_to=None)
    ids = list(waiting.values_list("id", flat=True)[:CLAIMS])
    times = {
        "open": timing.median(RUNS, first_page, Ticket.OPEN_STATUS, Ticket.REOPENED_STATUS),
        "resolved": timing.median(RUNS, first_page, Ticket.CLOSED_STATUS),
        "card": timing.median(RUNS, get, "view", ids[0]),
        "claim": timing.median_over(ids, lambda it: get("view", it, expect=302, take="")),
    }
    assert not waiting.filter(id__in=ids).exists()
    return times
