"""The web server behind `accordant web`: gunicorn, as it should run behind a proxy."""

import gc
import socket
from collections.abc import Callable

from django.db import connection
from django.urls import reverse
from gunicorn.app.base import BaseApplication

from accordant.server import THREADS
from accordant.wsgi import application
from common.known_keys import learn_route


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
        # Done once before the processes fork, this keeps nobody's first save waiting.
        learn_route(reverse("api-assignment-changes", args=[0]))
        gc.freeze()  # A collection would stop every thread to walk all that has been imported.
        connection.close()  # Or the forked processes would share it.
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Callable[..., object]:
        return application
