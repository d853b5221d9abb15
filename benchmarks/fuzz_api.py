"""schemathesis against the API's schema, on the demo project, looking for server errors.

python -m benchmarks.fuzz_api [SCHEMATHESIS COMMAND]
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.servers import Postgres
from tests.support.site import Site

SET_UP = """
from accordant.demo import create_demo
from agreement.actions import compute_reports
from projects.actions.accounts import create_first_account, create_token
user = create_first_account(User(username="lead"))
project = create_demo(user)
compute_reports(project, lambda *_: None)
case, own = Case.objects.order_by("pk").first(), project.members.get(user=user).assignments.first()
ids = {
    "project_id": project.pk, "round_id": case.report.round_id, "document_id": case.document_id,
    "case_id": case.pk, "assignment_id": own.pk,
    "flag_id": own.flags.create(key="k", kind="unsure").pk, "number": 1,
    "member_id": project.members.filter(user=None).first().pk,
}
result = [create_token(user, "fuzzing"), ids]
"""


def fuzz(command: str, env: dict[str, str]) -> int:
    """Once with real ids, so that requests get past the access checks, and once with any."""
    with tempfile.TemporaryDirectory() as name:
        site = Site(Path(name))
        site.env |= env
        site.serve()
        try:
            token, ids = site.evaluate(SET_UP)
            arguments = ["run", f"{site.url}/api/v1/schema/", "--header", f"Authorization: Bearer {token}"]
            arguments += ["--checks", "not_a_server_error", "--continue-on-failure", "--seed", "1"]
            failed = subprocess.call([command, *arguments, "--phases", "fuzzing", "-n", "5"], cwd=name)
            lines = [f'"path.{key}" = {value}' for key, value in ids.items()]
            (site.folder / "schemathesis.toml").write_text("\n".join(["[parameters]", *lines]))
            return failed + subprocess.call(
                [command, *arguments, "--phases", "coverage,fuzzing", "-n", "20"], cwd=name
            )
        finally:
            site.close()


if __name__ == "__main__":
    program = str(Path(sys.argv[1] if sys.argv[1:] else ".venv-peers/bin/schemathesis").absolute())
    with Postgres() as postgres:
        sys.exit(fuzz(program, {}) + fuzz(program, {"DATABASE_URL": postgres.create_database()}))
