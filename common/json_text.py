from typing import Any

from django.db import models
from pydantic_core import from_json, to_json


class JSONText(models.TextField):
    """JSON that no query looks into. With many numbers, it is several times as quick as `JSONField`."""

    # These tell the type checker that its values are not strings.
    _pyi_private_set_type: Any
    _pyi_private_get_type: Any

    def from_db_value(self, value: str, *_: object) -> Any:
        return from_json(value)

    def to_python(self, value: Any) -> Any:
        return value

    def get_prep_value(self, value: Any) -> str:
        return to_json(value).decode()
