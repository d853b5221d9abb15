from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import authentication, exceptions

from common.text import digest
from projects.models import Token, User


class TokenAuthentication(authentication.TokenAuthentication):
    """Being first, it also makes a missing sign-in a 401, which the editor tells from a refusal."""

    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        token = Token.objects.select_related("user").filter(token_hash=digest(key)).first()
        if token is None:
            raise exceptions.AuthenticationFailed(
                "This token is unknown or revoked. Make one on your account's page."
            )
        return token.user, token


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = TokenAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
