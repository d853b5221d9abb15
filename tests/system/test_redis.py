import base64
import json

from redis import Redis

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


def test_only_a_committed_job_is_announced(site, redis):
    site.env["REDIS_URL"] = redis.url
    job_id = site.evaluate(ENQUEUE)
    with Redis.from_url(redis.url) as client:
        [message] = client.lrange("accordant:celery", 0, -1)
    arguments, *_ = json.loads(base64.b64decode(json.loads(message)["body"]))
    assert arguments == [job_id]
