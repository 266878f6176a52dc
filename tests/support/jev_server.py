"""A server on loopback that keeps to the Jev vendors' wire contract.

Run as a program, it serves for as long as one command runs: jev_server.py PORT ANSWERS COMMAND...
"""

import contextlib
import json
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "test-key-0123456789"
CALM = {
    "is_clear": 0.95,
    "is_supported": 0.95,
    "ambiguity_type": "none",
    "evidence_level": "verified",
}
UNCLEAR = {"is_clear": 0.1, "ambiguity_type": "unclear_goal", "clarify_point": "p_0"}


class JevServer(ThreadingHTTPServer):
    """`answers` overrides the calm defaults. `reply` is (status, headers, body) to send instead."""

    def __init__(self, port=0, answers=None):
        super().__init__(("127.0.0.1", port), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1/systemone"
        self.answers, self.reply, self.drip = answers or {}, None, False
        self.requests, self.headers = [], []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def respond(self, request, headers):
        if self.reply:
            return self.reply
        if headers["Authorization"] != f"Bearer {KEY}":
            return 401, {}, {"detail": {"message": "Invalid API key"}}
        questions = request["questions"]
        if set(request) != {"model", "state", "questions"} or not all(
            map(_valid, questions.values())
        ):
            return 422, {}, {"detail": [{"loc": ["body"], "msg": "Invalid request"}]}
        answers = {name: self._answer(name, question) for name, question in questions.items()}
        return 200, {}, {"model": "jev-1.13.0", "usage": {"input_tokens": 1}, "answers": answers}

    def _answer(self, name, question):
        kind = question["type"]
        usual = next(iter(question["criteria"])) if kind == "choice" else 0.05
        value = {**CALM, **self.answers}.get(name, usual)
        return {"type": kind, kind: value, **({} if kind == "noul" else {"confidence": 0.9})}


def _valid(question):
    criteria = question["criteria"]
    shapes = {
        "noul": set(criteria) == {"true", "false"},
        "choice": isinstance(criteria, dict) and 0 < len(criteria) <= 255,
        "score": isinstance(criteria, list) and 2 <= len(criteria) <= 10,
    }
    return isinstance(question["instructions"], str) and shapes[question["type"]]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.headers.append(self.headers)
        status, headers, body = self.server.respond(request, self.headers)
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        with contextlib.suppress(OSError):
            self.send_response(status)
            for name, value in {"Content-Length": len(data), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            size = 1 if self.server.drip else len(data) + 1
            for start in range(0, len(data), size):
                self.wfile.write(data[start : start + size])
                time.sleep(0.04 * self.server.drip)

    def do_GET(self):  # What a followed redirect would send.
        self.server.requests.append("followed")

    def log_message(self, *_arguments):
        pass


if __name__ == "__main__":
    JevServer(int(sys.argv[1]), json.loads(sys.argv[2]))
    sys.exit(subprocess.call(sys.argv[3:]))
