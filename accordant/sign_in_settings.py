"""Reading and checking the settings for single sign-on and for mail."""

from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

LOOPBACK = ("localhost", "127.0.0.1", "::1")
PROVIDER = {key: f"ACCORDANT_OIDC_{key.upper()}" for key in ("issuer", "client_id", "client_secret")}


def provider(env: environ.Env) -> dict[str, str]:
    """The OpenID Connect provider, or nothing if there is none."""
    given = {key: env.str(variable, "").strip() for key, variable in PROVIDER.items()}
    if not any(given.values()):
        return {}
    if missing := [PROVIDER[key] for key, value in given.items() if not value]:
        raise ImproperlyConfigured(
            f"Single sign-on also needs {' and '.join(missing)}. Whoever runs your provider has the value."
        )
    given["issuer"] = given["issuer"].removesuffix("/.well-known/openid-configuration").rstrip("/")
    address = urlsplit(given["issuer"])
    is_private = address.scheme == "https" or (address.scheme == "http" and address.hostname in LOOPBACK)
    if not (address.hostname and is_private):
        raise ImproperlyConfigured("ACCORDANT_OIDC_ISSUER must look like https://login.example.org.")
    if not (find_spec("authlib") and find_spec("requests")):
        raise ImproperlyConfigured(
            "Single sign-on needs the extra `sso`. Install Accordant again with it, as the manual's "
            "page on installing shows."
        )
    return given | {"name": env.str("ACCORDANT_OIDC_NAME", "").strip() or "your institution"}


def allows_passwords(env: environ.Env) -> bool:
    choice = env.str("ACCORDANT_PASSWORDS", "").strip().lower() or "on"
    if choice not in ("on", "off"):
        raise ImproperlyConfigured(f"ACCORDANT_PASSWORDS is “{choice}”. Set it to on or off.")
    if choice == "off" and not provider(env):
        raise ImproperlyConfigured(
            "With ACCORDANT_PASSWORDS=off nobody could sign in. Unset it, or set ACCORDANT_OIDC_ISSUER."
        )
    return choice == "on"


def mail(env: environ.Env) -> dict[str, Any]:
    """Django's settings for the server in EMAIL_URL."""
    if urlsplit(env.str("EMAIL_URL")).scheme not in env.EMAIL_SCHEMES:
        raise ImproperlyConfigured("EMAIL_URL must look like smtp+tls://USER:PASSWORD@HOST:587.")
    sender = env.str("ACCORDANT_MAIL_FROM", "") or "accordant@localhost"
    return {**env.email("EMAIL_URL"), "EMAIL_TIMEOUT": 10, "DEFAULT_FROM_EMAIL": sender}
