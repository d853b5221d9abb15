"""The web server behind `accordant web`: gunicorn, as it should run behind a proxy."""

import socket
from collections.abc import Callable

from django.db import connection
from gunicorn.app.base import BaseApplication

from accordant.server import THREADS
from accordant.wsgi import application


class TeamServer(BaseApplication):
    def __init__(self, listener: socket.socket, processes: int) -> None:
        self._options = {
            "bind": f"fd://{listener.detach()}",
            "workers": processes,
            # With threads, gunicorn's timeout watches the process and cuts no long export short.
            "worker_class": "gthread",
            "threads": THREADS,
            "timeout": 120,
            # A proxy that reuses a connection just as it closes would fail somebody's save.
            "keepalive": 0,
            "limit_request_line": 8190,
            "control_socket_disable": True,
        }
        connection.close()  # Or the forked processes would share it.
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Callable[..., object]:
        return application
