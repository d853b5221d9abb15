"""What is wrong with a scheme, in the words of the draft's page instead of the validator's."""

from pydantic_core import ErrorDetails

from common.limit_words import in_words

_SINGULAR = {
    "categories": "Category",
    "questions": "Question",
    "attributes": "attribute",
    "labels": "label",
    "choices": "choice",
    "label_details": "label",
    "choice_details": "choice",
    "examples": "example",
    "distances": "Distance",
    "relations": "Relation type",
}
_FIELDS = {
    "boundary_task": "Boundaries",
    "shown_if": "condition",
    "minimum": "lowest number",
    "maximum": "highest number",
}
_OWNERS = {"labels": "a question", "choices": "an attribute", "attributes": "a category"}


def described(error: ErrorDetails) -> str:
    """A sentence such as "Question 2 label 3: is empty."."""
    location, limits = list(error["loc"]), error.get("ctx", {})
    if len(location) > 1 and location[-2] in ("minimum", "maximum"):
        location.pop()  # The validator adds whether it took the number for whole.
    match error["type"]:
        case "too_long" if location == ["shown_meta"]:
            location = []
            message = (
                f"annotators can be shown at most {limits['max_length']} keys of the metadata; choose fewer"
            )
        case _ if location and location[-1] in ("minimum", "maximum"):
            message = "must be a number of at most 15 digits"
        case "too_long" if location[-1] in _SINGULAR:
            things = str(location.pop())
            message = (
                f"there are {len(error['input']):,} {things}, and {_OWNERS.get(things, 'a guideline')} "
                f"can have at most {limits['max_length']:,}"
            )
        case _:
            message = in_words(error)
    if location[-3:-2] in (["label_details"], ["choice_details"]) and location[-1] == "name":
        location.pop()  # The same fault is found in the list of names, and is to be told once.
    steps: list[str] = []
    for step in location:
        if isinstance(step, int) and steps:
            steps[-1] = f"{_SINGULAR.get(steps[-1], steps[-1])} {step + 1}"
        else:
            steps.append(_FIELDS.get(str(step), str(step)))
    return f"{' '.join(steps)}: {message}." if steps else f"{message[0].upper()}{message[1:]}."
