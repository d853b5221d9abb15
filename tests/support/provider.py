"""An OpenID Connect provider on loopback, which can be made to misbehave.

It is as strict as the specification about the client's secret, the way back and PKCE. It gives names only at
its userinfo endpoint, and it gives them, with any address, whatever the scope.
"""

import json
import secrets
import threading
import time
from base64 import b64encode, urlsafe_b64encode
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from joserfc import jwt
from joserfc.jwk import ECKey

NAME = "Example University"
CLIENT, SECRET = "accordant", "its-secret"
FORM = "<form method=post><label>Account <input name=sub></label><button>Continue</button></form>"


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = self.signing_key = ECKey.generate_key("P-256", {"kid": "one"})
        self.people, self.codes, self.false_claims = {}, {}, {}

    def add(self, subject, **claims):
        self.people[subject] = claims

    def way_back(self, client, subject, then="/"):
        """The address to which it sends a Django test client. Without a subject, the person declines."""
        there = client.get("/sign-in/provider/", {"next": then})["Location"]
        back = self.authorize(dict(parse_qsl(urlsplit(there).query)), subject)
        return urlsplit(back)._replace(scheme="", netloc="").geturl()

    def sign_in(self, client, subject, then="/"):
        return client.get(self.way_back(client, subject, then), follow=True)

    def authorize(self, asked, subject):
        self.codes[code := secrets.token_urlsafe()] = asked | {"sub": subject}
        answer = {"code": code} if subject else {"error": "access_denied"}
        return f"{asked['redirect_uri']}?{urlencode(answer | {'state': asked['state']})}"

    def description(self):
        endpoints = {f"{own}_endpoint": f"{self.url}/{own}" for own in ("authorization", "token", "userinfo")}
        keys = {"jwks_uri": f"{self.url}/keys", "id_token_signing_alg_values_supported": ["ES256"]}
        return {"issuer": self.url} | endpoints | keys

    def tokens(self, given, authorization):
        if authorization != "Basic " + b64encode(f"{CLIENT}:{SECRET}".encode()).decode():
            return 401, {"error": "invalid_client"}
        asked = self.codes.pop(given["code"], {})
        challenge = urlsafe_b64encode(sha256(given["code_verifier"].encode()).digest()).decode().rstrip("=")
        if (asked.get("redirect_uri"), asked.get("code_challenge")) != (given["redirect_uri"], challenge):
            return 400, {"error": "invalid_grant"}
        now = int(time.time())
        claims = {"iss": self.url, "aud": CLIENT, "iat": now, "exp": now + 300}
        claims |= {"sub": asked["sub"], "nonce": asked["nonce"]}
        claims |= ({"auth_time": now} if "max_age" in asked else {}) | self.false_claims
        claims = {name: value for name, value in claims.items() if value is not None}
        signed = jwt.encode({"alg": "ES256", "kid": "one"}, claims, self.signing_key)
        return 200, {"access_token": asked["sub"], "token_type": "Bearer", "id_token": signed}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, subject = self.server, self.headers.get("Authorization", "").removeprefix("Bearer ")
        pages = {
            "/.well-known/openid-configuration": provider.description(),
            "/keys": {"keys": [provider.key.as_dict(private=False)]},
            "/userinfo": {"sub": subject, **provider.people.get(subject, {})},
            "/authorization": FORM,
        }
        page = pages.get(urlsplit(self.path).path)
        self.answer(200 if page else 404, page)

    def do_POST(self):
        given = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if self.path == "/token":
            self.answer(*self.server.tokens(given, self.headers["Authorization"]))
        else:
            asked = dict(parse_qsl(urlsplit(self.path).query))
            self.answer(302, "", location=self.server.authorize(asked, given["sub"]))

    def answer(self, status, content, location=None):
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if isinstance(content, str) else "application/json")
        if location:
            self.send_header("Location", location)
        self.end_headers()
        self.wfile.write((content if isinstance(content, str) else json.dumps(content)).encode())


@pytest.fixture
def provider(settings, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Provider() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings.OIDC_PROVIDER = {"issuer": server.url, "name": NAME}
        settings.OIDC_PROVIDER |= {"client_id": CLIENT, "client_secret": SECRET}
        yield server
        server.shutdown()
