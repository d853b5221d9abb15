from typing import Any

from django.db import models
from pydantic_core import from_json, to_json


class JSONText(models.TextField):  # type: ignore[type-arg]
    """JSON that no query looks into. With many numbers, it is several times as quick as `JSONField`."""

    def from_db_value(self, value: str, *_: object) -> Any:
        return from_json(value)

    def to_python(self, value: Any) -> Any:
        return value

    def get_prep_value(self, value: Any) -> str:
        return to_json(value).decode()
