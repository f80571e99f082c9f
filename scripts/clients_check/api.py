"""A small server for Anthropic's Messages API and OpenAI's Responses API, which keeps a ledger of what it served."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from streams import Tokens, messages_events, responses_events


class Served(NamedTuple):
    model: str
    tokens: Tokens
    reply: object
    is_scripted: bool  # Otherwise the client asked for itself, as for a title, and need not log the call.


class ScriptedApi(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.ledger, self.replies, self._lock = [], {}, threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def prompt(self, text, *replies):
        """Returns the prompt. The conversation in which it is the latest gets these replies, in their order."""
        self.replies[text] = list(replies)
        return text

    def serve(self, request):
        with self._lock:
            waiting = self.replies.get(self._latest_prompt(request)) if _offers_tools(request) else None
            # No two calls have the same counts, so each can be found again by them.
            number = len(self.ledger) + 1
            tokens = Tokens(
                input=100 + number, cache_read=9000 + 7 * number, cache_write=300 + number, output=40 + number
            )
            self.ledger.append(Served(request["model"], tokens, waiting[0] if waiting else "Fine.", bool(waiting)))
            if waiting:
                del waiting[0]
            return number, self.ledger[-1]

    def _latest_prompt(self, request):
        items = request.get("messages") or request["input"]
        heard = json.dumps(
            [item for item in items if item.get("role") == "user" or item.get("type") == "agent_message"]
        )
        return max((text for text in self.replies if text in heard), key=heard.rindex, default=None)


def _offers_tools(request):
    """Codex can give its tools as an item of the conversation."""
    return bool(request.get("tools")) or any(item.get("tools") for item in request.get("input", ()))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        events_of = {"/v1/messages": messages_events, "/v1/responses": responses_events}.get(
            self.path.partition("?")[0]
        )
        if events_of is None:
            self.send_error(404)
            return
        number, served = self.server.serve(json.loads(body))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Request-Id", f"req_scripted{number:04}")
        self.end_headers()
        for event in events_of(f"scripted{number:04}", served.model, served.reply, served.tokens):
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        """The ledger is the log."""
