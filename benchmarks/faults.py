"""Breaks `ingest`, `load`, `ask` and `forget` at random moments, and checks the store after each fault.

    python benchmarks/faults.py --kills 100 --interrupts 20 --full-disks 20 --aimed 200 [--small-disk FOLDER]

Each round runs the command line's own code on a copy of one small store. The process is forked with its
imports done, so that a signal lands in the work and not in Python's start-up; a round in which the command
ended first is not counted. The disk is filled for real if FOLDER is on a small file system, such as a tmpfs
of 32 MB, and otherwise by a limit on the size of a file.

Random kills seldom fall in the short stretches that matter most, so aimed ones step through two: before each
file operation of `forget`'s swap, and before and after each request of a question.
"""

import argparse
import json
import multiprocessing
import os
import random
import resource
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count, cycle
from multiprocessing.connection import Connection
from pathlib import Path

from tqdm import tqdm

from wherefrom import Wherefrom, cli
from wherefrom.store.embedded import OxigraphStore

MARKER = "Qzjxvkwy"
NO_MODELS = {"embedder": "none", "ranker": "none", "reader": "none"}
COMMANDS = ("ingest", "load", "ask", "forget")
PRELOADED = [
    f"wherefrom.{name}"
    for name in ("cli", "api", "ingest.documents", "ingest.rdf", "retrieve", "audit.erasure.forget")
]
QUESTIONS = [f"Who owns Depot {number}?" for number in range(4)]


@dataclass(frozen=True)
class Outcome:
    status: int | None
    seconds: float
    out: str
    err: str


def kill_in_swap(steps: int) -> None:
    left, begun = iter(range(steps)), []

    def watch(event: str, arguments: tuple[object, ...]) -> None:
        if event in ("os.rename", "os.remove", "os.rmdir"):
            begun.extend(path for path in map(str, arguments) if path.endswith("wherefrom.ready"))
            if begun and next(left, None) is None:
                os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(watch)


def kill_in_question(steps: int) -> None:
    left, using = iter(range(steps)), OxigraphStore.using

    def step(store: OxigraphStore) -> None:
        if store.writes and next(left, None) is None:
            os.kill(os.getpid(), signal.SIGKILL)

    @contextmanager
    def watched(store: OxigraphStore, template: str = "") -> Iterator[None]:
        step(store)
        with using(store, template):
            yield
        step(store)

    OxigraphStore.using = watched  # type: ignore[method-assign, assignment]


AIMS = {"forget": kill_in_swap, "ask": kill_in_question}


def child(arguments: list[str], pipe: Connection, largest_file: int | None, steps: int | None) -> None:
    """Output goes to a pipe, which a full disk does not touch."""
    sys.stdout = sys.stderr = os.fdopen(pipe.fileno(), "w", buffering=1, encoding="utf-8", closefd=False)
    os.dup2(pipe.fileno(), 2)
    if largest_file is not None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which a kill would leak
    sys.argv = ["wherefrom", *arguments]
    if steps is not None:
        AIMS[arguments[0]](steps)
    print()
    cli.main()


class Bench:
    def __init__(self, folder: Path, store: Path, seed: int) -> None:
        self.folder, self.store, self.random = folder, store, random.Random(seed)
        self.context = multiprocessing.get_context("forkserver")
        self.context.set_forkserver_preload(["tqdm", *PRELOADED])
        self._write_documents(range(4), "Acme Ltd")
        (folder / "secret.txt").write_text(f"Acme Ltd owns Depot 1. The {MARKER} Works supplies Depot 2.")
        self._write_graph(50)
        with Wherefrom(folder / "start", **NO_MODELS) as app:
            app.ingest([folder / "documents", folder / "secret.txt"])
            app.load(folder / "graph.nt")
            self.traces = [app.ask(question).to_json() for question in QUESTIONS[1:3]]
            self.head = app.verify().head
            self.before = versions(app), sources(app)
        # Both are large enough for the bulk loader, which is not atomic, and revise what is there.
        self._write_documents(range(2, 40), "Ardent Yards")
        self._write_graph(3500)
        (folder / "questions.jsonl").write_text(
            "".join(json.dumps({"question": q}) + "\n" for q in QUESTIONS)
        )
        self.arguments = {
            "ingest": ["ingest", str(folder / "documents")],
            "load": ["load", str(folder / "graph.nt")],
            "ask": ["ask", "--batch", str(folder / "questions.jsonl")],
            "forget": ["forget", "--yes", str(folder / "secret.txt")],
        }
        self.seconds, self.after = {}, {}
        for command in COMMANDS:
            self.reset()
            done = self.run(command)
            expect(done.status == 0, done.err)
            with self.opened() as app:
                self.seconds[command], self.after[command] = done.seconds, (versions(app), sources(app))

    def _write_documents(self, numbers: range, owner: str) -> None:
        (self.folder / "documents").mkdir(exist_ok=True)
        for number in numbers:
            lines = (f"Bay {bay} of Depot {number} is in Hull and holds {bay * 7} tons." for bay in range(16))
            text = f"{owner} owns Depot {number}. " + " ".join(lines)
            (self.folder / "documents" / f"depot{number}.txt").write_text(text)

    def _write_graph(self, size: int) -> None:
        lines = (f"<urn:x:ship{n % 60}> <urn:x:calledAt> <urn:x:port{n // 60}> .\n" for n in range(size))
        (self.folder / "graph.nt").write_text("".join(lines))

    def opened(self) -> Wherefrom:
        return Wherefrom(self.store, **NO_MODELS)

    def reset(self) -> None:
        shutil.rmtree(self.store, ignore_errors=True)
        shutil.copytree(self.folder / "start", self.store)

    def run(
        self,
        command: str,
        sent: signal.Signals | None = None,
        largest_file: int | None = None,
        steps: int | None = None,
    ) -> Outcome:
        ours, theirs = self.context.Pipe(duplex=False)
        arguments = [*self.arguments[command], "--store", str(self.store)]
        arguments += [f"--{role}={name}" for role, name in NO_MODELS.items()]
        process = self.context.Process(target=child, args=(arguments, theirs, largest_file, steps))
        process.start()
        theirs.close()
        with ours, open(ours.fileno(), "rb", closefd=False) as output:
            output.readline()
            # The first question spends most of its time on indexes, before it has a session to cut short.
            first = output.readline() if command == "ask" else b""
            began = time.monotonic()
            if sent:
                process.join(self.random.uniform(0, self.seconds[command]))
                if process.pid and process.is_alive():
                    with suppress(ProcessLookupError):  # it ended just now
                        os.kill(process.pid, sent)
            lines = (first + output.read()).decode().splitlines(keepends=True)
            ended = time.monotonic()
        process.join()
        results = [line for line in lines if line.startswith("{")]
        notes = [line for line in lines if not line.startswith("{")]
        return Outcome(process.exitcode, ended - began, "".join(results), "".join(notes))

    def fault(self, kind: str, command: str, small_disk: bool) -> Outcome | None:
        """None if the command was not disturbed."""
        self.reset()
        if kind == "kill":
            done = self.run(command, signal.SIGKILL)
            return done if done.status == -signal.SIGKILL else None
        if kind == "Ctrl-C":
            done = self.run(command, signal.SIGINT)
            expect(done.status in (0, 130), f"exit status {done.status}: {done.err}")
        else:
            room = int(2 ** self.random.uniform(12, 22))
            ballast = self.store.parent / "ballast"
            if small_disk:
                ballast.write_bytes(bytes(max(shutil.disk_usage(self.store).free - room, 0)))
            done = self.run(command, largest_file=None if small_disk else room)
            ballast.unlink(missing_ok=True)
            expect(done.status in (0, 1), f"exit status {done.status}: {done.err}")
        expect("Traceback" not in done.err, done.err)
        return done if done.status else None

    def aimed(self, command: str, most: int) -> Iterator[Outcome]:
        """A kill at each step in turn, until the swap or the first question is over."""
        for steps in range(most):
            self.reset()
            done = self.run(command, steps=steps)
            if done.status != -signal.SIGKILL or done.out:
                return
            yield done

    def check(self, command: str, done: Outcome) -> str:
        """Returns how far the command had come."""
        printed = [json.loads(line) for line in done.out.splitlines(keepends=True) if line.endswith("\n")]
        answered = [result for result in printed if result["status"] != "failed"]
        (old, old_sources), (new, new_sources) = self.before, self.after[command]
        with self.opened() as app:
            expect(not (problems := app.verify(head=self.head).problems), f"verify: {problems}")
            now, held = versions(app), sources(app)
            expect(old & new <= now <= old | new, "a version was lost, or is neither the old nor the new")
            erased = command == "forget" and now == new
            if command == "forget":
                expect(held == (new_sources if erased else old_sources), "neither the old store nor the new")
            for result in self.traces + answered:
                read = app.explain(result["session"]).to_json()
                same = all(result.get(key) == value for key, value in read.items())
                expect(
                    same or (erased and (read["redacted"] or read["answer"] == result["answer"])),
                    "a trace that was reported done has changed",
                )
            statuses = {found.status for found in app.sessions()}
            expect("running" not in statuses, "a killed question is not marked as interrupted")
        if not erased:
            rerun = self.run(command)
            expect(rerun.status == 0, f"the rerun failed: {rerun.err}")
        with self.opened() as app:
            expect(sources(app) == new_sources, "the rerun left other quads than an undisturbed run does")
            found = app.verify(head=self.head)
            expect(found.ok and not found.unsealed_versions, f"after the rerun, verify: {found}")
            expect(found.erasures == (command == "forget"), "an erasure is not on record once")
        if command == "forget":
            files = (file for file in self.store.rglob("*") if file.is_file())
            expect(not any(MARKER.encode() in file.read_bytes() for file in files), "the text is in a file")
        if command == "ask":
            return "mid-question" if statuses & {"interrupted", "failed"} else "between questions"
        return "unchanged" if held == old_sources else "committed" if now == new else "part written"


def versions(app: Wherefrom) -> set[str]:
    return {version.iri.value for version in app.documents(history=True)}


def sources(app: Wherefrom) -> set[str]:
    """Every quad of the collection, times apart."""
    with tempfile.TemporaryFile() as file:
        app.store.dump(file)
        file.seek(0)
        return {
            line for line in map(bytes.decode, file) if ":graph:default:" in line and "#dateTime>" not in line
        }


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--interrupts", type=int, default=20)
    parser.add_argument("--full-disks", type=int, default=20)
    parser.add_argument("--aimed", type=int, default=200, help="the most kills for each stretch")
    parser.add_argument("--small-disk", type=Path, metavar="FOLDER")
    parser.add_argument("--commands", nargs="+", choices=COMMANDS, default=COMMANDS)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.small_disk and shutil.disk_usage(options.small_disk).total > 256 << 20:
        parser.error("--small-disk is filled to the brim, so it must be a file system of at most 256 MB")
    tally: Counter[tuple[str, str, str]] = Counter()
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory(dir=options.small_disk) as disk:
        bench = Bench(Path(folder), Path(disk, "store"), options.seed)
        rounds = {"kill": options.kills, "Ctrl-C": options.interrupts, "full disk": options.full_disks}
        for kind, number in rounds.items():
            for _, command in zip(range(number), cycle(options.commands)):
                try:
                    tries = (bench.fault(kind, command, bool(options.small_disk)) for _ in count())
                    state = bench.check(command, next(filter(None, tries)))
                except AssertionError as error:
                    print(f"{kind}, {command}: {error}", file=sys.stderr)
                    state = "FAILED"
                tally[kind, command, state] += 1
        for command in AIMS.keys() & set(options.commands):
            for done in bench.aimed(command, options.aimed):
                try:
                    state = bench.check(command, done)
                except AssertionError as error:
                    print(f"aimed kill, {command}: {error}", file=sys.stderr)
                    state = "FAILED"
                tally["aimed kill", command, state] += 1
    print("| fault | command | found afterwards | rounds |\n| --- | --- | --- | --- |")
    for key, number in sorted(tally.items()):
        print(f"| {' | '.join(key)} | {number} |")
    sys.exit(any(state == "FAILED" for _, _, state in tally))


if __name__ == "__main__":
    main()
