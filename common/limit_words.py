"""What is said of a value that is past a limit, whichever of our three validators finds it."""

from typing import TYPE_CHECKING

from django.conf import settings
from django.core import validators
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

_TOO_LONG = "can have at most {max_length} characters"
_TOO_MANY = "can have at most {max_length} items"
_TOO_SHORT = "needs {min_length} or more characters"
_TOO_FEW = "needs {min_length} or more items"
_TOO_LARGE = "can be at most {max_value}"
_TOO_SMALL = "must be at least {min_value}"


def in_words(error: "ErrorDetails") -> str:
    """One of pydantic's errors, to follow the name of the value."""
    limits = {key: f"{value:,}" for key, value in error.get("ctx", {}).items() if type(value) is int}
    limits |= {key: f"{value:,.15g}" for key, value in error.get("ctx", {}).items() if type(value) is float}
    match error["type"]:
        case "string_too_long":
            return f"has {len(error['input']):,} characters, and can have at most {limits['max_length']}"
        case "too_long":
            return _TOO_MANY.format(**limits)
        case "string_too_short":
            return _TOO_SHORT.format(**limits) if error["input"].strip() else "is empty"
        case "too_short":
            return _TOO_FEW.format(**limits)
        case "less_than_equal" if "le" in limits:
            return _TOO_LARGE.format(max_value=limits["le"])
        case "greater_than_equal" if "ge" in limits:
            return _TOO_SMALL.format(min_value=limits["ge"])
    return error["msg"].removeprefix("Value error, ")


def with_place(error: "ErrorDetails", whole: str = "body") -> str:
    return f"{'.'.join(map(str, error['loc'])) or whole}: {in_words(error)}"


def why_too_large(error: Exception) -> str | None:
    """If Django stopped reading a request at one of its limits."""
    match error:
        case RequestDataTooBig():
            megabytes = (settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0) >> 20
            limit = f"{megabytes} MB besides its files. Send less at a time"
        case TooManyFieldsSent():
            limit = f"{settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} fields. Send fewer at a time"
        case TooManyFilesSent():
            limit = f"{settings.DATA_UPLOAD_MAX_NUMBER_FILES:,} files. Put them in a zip"
        case _:
            return None
    return f"Nothing was saved, because a request can have at most {limit}."


def reword_forms() -> None:
    """Django takes these from the classes. Its own way to change them is a compiled translation."""
    limit = dict.fromkeys(["max_length", "min_length", "max_value", "min_value"], "%(limit_value)s")
    for validator, words in (
        (validators.MaxLengthValidator, _TOO_LONG + ", and has %(show_value)s"),
        (validators.MinLengthValidator, _TOO_SHORT),
        (validators.MaxValueValidator, _TOO_LARGE),
        (validators.MinValueValidator, _TOO_SMALL),
    ):
        validator.message = f"This {words.format(**limit)}."


def reword_serializers() -> None:
    """A serializer makes its fields anew for each request, so this also reaches those already declared."""
    from rest_framework import fields

    bounds = {"max_value": _TOO_LARGE, "min_value": _TOO_SMALL}
    for field, messages in (
        (fields.CharField, {"max_length": _TOO_LONG, "min_length": _TOO_SHORT}),
        (fields.ListField, {"max_length": _TOO_MANY, "min_length": _TOO_FEW}),
        (fields.IntegerField, bounds),
        (fields.FloatField, bounds),
    ):
        field.default_error_messages |= {code: f"{words}." for code, words in messages.items()}
