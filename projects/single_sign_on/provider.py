"""The exchange with the provider, which Authlib carries out. Only this module needs the extra `sso`."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client import MismatchingStateError
from authlib.integrations.django_client import OAuth
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from joserfc.errors import JoseError
from requests import RequestException

from common.errors import Refusal
from projects.names import LONGEST_NAME, folded, tidied
from projects.single_sign_on.newcomers import Identity

logger = logging.getLogger(__name__)

SECONDS_TO_ANSWER = 10
ASKED_AGAIN_AT = "asked_again_at"
SECONDS_OF_ROUNDING = 2


class ProviderFailed(Refusal):
    status = 502


def send_to_provider(request: HttpRequest, *, ask_again: bool) -> HttpResponse:
    """`ask_again` has the provider ask for its password even if it still knows this browser."""
    back = request.build_absolute_uri(reverse("provider-return"))
    if ask_again:
        request.session[ASKED_AGAIN_AT] = time.time()
    # Only `max_age` obliges the provider to say when it last checked (OpenID Connect Core 3.1.2.1).
    demands = {"prompt": "login", "max_age": "0"} if ASKED_AGAIN_AT in request.session else {}
    with _explaining():
        return _client().authorize_redirect(request, back, **demands)


def identity_in(request: HttpRequest) -> Identity:
    """Who the provider says has come back. Authlib checks the signature, issuer, audience, age and nonce."""
    if request.GET.get("error") == "access_denied":
        raise Refusal(f"The sign-in at {settings.OIDC_PROVIDER['name']} was declined. Try again.")
    with _explaining():
        client = _client()
        token = client.authorize_access_token(request)
        if "id_token" not in token:
            raise _failed("gave no ID token", "Allow this client the scope openid.")
        claims = token["userinfo"]
        if asked_at := request.session.get(ASKED_AGAIN_AT):
            _require_sign_in_since(asked_at, claims)
            del request.session[ASKED_AGAIN_AT]
        # Some providers keep the name out of the ID token.
        if "name" not in claims and "userinfo_endpoint" in client.server_metadata:
            claims = client.userinfo(token=token) | claims
    return Identity(issuer=claims["iss"], subject=str(claims["sub"]), name=_name_in(claims))


def _require_sign_in_since(asked_at: float, claims: dict[str, Any]) -> None:
    """The provider may ignore our demand, and the browser can take it out of the address (Core 3.1.3.7)."""
    if not isinstance(signed_in_at := claims.get("auth_time"), int | float):
        raise _failed(
            "did not say when you signed in", "Have the provider put auth_time in this client’s ID tokens."
        )
    # Each of the two durations is read from one clock, so it does not matter if the clocks differ.
    if claims["iat"] - signed_in_at > time.time() - asked_at + SECONDS_OF_ROUNDING:
        name = settings.OIDC_PROVIDER["name"]
        raise Refusal(
            f"This browser is still signed in at {name} from earlier, perhaps as someone else. "
            "Sign out there, and try again."
        )


def _client() -> Any:
    provider = settings.OIDC_PROVIDER
    return OAuth().register(
        "provider",
        client_id=provider["client_id"],
        client_secret=provider["client_secret"],
        server_metadata_url=f"{provider['issuer']}/.well-known/openid-configuration",
        # The mail address is not asked for, because nothing may depend on it.
        client_kwargs={
            "scope": "openid profile",
            "code_challenge_method": "S256",
            "default_timeout": SECONDS_TO_ANSWER,
        },
    )


def _name_in(claims: dict[str, Any]) -> str:
    whole = f"{claims.get('given_name') or ''} {claims.get('family_name') or ''}"
    given = (claims.get("name"), whole, claims.get("preferred_username"))
    names = (tidied(str(name or "").replace("\0", ""))[:LONGEST_NAME] for name in given)
    return next(filter(folded, names), "New member")


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except MismatchingStateError:
        raise Refusal("That sign-in was begun too long ago, or in another browser. Try again.") from None
    except RequestException as error:
        raise _failed("did not answer as a provider does", "Check ACCORDANT_OIDC_ISSUER.", error) from None
    except (AuthlibBaseError, JoseError) as error:
        if error.error in ("invalid_client", "unauthorized_client"):
            remedy = "Check ACCORDANT_OIDC_CLIENT_ID and ACCORDANT_OIDC_CLIENT_SECRET."
            raise _failed("does not know this installation", remedy, error) from None
        remedy = "Check ACCORDANT_OIDC_ISSUER, the server’s clock, and the reason in the server’s log."
        raise _failed("gave an answer that cannot be accepted", remedy, error) from None


def _failed(what: str, remedy: str, error: Exception | None = None) -> ProviderFailed:
    logger.error("The OpenID Connect provider %s: %r", what, error)
    return ProviderFailed(
        f"The sign-in service of {settings.OIDC_PROVIDER['name']} {what}. "
        f"If it happens again, tell whoever runs Accordant: {remedy}"
    )
