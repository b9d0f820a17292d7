"""The one process that is always on."""

import logging
import signal
import socket
import sys
from typing import Annotated

import typer

from console.cli.output import Output, said
from console.cli.session import opened
from core.errors import Unavailable
from core.i18n import _

GRACE_SECONDS = 5

commands = typer.Typer()
log = logging.getLogger(__name__)


@commands.command()
def serve(
    host: Annotated[
        str, typer.Option(help="Put HTTPS in front before you widen it.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
) -> Output:
    """Take LINE's webhook, serve the HTTP API and send the outbox, until stopped."""
    import uvicorn

    from console.server.app import make_app
    from core.outbox.sender import Sender
    from core.webhook import Bot

    with opened() as workspace, _listen(host, port) as listener:
        handlers = [*logging.getLogger().handlers, logging.StreamHandler()]
        logging.basicConfig(
            level=logging.INFO, format="%(levelname)s %(message)s", handlers=handlers, force=True
        )
        sender = Sender(
            workspace.desk,
            workspace.vault,
            on_state=lambda state: log.info("%s", f"{state.label} {state.cause}".strip()),
        )
        bot = Bot(workspace.desk, workspace.vault, on_new_token=sender.token_changed)
        config = uvicorn.Config(
            make_app(workspace.desk, bot),
            lifespan="off",
            ws="none",
            log_config=None,
            log_level=logging.WARNING,
            access_log=False,  # An address can name a visitor.
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        server = uvicorn.Server(config)
        # Uvicorn passes a signal on to the handler that it found, which by default would kill us.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_signal: setattr(server, "should_exit", True))
        shown = f"[{host}]" if ":" in host else host
        address = f"http://{shown}:{listener.getsockname()[1]}"
        print(_("Listening on {address}").format(address=address), file=sys.stderr, flush=True)
        with sender, bot:
            server.run([listener])
    return said({"stopped": True}, _("The server has stopped."))


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        message = _("Can't listen on {host}, port {port}: {detail}")
        raise Unavailable(
            message.format(host=host, port=port, detail=error), code="address_unavailable"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or answers wait 40 ms.
    return listener
