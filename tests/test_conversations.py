"""The model-labelled conversations in cases/. Each set has a floor on its score, so that no special case pays."""

from pathlib import Path

import pytest

from benchmarks.conversations import play

CASES = Path(__file__).parent / "cases"
FLOORS = {  # percent of the labelled turns
    "exact-*": 100,  # the course's conversations, and safety
    "assistant-[0-9]*": 94,
    "assistant-traps*": 95,
    "assistant-chat": 92,
    "assistant-loose": 72,
    "research-[0-9]*": 95,
    "research-weather-*": 94,
    "shop-*": 98,
}


@pytest.mark.parametrize("pattern", FLOORS)
def test_a_set_scores_no_less_than_its_floor(pattern):
    files = sorted(CASES.glob(f"{pattern}.jsonl"))
    results = [result for file in files for result in play(file, catalogue_of(file))]
    misses = [result for result in results if result.wrong]
    assert 100 * (len(results) - len(misses)) / len(results) >= FLOORS[pattern], misses


def catalogue_of(file):
    return file.with_suffix(".csv") if file.with_suffix(".csv").exists() else None


def test_every_file_is_in_a_set():
    assert set(CASES.glob("*.jsonl")) == {file for pattern in FLOORS for file in CASES.glob(f"{pattern}.jsonl")}
