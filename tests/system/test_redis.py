import base64
import json
import subprocess

import pytest
from redis import Redis

from tests.support import servers

ENQUEUE = """
from contextlib import suppress
from django.db import transaction
from jobs.queue import enqueue
from accordant.database import prepare_database
prepare_database()
with suppress(ZeroDivisionError), transaction.atomic():
    enqueue("rolled back")
    1 / 0
result = enqueue("kept").pk
"""


def test_only_a_committed_job_is_announced(site, migrated, redis):
    site.env["REDIS_URL"] = redis.url
    job_id = site.evaluate(ENQUEUE)
    with Redis.from_url(redis.url) as client:
        [message] = client.lrange("accordant:long", 0, -1)
    arguments, *_ = json.loads(base64.b64decode(json.loads(message)["body"]))
    assert arguments == [job_id, "long"]


class RedisWithTls(servers.Redis):
    def command(self):
        self.certificate = self.folder / "certificate.pem"
        key = self.folder / "key.pem"
        request = "req -x509 -nodes -newkey rsa:2048 -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
        making = ["openssl", *request.split(), "-keyout", key, "-out", self.certificate]
        subprocess.run(making, check=True, capture_output=True)
        options = f"--bind 127.0.0.1 --port 0 --tls-port {self.port} --tls-auth-clients no"
        files = ["--tls-cert-file", self.certificate, "--tls-key-file", key]
        return [self.program, *options.split(), *files, "--save", ""]


@pytest.mark.parametrize(
    ("address", "messages"),
    [("127.0.0.1:{}/0", 0), ("localhost:{}/0?ssl_ca_certs={}", 0), ("127.0.0.1:{}/0?ssl_ca_certs={}", 1)],
    ids=["unknown issuer", "another name", "trusted"],
)
def test_a_job_goes_only_to_a_redis_whose_certificate_holds(site, address, messages):
    delivering = "from jobs.broker import deliver; deliver(Job(pk=1))"
    with RedisWithTls() as redis:
        site.env["REDIS_URL"] = "rediss://" + address.format(redis.port, redis.certificate)
        log = site.run("shell", "--command", delivering).stderr
        with Redis("127.0.0.1", redis.port, ssl=True, ssl_ca_certs=str(redis.certificate)) as client:
            assert client.llen("accordant:long") == messages
    assert ("certificate verify failed" in log) == (not messages)
