"""The trials of `benchmarks/durability.py`, small."""

import os

import pytest

from benchmarks import durability
from tests.support import postgres


def test_a_kill_loses_nothing_acknowledged_and_saves_nothing_by_half(tmp_path):
    assert durability.kills(tmp_path, 6).total() == 6


def test_processes_that_start_together_write_whole_pairs(new_location):
    assert durability.crowd(new_location, processes=4, exchanges=12) == 48


def test_another_process_serves_nothing_erased_and_nothing_of_another_users(location):
    assert durability.two_processes(location, 8) == 8


TROUBLES = [(durability.read_only, "read-only"), (durability.locked, "locked")]
if os.name == "posix":
    TROUBLES.append((durability.full_disk, "disk may be full"))


@pytest.mark.parametrize(("trouble", "cause"), TROUBLES)
def test_trouble_with_the_file_gets_a_sentence_and_passes_without_a_restart(trouble, cause):
    assert cause in durability.file_trouble(trouble)


@pytest.mark.skipif(not postgres.programs(), reason="PostgreSQL is not installed")
def test_a_restart_of_postgresql_gets_a_sentence_and_passes():
    with postgres.Cluster() as cluster:
        assert "cannot be reached" in durability.restart(cluster)
