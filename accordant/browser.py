"""Opens the user's browser, for `serve --open`."""

import os
import sys
import threading
import webbrowser


def open_browser(address: str) -> None:
    if has_screen():
        # Some browsers' commands return only when their window closes.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


def has_screen() -> bool:
    """Without one, Python would start a text browser in the server's own terminal."""
    if os.environ.get("SSH_CONNECTION"):
        return False
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, ["DISPLAY", "WAYLAND_DISPLAY"]))
