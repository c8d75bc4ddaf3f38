"""A chat endpoint on loopback, and a model that replays gold annotation."""

import json
import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from types import SimpleNamespace

from scorer.spacing import with_no_break_spaces
from tests.noise import tagged


def completion(content, finish_reason="stop"):
    message = {"role": "assistant", "content": content}
    return {
        **{"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "m"},
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
    }


def refusal(status, message="no", headers=None):
    error = {"message": message, "type": "error", "param": None, "code": None}
    return status, {"error": error}, headers or {"retry-after-ms": "1"}


@contextmanager
def serving(answer):
    """`answer` takes a request's body, and gives a text, a completion or a refusal."""
    seen = SimpleNamespace(bodies=[], headers=[], paths=[])

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            seen.bodies.append(body)
            seen.headers.append(self.headers)
            seen.paths.append(self.path)
            reply = answer(body)
            reply = completion(reply) if isinstance(reply, str) else reply
            status, data, headers = reply if isinstance(reply, tuple) else (200, reply, {})
            content = data if isinstance(data, bytes) else json.dumps(data).encode()
            with suppress(OSError):
                self.send_response(status)
                standard = {"Content-Type": "application/json", "Content-Length": len(content)}
                for name, value in (standard | headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(content)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        seen.spec = f"llm:url=http://127.0.0.1:{server.server_port}/v1,model=m"
        yield seen
        server.shutdown()


def prompt_of(body):
    return body["messages"][-1]["content"]


def text_of(body):
    return prompt_of(body).rpartition("Text:\n")[2]


class Replay:
    """It knows the gold, but can name an earlier entity only if the prompt lists it."""

    def __init__(self, documents, change=lambda tokens: tokens, reads_list=True):
        self._change, self._reads_list = change, reads_list
        self._texts = [
            (doc, " ".join(map(with_no_break_spaces, doc.forms)) + " ") for doc in documents
        ]
        self._given = {}

    def find(self, text):
        for document, whole in self._texts:
            if (at := (" " + whole).find(f" {text} ")) >= 0:
                start = whole[:at].count(" ")
                return document, range(start, start + text.count(" ") + 1)
        raise LookupError(text)

    def __call__(self, body):
        document, window = self.find(text_of(body))
        listed = set(re.findall(r"^(e\d+):", prompt_of(body), re.MULTILINE))
        first = int(re.search(r"label is e(\d+)", prompt_of(body))[1])
        earlier = self._given.get(document.id, {}) if window.start and self._reads_list else {}
        known = {number: label for number, label in earlier.items() if label in listed}
        unused = (f"e{number}" for number in count(first if self._reads_list else 1))
        tokens = tagged(
            document, window, lambda n: known.get(n) or known.setdefault(n, next(unused))
        )
        self._given[document.id] = earlier | known
        return " ".join(self._change(tokens))
