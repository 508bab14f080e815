"""Resuming a checkpoint in a process of its own. `resume_elsewhere` starts this very module."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from memlens.assistant.app import Assistant
from memlens.lab.submission import bare_environment
from memlens.lesson import code
from memlens.lesson.engine import Recorder
from memory import MemLensError, Part, Store

SECONDS = 60  # for one process
WAIT_SECONDS = 120  # for a place: a whole class clicks at once

_places = threading.BoundedSemaphore(2)  # for the whole server, whose memory would not hold sixty interpreters


@dataclass(frozen=True)
class NextTurn:
    """What one process made of the next message."""

    process: int
    prompt: tuple[Part, ...]
    reply: str


def next_turn(file: Path, program: Callable[[Store, code.Engine], None]) -> NextTurn:
    engine = Recorder(Assistant())
    with Store(file, embedder=None) as store:  # by words in both processes, to spare the new one loading MiniLM
        program(store, engine)
    [turn] = engine.exchanges
    return NextTurn(os.getpid(), tuple(replace(part, message=None) for part in turn.prompt), turn.reply)


def resume_elsewhere(file: Path) -> NextTurn:
    environment = bare_environment()
    command = [sys.executable, "-m", __name__, str(file)]
    if not _places.acquire(timeout=WAIT_SECONDS):
        raise MemLensError("Too many people are starting a process just now: run this step again in a minute.")
    try:
        done = subprocess.run(
            command, cwd=file.parent, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=SECONDS
        )
    except subprocess.TimeoutExpired:
        raise MemLensError(f"The new process took over {SECONDS:g} seconds and was stopped: try again.") from None
    except OSError as error:
        raise MemLensError(f"This server could not start a new process ({error.strerror}).") from None
    finally:
        _places.release()
    if done.returncode:
        last_words = done.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2].rstrip(".")
        raise MemLensError(f"The new process failed ({last_words or f'exit status {done.returncode}'}).")
    told = json.loads(done.stdout)
    return NextTurn(told["process"], tuple(Part(**part) for part in told["prompt"]), told["reply"])


if __name__ == "__main__":
    print(json.dumps(asdict(next_turn(Path(sys.argv[1]), code.resume))))
