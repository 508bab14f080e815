import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from memlens.lesson import experiments, newprocess
from memory import MemLensError

REAL_RUN = subprocess.run


def test_three_runs_at_once_share_two_places_and_no_key(lab, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "a-secret")
    monkeypatch.setenv("DATABASE_URL", "postgresql://me:a-secret@127.0.0.1:1/real")
    running, most, environments, two_are_in = [], [], [], threading.Event()

    def watched(command, **options):
        running.append(command)
        most.append(len(running))
        environments.append(options["env"])
        if len(running) == 2:
            two_are_in.set()
        two_are_in.wait(30)
        try:
            return REAL_RUN(command, **options)
        finally:
            running.remove(command)

    monkeypatch.setattr(subprocess, "run", watched)
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(experiments.CHECKPOINT.run, [lab] * 3))
    assert all(result.holds for result in results)
    assert max(most) == 2
    assert "a-secret" not in repr(environments)


def test_it_finds_its_code_when_the_checkout_is_not_installed(lab, monkeypatch):
    """With -S, Python reads no .pth file, which is how an editable install is found."""
    monkeypatch.setattr("sys.path", [folder for folder in sys.path if not _holds_memlens(folder)])
    monkeypatch.setattr(subprocess, "run", lambda command, **more: REAL_RUN([command[0], "-S", *command[1:]], **more))
    assert experiments.CHECKPOINT.run(lab).holds


def _holds_memlens(folder):
    return Path(folder, "app.py").exists()


def test_a_slow_process_is_stopped_and_its_folder_removed(lab, monkeypatch, scratch_folder):
    monkeypatch.setattr(newprocess, "SECONDS", 0)
    for _ in range(3):  # more than there are places: each is given back
        with pytest.raises(MemLensError, match="was stopped"):
            experiments.CHECKPOINT.run(lab)
    assert list(scratch_folder.iterdir()) == []


def test_a_full_queue_is_refused_in_a_sentence(lab, monkeypatch):
    monkeypatch.setattr(newprocess, "WAIT_SECONDS", 0)
    with newprocess._places, newprocess._places, pytest.raises(MemLensError, match="Too many people"):
        experiments.CHECKPOINT.run(lab)


def test_a_process_that_fails_gives_its_cause(tmp_path):
    with pytest.raises(MemLensError, match="no checkpoint named 'before the break'"):
        newprocess.resume_elsewhere(tmp_path / "empty.db")
