"""The installation's embedding model. Only its environment names one: no form or archive can."""

from collections.abc import Iterable
from importlib.util import find_spec
from typing import TYPE_CHECKING

from django.conf import settings

from common.errors import Refusal
from quantification.models import Vector

if TYPE_CHECKING:
    from quantification.methods.embeddings import Embedder

KEYS_A_QUERY = 500


def has_embeddings() -> bool:
    return bool(settings.EMBEDDING_MODEL and find_spec("onnxruntime"))


def require_embeddings() -> None:
    if not has_embeddings():
        raise Refusal(
            "Embeddings are not set up here. Whoever runs Accordant should install the extra “embeddings”, "
            "and name a model in ACCORDANT_EMBEDDING_MODEL."
        )


def embedder_for(project_id: int) -> "Embedder":
    from quantification.methods.embeddings import Embedder

    require_embeddings()
    return Embedder(settings.EMBEDDING_MODEL, StoredVectors(project_id))


class StoredVectors:
    def __init__(self, project_id: int) -> None:
        self._project_id = project_id

    def get_many(self, keys: Iterable[str]) -> dict[str, bytes]:
        wanted, vectors = (
            list(keys),
            Vector.objects.filter(project=self._project_id).values_list("key", "content"),
        )
        return {
            key: bytes(content)
            for start in range(0, len(wanted), KEYS_A_QUERY)
            for key, content in vectors.filter(key__in=wanted[start : start + KEYS_A_QUERY])
        }

    def put_many(self, vectors: dict[str, bytes]) -> None:
        rows = [
            Vector(project_id=self._project_id, key=key, content=content) for key, content in vectors.items()
        ]
        Vector.objects.bulk_create(rows, ignore_conflicts=True)
