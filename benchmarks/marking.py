"""Mark a class of forty as it really hands in: some good, some broken, endless, noisy or oddly saved.

python -m benchmarks.marking [FOLDER]      with a folder, the class is written there and kept
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

IMPORTS = "import os, sys, time\nfrom dataclasses import replace\nfrom memory import *\n\n"
WINDOW = "return messages[-tokens // 25 :]"
NOTE = "return [' '.join(m.text for m in messages if {})[: 2 * tokens], *messages[-tokens // 60 :]]"


def policy(body: str, before: str = "") -> bytes:
    return f"{IMPORTS}{before}\ndef my_policy(messages, tokens):\n    {body}\n".encode()


def summarizer(body: str) -> bytes:
    return f"{IMPORTS}def my_summarizer(summary, messages, tokens):\n    {body}\n".encode()


def extractor(body: str) -> bytes:
    return f"{IMPORTS}def my_extractor(message, background):\n    {body}\n".encode()


PLAIN = policy(WINDOW, "# Zoë’s café")
# Each of these must get the score of `plain.py`.
AS_PLAIN = {
    "plain.py": PLAIN,
    "notepad.py": PLAIN.decode().replace("\n", "\r\n").encode("utf-8-sig"),
    "powershell.py": PLAIN.decode().replace("\n", "\r\n").encode("utf-16"),
    "ansi.py": PLAIN.decode().encode("cp1252"),
    "Zoë 李 (1).PY": PLAIN.replace(b"    ", b"\t"),
    "unzipped/homework/my_policy.py": PLAIN,
    "chatty.py": policy(f"print(messages, '{{' * 10**5); os.write(1, b'\\xff'); {WINDOW}", "print('hello')"),
    "threads.py": policy(WINDOW, "import threading\nthreading.Thread(target=time.sleep, args=[999]).start()"),
    "random.py": policy(WINDOW, "import random\nrandom.random()"),
    "litter.py": policy(f"open('log.txt', 'a').write('x'); {WINDOW}"),
}
SCORED = {
    "everything.py": policy("return messages"),
    "dictionary.py": policy("yield {'role': 'system', 'content': messages[0].text}"),
    "user-only.py": policy("return [m for m in messages if m.role == 'user']"),
    "clipped.py": policy("return [replace(m, text=m.text[:90]) for m in messages]"),
    "mutates.py": policy("messages.reverse(); del messages[6:]; return messages"),
    "rules.py": policy(NOTE.format("'never' in m.text.lower() or 'always' in m.text.lower()")),
    "figures.py": policy(NOTE.format("m.role != 'tool' and any(map(str.isdigit, m.text))")),
    "borrowed.py": policy("return [summarize('', messages[:-4], tokens // 2), *messages[-4:]]"),
    "junk-note.py": policy("return ['\\x00\\x1b[2J' + 'word ' * 10**5]"),
    "oldest.py": summarizer("return summary + ' ' + messages[0].text"),
    "newest.py": summarizer("return (summary + ' ' + messages[0].text)[-4 * tokens :]"),
    "wrapped.py": summarizer("return summarize(summary, messages, tokens)"),
    "hoarder.py": extractor("return [Claim(message)]"),
    "picky.py": extractor("return [Claim(message)] if ' my ' in f' {message.lower()}' else []"),
    "built-on.py": extractor("return extract_facts(message, background)"),
}
FAILING = {
    "loop.py": policy("while True: pass"),
    "sleeps.py": policy(WINDOW, "time.sleep(999)"),
    "shouts.py": policy("while True: print('again')"),
    "slow.py": summarizer("time.sleep(0.5); return summary"),
    "asks.py": policy("return input('Which? ')"),
    "syntax.py": policy("return messages[-2:"),
    "imports.py": policy(WINDOW, "import a_package_that_is_missing"),
    "recursion.py": policy("return my_policy(messages, tokens)"),
    "no-return.py": policy("messages[-2:]"),
    "numbers.py": policy("return [m.id for m in messages]"),
    "exits.py": policy("os._exit(3)"),
    "floods.py": extractor("return [Claim(f'{message} {n}') for n in range(20_000)]"),
    "blank.py": b"",
    "word-document.py": b"PK\x03\x04\x14\x00\x06\x00\x08\x00\x00\x00!\x00\xdf\xa4",
    "notebook.py": b'{"cells": [{"execution_count": null}]}',
}


def mark(path: Path) -> tuple[dict[str, dict[str, object]], float, float]:
    """Each row by its name, the seconds that it took, and the seconds of processor."""
    began, before = time.monotonic(), sum(os.times()[2:4])
    done = subprocess.run([sys.executable, "-m", "memlens", "score", path, "--json"], capture_output=True, check=True)
    rows = {row["name"]: row for row in map(json.loads, done.stdout.splitlines())}
    return rows, time.monotonic() - began, sum(os.times()[2:4]) - before


def main(folder: Path) -> int:
    for name, data in (AS_PLAIN | SCORED | FAILING).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    alone, one, one_processor = mark(folder / "plain.py")
    rows, whole, processor = mark(folder)

    def row(file: str) -> dict[str, object]:
        return rows[Path(Path(file).parts[0]).stem]

    wrong = [file for file in AS_PLAIN if row(file) | {"name": "plain"} != alone["plain"]]
    wrong += [file for file in SCORED | FAILING if ("error" in row(file)) != (file in FAILING)]
    for name, marks in rows.items():
        print(f"{name:15}", marks.get("error") or f"{marks['kept']}% in {marks['tokens']} tokens")
    print(f"\none submission: {one:.1f} s, {one_processor:.1f} s of processor")
    print(f"{len(rows)} submissions: {whole:.1f} s, {processor:.1f} s of processor; {whole / one:.1f} times one")
    print(f"rows that are not as they should be: {', '.join(wrong) or 'none'}")
    return int(bool(wrong))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        sys.exit(main(Path(sys.argv[1] if sys.argv[1:] else scratch)))
