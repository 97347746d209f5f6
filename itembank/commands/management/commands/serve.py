import ipaddress
import socket
from argparse import ArgumentParser
from contextlib import ExitStack
from typing import Any

from django.conf import settings
from django.db import connection
from django.urls import reverse
from django.utils.translation import gettext as _
from filelock import FileLock, Timeout

from itembank.accounts import users
from itembank.commands.base import ProductCommand, Result
from itembank.errors import Refusal


class Command(ProductCommand):
    help = "Start the web server and, with no broker set, the worker."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="add a demo bank and a link to it")
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000, help="0 takes any free one")

    def run(self, demo: bool, host: str, port: int) -> Result:
        with ExitStack() as held:
            if settings.EMBEDDED:
                _lock_home(held)
            server = _listen(host, port)
            listening = ipaddress.ip_address(server.effective_host)
            settings.ALLOWED_HOSTS += [socket.gethostname() if listening.is_unspecified else host]
            shown = (
                "localhost" if listening.is_unspecified else f"[{host}]" if ":" in host else host
            )
            lines = self._links(f"http://{shown}:{server.effective_port}", demo)
            if settings.EMBEDDED:
                from itembank.jobs import embedded

                embedded.start()
            connection.close()
            self.say("\n".join(lines))
            server.run()
        return {}

    def _links(self, address: str, demo: bool) -> list[str]:
        lines, public = [], settings.URL or address
        if demo:
            from itembank.demo.building import demo_account

            code = users.demo_code(demo_account(self.say))
            lines.append(
                _("Open the demo bank: {link}").format(link=public + reverse("demo", args=[code]))
            )
        if users.needs_administrator():
            link = f"{public}{reverse('setup')}?code={users.setup_code()}"
            lines.append(_("Create the administrator: {link}").format(link=link))
        running = _("itembank runs at {address}/ with its data in {home}. Ctrl-C stops it.")
        return [*lines, running.format(address=address, home=settings.HOME)]


def _lock_home(held: ExitStack) -> None:
    """A second server would take the first one's running jobs for interrupted ones."""
    try:
        held.enter_context(FileLock(settings.HOME / "server.lock", timeout=0))
    except Timeout as error:
        raise Refusal(_("Another server is using {home}.").format(home=settings.HOME)) from error


def _listen(host: str, port: int) -> Any:
    from waitress import create_server

    from itembank.wsgi import application

    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise Refusal(
            _("Cannot listen on {host}, port {port}: {cause}. Try another --port.").format(
                host=host, port=port, cause=error
            )
        ) from error
    return create_server(
        application,
        sockets=[listener],
        threads=8,
        ident="itembank",
        clear_untrusted_proxy_headers=not settings.ALLAUTH_TRUSTED_PROXY_COUNT,
        url_scheme="https" if settings.HTTPS else "http",
        max_request_body_size=settings.MAX_UPLOAD_BYTES + 2**20,
    )
