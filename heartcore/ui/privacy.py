"""What keeps patient data on this machine and off its disk, beyond `.streamlit/config.toml`."""

import ipaddress
import logging
import socket
import traceback
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LOOPBACK = {"localhost", "127.0.0.1", "::1"}
_EVERY_INTERFACE = {"0.0.0.0", "::"}
# The browser itself then refuses to load from, or send to, any other site.
_CONTENT_POLICY = "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'self'"


def protect() -> list[Middleware]:
    """Apply the process-wide safeguards, and return the middleware for the rest."""
    MultiPartParser.spool_max_size = 0  # never; by default an upload over 1 MB passes through a temporary file
    for logger in ("streamlit.error_util", "streamlit.runtime.backend_operation_handler"):
        logging.getLogger(logger).addFilter(_drop_exception_message)
    return [Middleware(OwnSiteOnly)]


def _drop_exception_message(record: logging.LogRecord) -> bool:
    """Log where a bug happened but not its message, which can quote a patient's values."""
    if record.exc_info and (error := record.exc_info[1]):
        record.exc_text = "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__
        record.exc_info = None
    return True


def is_own_host(host: str, listening_on: str, public_name: str) -> bool:
    """A page on another site can point its own name at this machine, so only known names are served."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        if name and name in {*_LOOPBACK, listening_on.lower(), public_name.lower()}:
            return True
        if listening_on not in _EVERY_INTERFACE:
            return False
        return name == socket.gethostname().lower() or bool(ipaddress.ip_address(name))
    except ValueError:
        return False


class OwnSiteOnly:
    """Refuses requests for another host name or from another site's page."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = _CONTENT_POLICY
                if "/media/" in scope["path"]:
                    headers["Cache-Control"] = "no-store"
            await send(message)

        if scope["type"] == "lifespan" or self._is_allowed(Headers(scope=scope)):
            await self.app(scope, receive, send_with_policy)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            refusal = "HeartCore does not answer under this name. See --public-name in `heartcore serve --help`."
            await PlainTextResponse(refusal, status_code=403)(scope, receive, send)

    @staticmethod
    def _is_allowed(headers: Headers) -> bool:
        host = headers.get("host", "")
        # Checked here, since Streamlit looks up this machine's public address online to judge a foreign origin.
        same_origin = headers.get("origin") in (None, f"http://{host}", f"https://{host}")
        address, public_name = st.get_option("server.address") or "", st.get_option("browser.serverAddress")
        return same_origin and is_own_host(host, address, public_name)
