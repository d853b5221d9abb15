"""No page asks the database more often in a larger project."""

import re
from collections import Counter

import pytest
from django.core.management import call_command
from django.db import connection, transaction
from django.test import Client

from agreement.actions import compute_reports
from agreement.pooled.sums import current_sums
from annotation.models import Round
from annotation.samples.actions import draw_sample
from annotation.samples.plan import plan_sample
from annotation.selection import Selection
from benchmarks.simulated_corpus import write_corpus
from jobs.queue import run_here
from projects.models import Project
from search.marks.indexing import MarkIndex
from tests.support import busy_class
from tests.support.busy_project import evaluate, staff, visits

# A small project has no comments or decided words to fetch for some pages, and is spared those queries.
ALWAYS_ALLOWED = 2


def kind_of(sql):
    """The tables and columns of a query, without its values or their number."""
    return " ".join(dict.fromkeys(re.findall(r'"\w+"\."\w+"', sql)))


def queries_of(pages):
    counts, queries = Counter(), []

    def noted(execute, sql, *rest):  # Django's own log lacks the text of some queries on PostgreSQL.
        queries.append(sql)
        return execute(sql, *rest)

    for client, reader, path, address in pages:
        queries.clear()
        with connection.execute_wrapper(noted):
            assert client.get(address, follow=True).status_code == 200, (reader, path)
        counts.update((reader, path, kind_of(sql)) for sql in queries)
    # Each check for blindness first looks up the reader's queues. The check's own query is counted.
    for key in [
        key for key in counts if key[2].startswith('"annotation_queue"') and '"annotation_round"' in key[2]
    ]:
        del counts[key]
    return counts


def grown(small, large):
    return {key: count for key, count in large.items() if count > max(small[key], ALWAYS_ALLOWED)}


def searches():
    """A lead's, with more samples in a larger project. Filling the index is work that is done once."""
    project, client = Project.objects.get(), Client()
    client.force_login(project.members.get(name="lead").user)
    MarkIndex(project).catch_up()
    for number in range(project.documents.count() // 4):
        draw_sample(plan_sample(Selection(project), 2), f"Sample {number}")
    page, api = f"/projects/{project.pk}/", f"/api/v1/projects/{project.pk}/"
    paths = ["?q=the", "?category=*", "consistency/", "change/?action=remove"]
    for path in [f"documents/search/{own}" for own in paths] + ["documents/samples/", "rounds/new/"]:
        yield client, "searcher", path, page + path
    for path in "hits/?q=the&category=!", "samples/":
        yield client, "searcher by the API", path, api + path


def queries_by_page(folder, *, documents, annotators, crowd, notes):
    with transaction.atomic():
        corpus = write_corpus(folder / "corpus.jsonl", documents, annotators=annotators)
        call_command("importdata", str(corpus), "--project", "Simulated")
        compute_reports(Project.objects.get(), lambda *progress: None)
        staff(crowd=crowd, notes=notes)
        evaluate()
        # The first annotator to look would queue the sums, which is work that is done once.
        run_here(current_sums([Round.objects.first()]).job)
        counts = queries_of([*visits(), *searches()])
        transaction.set_rollback(True)
    return counts


@pytest.mark.django_db
def test_no_page_makes_more_queries_in_a_larger_project(tmp_path):
    # The small one fills no page, so a query for each row would show.
    small = queries_by_page(tmp_path, documents=4, annotators=3, crowd=2, notes=4)
    large = queries_by_page(tmp_path, documents=24, annotators=4, crowd=8, notes=24)

    assert len(large) > 500
    assert grown(small, large) == {}


@pytest.mark.django_db
def test_no_page_makes_more_queries_with_more_rounds_groups_or_guidelines():
    counts = []
    for size in 2, 4:
        with transaction.atomic():
            counts.append(queries_of(busy_class.visits(size)))
            transaction.set_rollback(True)

    assert len(counts[1]) > 200
    assert not (found := grown(*counts)), "\n".join(map(str, found.items()))
