"""The web server behind `accordant serve`."""

import errno
import ipaddress
import socket
import sys
from importlib import import_module

import waitress
from django.conf import settings

from accordant.starting import importing
from common.errors import Refusal

THREADS = 8
# A browser keeps up to six connections open. Windows can watch no more than 512 sockets.
CONNECTIONS = 500 if sys.platform == "win32" else 2000
FILES_A_CONNECTION = 2  # Its socket, and an upload or a download.


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise Refusal(f"--port must be between 0 and 65535, not {port}.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Refusal(
                f"Port {port} is taken, perhaps by Accordant itself. Choose another with --port."
            ) from error
        raise Refusal(f"Cannot listen on {host}, port {port}: {error.strerror}") from error


def names_for(host: str) -> list[str]:
    """What a browser may call a server that listens on `host`; the first is the one to show.

    Never "*": any web page could then reach the server by pointing its own name at this address.
    """
    if not _is_every_interface(host):
        return [f"[{host}]" if ":" in host else host]
    name = socket.gethostname()
    return ["localhost", name, f"{name}.local", *_addresses_of(name)]


def serve(listener: socket.socket, names: list[str]) -> None:
    with importing():
        from accordant.wsgi import application

        import_module(settings.ROOT_URLCONF)
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, *names]
    waitress.serve(
        application,
        sockets=[listener],
        threads=THREADS,
        ident="Accordant",
        asyncore_use_poll=True,
        clear_untrusted_proxy_headers=False,  # They tell first_account.py that a request was relayed.
        connection_limit=_room_for_connections(),
    )


def _room_for_connections() -> int:
    """Raises the limit on open files, which macOS sets to 256, and says how many connections then fit."""
    if sys.platform == "win32":
        return CONNECTIONS
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = CONNECTIONS * FILES_A_CONNECTION
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return allowed // FILES_A_CONNECTION


def _is_every_interface(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_unspecified
    except ValueError:
        return not host


def _addresses_of(name: str) -> list[str]:
    try:
        return socket.gethostbyname_ex(name)[2]
    except OSError:
        return []
