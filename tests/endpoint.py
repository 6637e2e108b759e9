"""A stand-in for an OpenAI-compatible server, on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

KEY = "sk-stand-in-0123456789abcdef"
MODEL = "stand-in"
DROP = object()
"""As an answer, it closes the connection."""


class Error(NamedTuple):
    status: int
    message: str = "Something went wrong."
    code: str | int | None = None
    fields: dict | None = None
    """More of the error's JSON."""


def said(content, finish="stop", prompt_tokens=None, usage=None, error=None, **fields):
    """An answer with more to it than its text."""
    message = {"role": "assistant", "content": content, **fields}
    counts = ({"prompt_tokens": prompt_tokens} if prompt_tokens else {}) | (usage or {})
    return {"message": message, "finish_reason": finish, "error": error, "usage": counts}


def longest_line(prompt):
    """The first thirty words of the documents, if they make the prompt's longest line."""
    return " ".join(max(prompt.splitlines(), key=len).split()[:30])


class StandIn(ThreadingHTTPServer):
    """Set `answer` to a function from the prompt to text, `said(…)`, `Error(…)`, bytes or `DROP`.

    It counts a word as a token.
    """

    daemon_threads = True
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.answer = longest_line
        self.refused_options = set()
        self.requests, self.headers, self.paths = [], [], []
        self.models, self.reply_headers = None, {"Retry-After-Ms": "1"}
        self.at_once = self.most_at_once = 0
        self.lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @property
    def prompts(self):
        return [request["messages"][-1]["content"] for request in self.requests]

    def handle_error(self, request, client_address):
        """A killed client is no news."""

    def respond(self, request, headers):
        if headers["Authorization"] != f"Bearer {KEY}":
            return Error(401, f"Incorrect API key: {headers['Authorization'].split()[-1]}")
        if request["model"] not in (self.models or [MODEL]):
            return Error(404, f"The model `{request['model']}` does not exist.")
        if refused := sorted(self.refused_options & request.keys()):
            return Error(400, f"Unsupported parameter: '{refused[0]}'.")
        prompt = request["messages"][-1]["content"]
        answer = self.answer(prompt)
        if not isinstance(answer, str | dict):
            return answer
        choice = said(answer) if isinstance(answer, str) else dict(answer)
        usage = {
            "prompt_tokens": sum(len(str(m["content"]).split()) for m in request["messages"]),
            "completion_tokens": len(str(choice["message"]["content"] or "").split()),
        } | choice.pop("usage")
        return json.dumps({"choices": [choice], "usage": usage}).encode()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.requests.append(request)
            server.headers.append(self.headers)
            server.paths.append(self.path)
            server.at_once += 1
            server.most_at_once = max(server.most_at_once, server.at_once)
        try:
            answer = server.respond(request, self.headers)
        finally:
            with server.lock:
                server.at_once -= 1
        if answer is DROP:
            return
        status = 200
        if isinstance(answer, Error):
            error = {"message": answer.message, "code": answer.code, **(answer.fields or {})}
            status, answer = answer.status, json.dumps({"error": error}).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(answer)))
        for name, value in server.reply_headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(answer)

    def log_message(self, *_):
        pass
