"""An installation of Accordant in a temporary home, driven through its real command."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
import time
from contextlib import suppress
from pathlib import Path

import psutil
import requests

from accordant.home import DATABASE
from accordant.worker_process import SECONDS_BEFORE_WARMING
from tests.support.servers import free_port, wait_until

CHECKOUT = Path(__file__).resolve().parents[2]


class Process:
    """A command that keeps running: `serve` or `worker`."""

    def __init__(self, site, arguments):
        self.site, self.arguments = site, arguments
        self.log = site.folder / f"{arguments[0]}-{len(site.processes)}.log"
        self.start()

    def start(self):
        with self.log.open("w") as output:
            self.popen = subprocess.Popen(
                [*self.site.command, *self.arguments], stdout=output, stderr=output, **self.site.surroundings
            )
        wait_until(lambda: "Ctrl-C stops it" in self.output() or self.popen.poll() is not None)
        assert self.popen.poll() is None, self.output()

    def output(self):
        return self.log.read_text()

    def children(self):
        return list(filter(is_running, psutil.Process(self.popen.pid).children()))

    def wait_until_idle(self):
        """For benchmarks: its processes have loaded what they need."""
        time.sleep(SECONDS_BEFORE_WARMING + 3)
        wait_until(lambda: all(child.cpu_percent(0.5) < 10 for child in self.children()))

    def stop(self):
        self.popen.terminate()
        return self.popen.wait(30)

    def kill(self):
        self.popen.kill()
        self.popen.wait()


class Site:
    def __init__(self, folder):
        self.folder = folder
        self.home = folder / "home"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = [sys.executable, str(CHECKOUT / "manage.py")]
        self.env = {"ACCORDANT_HOME": str(self.home), "DJANGO_SETTINGS_MODULE": "accordant.settings"}
        self.processes = []

    @property
    def surroundings(self):
        return {"cwd": self.folder, "env": {**os.environ, **self.env}}

    def copy_database_of(self, other):
        self.home.mkdir(mode=0o700)
        shutil.copy(other.home / DATABASE, self.home)

    def run(self, *arguments, check=True, timeout=300):
        command = [*self.command, *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, text=True, timeout=timeout, **self.surroundings)
        assert not check or result.returncode == 0, result.stderr
        return result

    def refusal(self, *arguments):
        """The message of a command that must fail plainly."""
        result = self.run(*arguments, check=False)
        assert (result.returncode, "Traceback" in result.stderr) == (1, False), result.stderr
        return result.stderr

    def evaluate(self, statements, timeout=300):
        """Run Python with the site's models at hand, and return what it assigns to `result`."""
        script = f"import json\nresult = None\n{statements}\nprint(json.dumps(result))"
        return json.loads(self.run("shell", "--verbosity=0", "--command", script, timeout=timeout).stdout)

    def wait_for(self, statements):
        """The first true `result`. One process asks again and again, since starting many takes long."""
        function = f"def ask():\n{textwrap.indent(statements, '    ')}\n    return result"
        waiting = "while not (result := ask()): time.sleep(0.2)"
        return self.evaluate(f"import time\n{function}\n{waiting}", timeout=120)

    def serve(self, *options):
        return self._start("serve", "--port", str(self.port), *options)

    def worker(self, *options):
        return self._start("worker", *options)

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def request(self, method, path, **options):
        with requests.Session() as session:
            session.trust_env = False  # No proxy.
            return session.request(method, self.url + path, timeout=60, **options)

    def close(self):
        for process in self.processes:
            process.stop()
            print(process.output())  # Shown when the test has failed.

    def _start(self, *arguments):
        self.processes.append(Process(self, arguments))
        return self.processes[-1]


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False
