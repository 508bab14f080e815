import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import try_to_load_from_cache

import memory
from memory import MemLensError
from memory.language.embedder import REPOSITORY, REVISION, TOKENIZER, WEIGHTS, MiniLM, ready
from tests.support.loopback import Loopback
from tests.support.stores import open_store

ASK = """
from memory import Store
sam = Store("memory.db", wait={wait}).user("sam")
sam.remember("I keep bees")
ranking = sam.rank("bees")
print(ranking.hits[0].text, ranking.by_meaning, *ranking.notes)
"""


def run(code, **environment):
    environment = os.environ | environment | {"PYTHONPATH": str(Path(memory.__file__).parent.parent)}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_a_vector_has_unit_length_and_does_not_depend_on_its_batch(minilm):
    together = minilm(["a dog", "An essay on tides. " * 500, "", "\ud800"])
    assert np.allclose(np.linalg.norm(together, axis=1), 1)
    assert np.array_equal(together[0], minilm(["a dog"])[0])
    assert minilm([]).shape == (0, 384)


def test_the_model_is_loaded_once_for_the_process(minilm):
    assert (MiniLM().ready, MiniLM().progress, MiniLM().problem) == (True, 1, "")


def test_a_folder_gives_the_same_vectors(minilm, tmp_path):
    for name in (TOKENIZER, WEIGHTS):
        shutil.copy(try_to_load_from_cache(REPOSITORY, name, revision=REVISION), tmp_path)
    assert np.array_equal(MiniLM(tmp_path)(["a dog"]), minilm(["a dog"]))


def test_a_folder_without_the_model_gives_a_sentence_and_recall_by_words(tmp_path):
    with open_store("memory.db", embedder=MiniLM(tmp_path)) as store:
        store.user("sam").remember("I keep bees")
        ranking = store.user("sam").rank("bees")
    assert ranking.hits[0].relevant
    assert "has no tokenizer.json" in ranking.notes[0]


def test_a_damaged_model_gives_a_sentence(tmp_path):
    for name in (TOKENIZER, WEIGHTS):
        (tmp_path / Path(name).name).write_bytes(b"not a model")
    assert not ready(MiniLM(tmp_path), wait=True)
    with pytest.raises(MemLensError, match="could not be loaded"):
        MiniLM(tmp_path)(["a dog"])


def test_with_no_network_recall_goes_by_words_and_says_so(tmp_path):
    said = run(ASK.format(wait=True), HF_ENDPOINT="http://127.0.0.1:1", HF_HUB_CACHE=str(tmp_path))
    assert said.startswith("I keep bees False MiniLM could not be downloaded")
    assert said.endswith("Recall went by words alone.")


def test_only_the_pinned_revision_is_asked_for(tmp_path):
    class Hub(Loopback):
        def answer(self, visit):
            visit.send("", 404)

    with Hub() as hub:
        run(ASK.format(wait=True), HF_ENDPOINT=hub.address, HF_HUB_CACHE=str(tmp_path))
    assert {visit.route for visit in hub.visits if REPOSITORY in visit.route} == {
        f"/{REPOSITORY}/resolve/{REVISION}/{WEIGHTS}"
    }


def test_without_onnxruntime_recall_goes_by_words_and_nothing_is_downloaded(tmp_path):
    code = "import sys; sys.modules['onnxruntime'] = None" + ASK.format(wait=True)
    said = run(code + "print('huggingface_hub' in sys.modules)")
    assert said.startswith("I keep bees False MiniLM needs the package onnxruntime")
    assert said.endswith("Recall went by words alone.\nFalse")


def test_without_waiting_a_silent_hub_holds_nothing_up(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as hub:
        address = f"http://127.0.0.1:{hub.getsockname()[1]}"
        said = run(ASK.format(wait=False), HF_ENDPOINT=address, HF_HUB_CACHE=str(tmp_path))
    assert said == "I keep bees False MiniLM is still loading. Recall went by words alone."


def test_cached_files_need_no_network(minilm):
    assert run(ASK.format(wait=True), HF_ENDPOINT="http://127.0.0.1:1") == "I keep bees True"


def test_a_process_can_exit_while_a_thread_is_embedding(minilm):
    code = """
import threading
from memory.language.embedder import MiniLM
print(MiniLM()(["first"]).shape)
threading.Thread(target=MiniLM(), args=(["a few more words"] * 100_000,), daemon=True).start()
MiniLM()(["last"])
"""
    assert run(code) == "(1, 384)"


def test_importing_the_library_loads_no_heavy_module():
    heavy = "{'numpy', 'onnxruntime', 'tokenizers', 'huggingface_hub'}"
    assert run(f"import sys, memory; print(sys.modules.keys() & {heavy})") == "set()"
