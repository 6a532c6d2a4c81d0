"""The wire protocol's loop, shared by the adapters in this folder."""

import json
import sys
from collections.abc import Callable
from typing import Any, Protocol

Message = dict[str, Any]


class Run(Protocol):
    def predict(self, message: Message) -> Message:
        """The keys of the play."""

    def update(self, message: Message) -> None: ...


def serve(start: Callable[[Message], Run | None]) -> None:
    """Answers until the input ends. `start` gives a new run, or None if it is unsupported."""
    run = None
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "hello":
            reply = {"type": "hello", "protocol": 1}
        elif message["type"] == "start":
            run = start(message)
            reply = {"type": "unsupported" if run is None else "ready"}
        elif run is None:
            sys.exit("no run has started")
        elif message["type"] == "predict":
            reply = {"type": "play", **run.predict(message)}
        else:
            run.update(message)
            continue
        print(json.dumps(reply), flush=True)
