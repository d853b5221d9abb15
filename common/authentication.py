from rest_framework import authentication
from rest_framework.request import Request


class SessionAuthentication(authentication.SessionAuthentication):
    def authenticate_header(self, request: Request) -> str:
        # With a header the answer is 401, so the editor can tell an expired sign-in from a refusal.
        return "Session"
