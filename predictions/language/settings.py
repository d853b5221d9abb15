"""What a run keeps in `Run.settings`."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from common.errors import Refusal
from common.limit_words import with_place
from predictions.language.models import Endpoint, host_of
from predictions.language.permission import require_served
from predictions.models import Run, Source

HOTTEST = 2


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid")

    address: str = Field(pattern=r"^https?://[^\s/\[\]]*(\[[0-9a-f:.]+\](:\d+)?)?(/\S*)?$")
    temperature: float = Field(0.0, ge=0, le=HOTTEST)
    not_asked: list[str] = []

    @property
    def host(self) -> str:
        return host_of(self.address)


def checked_settings(given: dict[str, Any]) -> Settings:
    try:
        return Settings.model_validate(given)
    except ValidationError as error:
        problems = [with_place(own, "settings") for own in error.errors()]
        raise Refusal("The run's settings are not valid.", problems) from None


def settings_of(run: Run) -> Settings:
    if run.source != Source.ENDPOINT:
        raise Refusal("This run was not made on a language model here.")
    return checked_settings(run.settings)


def endpoint_of(run: Run) -> Endpoint:
    """The endpoint at the address that the lead saw, with the key that it has now."""
    address = settings_of(run).address
    if endpoint := Endpoint.objects.filter(address=address, model=run.model).first():
        require_served(run.project_id, endpoint)
        return endpoint
    raise Refusal(
        f"This run sends only to “{run.model}” at {address}, which is no longer among the endpoints."
    )
