"""Drives Python's own prompt through libttyreel, and checks its screen."""

import ctypes
import json
import sys
from typing import Any

lib = ctypes.CDLL("libttyreel.so.0")
lib.ttyreel_error.restype = ctypes.c_char_p
lib.ttyreel_free.argtypes = lib.ttyreel_session_close.argtypes = [ctypes.c_void_p]
lib.ttyreel_session_start.restype = lib.ttyreel_session_request.restype = ctypes.c_void_p
lib.ttyreel_session_request.argtypes = [ctypes.c_void_p, ctypes.c_char_p, ctypes.c_char_p]


def checked(pointer: int | None) -> int:
    if not pointer:
        raise RuntimeError(lib.ttyreel_error().decode())
    return pointer


def request(session: int, name: str, **params: Any) -> Any:
    reply = checked(lib.ttyreel_session_request(session, name.encode(), json.dumps(params).encode()))
    text = ctypes.string_at(reply)
    lib.ttyreel_free(reply)
    return json.loads(text)


session = checked(lib.ttyreel_session_start(json.dumps({"command": [sys.executable, "-q"]}).encode()))
try:
    request(session, "wait", prompt=True)
    request(session, "send", data="6 * 7")
    answer = request(session, "wait", pattern="^42$", timeoutMs=30_000)
    print("\n".join(answer["lines"]).rstrip())
finally:
    request(session, "kill")
    lib.ttyreel_session_close(session)
sys.exit(0 if answer["met"] else "the screen does not show 42")
