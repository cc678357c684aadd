"""The worker process: one QuickJS context, which answers each line on stdin with a line on stdout.

It is started as a file and imports none of Sendoff's packages, so that it is ready within milliseconds.
Its one argument is the folder that holds QuickJS.
"""

import os
import sys
import threading
import time

_HERE = os.path.dirname(__file__)
_BUNDLE = os.path.join(_HERE, "bundle")
_STACK_BYTES = 4 * 1024 * 1024
_GRACE_SECONDS = 2


class Worker:
    def __init__(self) -> None:
        import _quickjs

        self.deadline = float("inf")
        self._context = context = _quickjs.Context()
        context.set_max_stack_size(_STACK_BYTES)
        context.add_callable("ask", self._ask)
        context.add_callable("source", _source)

        start = context.eval(f"(module => {{ {_source('runtime')}; return module.exports.start }})({{}})")
        self._take = start(context.get("ask"), context.get("source"))
        self._tracker = _track_rejections(context)
        context.eval(
            "for (const name of ['ask', 'source', 'onRejected', 'onHandled']) delete globalThis[name]"
        )

    def serve(self) -> None:
        _write("ready")
        while line := sys.stdin.buffer.readline():
            memory, seconds, message = line.decode().split(" ", 2)
            self._context.set_memory_limit(int(memory))
            self.deadline = time.monotonic() + float(seconds) + _GRACE_SECONDS

            self._take(message)
            while self._context.execute_pending_job():
                pass
            _write(self._take())
            self.deadline = float("inf")

    def _ask(self, question: str) -> str:
        _write(question)
        return sys.stdin.buffer.readline().decode()


def _track_rejections(context: object) -> object:
    try:
        return __import__("rejections").track(context)  # the file beside this one
    except ImportError:  # Python can be built without ctypes
        return None


def _source(library: str) -> str | None:
    name = library.replace("/", "-") + ".js"
    if name not in os.listdir(_BUNDLE):
        return None
    with open(os.path.join(_BUNDLE, name), encoding="utf-8") as file:
        return file.read()


def _write(line: str) -> None:
    sys.stdout.buffer.write(line.encode() + b"\n")
    sys.stdout.buffer.flush()


def main() -> None:
    """Sendoff ends a script that overruns. This thread does, should Sendoff have been killed first."""
    sys.path += sys.argv[1], _HERE
    workers: list[Worker] = []

    def work() -> None:
        workers.append(Worker())
        workers[0].serve()

    threading.stack_size(4 * _STACK_BYTES)  # some systems' threads have less than QuickJS is allowed
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    while thread.is_alive() and not (workers and time.monotonic() > workers[0].deadline):
        thread.join(0.5)
    os._exit(0)


if __name__ == "__main__":
    main()
