"""An import, step by step: read the file, save it in one transaction, and then do what a first turn would wait for."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import partial
from itertools import count

from memory import learning, saving
from memory.checks import check_function, check_name
from memory.errors import InputError, StorageError
from memory.handle import Handle
from memory.language import counted
from memory.records import Background, Claim, Imported, ImportProgress, Message, Progress
from memory.scope import Backend, UserScope
from memory.summarizing import summarize
from memory.threads import LARGEST_PAGE
from memory.transfer import files
from memory.transfer.arrival import Arrival
from memory.transfer.format import Export, checked, is_export
from memory.transfer.histories import ChatHistory, HistoryReader
from memory.transfer.items import Skip
from memory.transfer.joining import join
from memory.transfer.merging import Merge

KINDS = "a MemLens export, a list of chat messages, ChatGPT's export, or a LangChain or LlamaIndex history"


def import_file(
    backend: Backend,
    workspace: str,
    data: files.Source,
    user: str | None,
    app: str,
    facts: bool = True,
    progress: ImportProgress | None = None,
    default_user: str | None = None,
    admit: files.Admit | None = None,
) -> Imported:
    reader, report = HistoryReader(check_name(app, "app's name")), progress or (lambda stage, done, total: None)
    check_function(report, "progress")
    report("Reading the file", 0, 1)
    parts = _read(data, reader, user, default_user, admit)
    report("Saving", 0, 1)
    users, arrivals = tuple(parts), dict[str, Arrival]()
    with ExitStack() as until_learnt:
        with backend.database.write() as sql:
            for name in sorted(users):  # in one order, so that two imports cannot each hold a user that the other needs
                arrival = Arrival(sql, UserScope(backend, workspace, name).enter(sql))
                arrivals[name] = _save(arrival, parts.pop(name), reader.app, facts)
                until_learnt.enter_context(learning.being_read(backend, arrival.unread))
        for name, arrival in arrivals.items():
            _settle_in(UserScope(backend, workspace, name), arrival, report)

    notes = [*_skips(reader), *reader.notes(), *(note for arrival in arrivals.values() for note in arrival.notes)]
    return Imported(
        users,
        skipped=reader.skipped.total(),
        learnt={name: tuple(arrival.facts) for name, arrival in arrivals.items() if arrival.facts},
        notes=tuple(dict.fromkeys(notes)),
        **sum((arrival.added for arrival in arrivals.values()), Counter()),
    )


def _read(
    data: files.Source, reader: HistoryReader, user: str | None, default_user: str | None, admit: files.Admit | None
) -> dict[str, Export | list[ChatHistory]]:
    """Each user's part of the file."""
    histories: list[ChatHistory] = []
    for document in files.documents(data, admit):
        if is_export(document):
            export = checked(document, user)
            return {export.user: export}
        histories += reader.histories(document)
    if not histories and set(reader.skipped) == {Skip.NO_MESSAGE}:
        raise InputError(f"The file holds no messages: nothing in it has a role. It is not {KINDS}.")
    if not histories:
        raise InputError(" ".join(["The file holds no messages.", *_skips(reader)]))
    by_user = defaultdict(list)
    for history in histories:
        if user is None and history.session is not None:
            name = check_name(history.session, f"session id {history.session[:70]!r}, as a user id,")
        elif not (name := user or default_user or ""):
            raise InputError("The file does not say whose messages these are: name the user to import it for.")
        by_user[name].append(history)
    return dict(by_user)


def _skips(reader: HistoryReader) -> list[str]:
    reasons = "; ".join(f"{reason}: {number:,}" for reason, number in reader.skipped.most_common())
    return [f"Skipped {counted(reader.skipped.total(), 'item')} ({reasons})."] if reasons else []


def _save(arrival: Arrival, part: Export | list[ChatHistory], app: str, facts: bool) -> Arrival:
    if isinstance(part, Export):
        Merge(arrival, part).run()
    else:
        join(arrival, part, app, facts=facts)
    return arrival


def _settle_in(scope: UserScope, arrival: Arrival, report: ImportProgress) -> None:
    """The rows are safe by now. Whatever is not done here, the user's next turn or import does."""
    try:
        _learn(scope, arrival, partial(report, "Taking facts"))
        _summarize(scope, arrival, partial(report, "Summarising"))
        scope.backend.recaller.prepare(scope.fetch()[0], partial(report, "Preparing recall"))
    except StorageError as error:
        arrival.notes.append(f"The messages are saved, and their facts and summary will follow. {error}")


def _learn(scope: UserScope, arrival: Arrival, progress: Progress) -> None:
    before, done = scope.fetch()[0], count()
    if not before.unread:
        return

    def extractor(text: str, background: Background) -> Sequence[Claim]:
        with suppress(Exception):  # or it would pass for the extractor's failure, and cost this message's facts
            progress(next(done), before.unread)
        return scope.backend.extractor(text, background)

    if before.unread > len(arrival.unread):  # an earlier import was interrupted
        learning.catch_up(scope, extractor)
    saved = learning.learn(scope, arrival.said, arrival.unread, extractor, by_date=True)
    progress(before.unread, before.unread)
    arrival.notes += (note.replace("this message", "some messages") for note in saved.notes[:1])
    learnt = [fact for fact in scope.fetch()[0].facts if fact.id > before.newest and fact.current]
    arrival.facts += learnt
    arrival.added["facts"] += len(learnt)


def _summarize(scope: UserScope, arrival: Arrival, progress: Progress) -> None:
    """Fold each backlog that is too long to leave to a turn."""
    lengths = Counter(message.conversation_id for message in arrival.said)
    long = {id: length for id, length in lengths.items() if length > saving.QUICK}
    done, total = 0, sum(long.values())

    def counting(summary: str, messages: Sequence[Message], tokens: int) -> str:
        nonlocal done
        progress(min(done, total), total)
        done += len(messages)
        return scope.backend.summarizer(summary, messages, tokens)

    # The built-in one is quick, as it is handed a backlog whole and picks from it. Any other reads it all.
    summarizer = summarize if scope.backend.summarizer is summarize else counting
    for id in long:
        handle, before = Handle(scope, "", id), done
        known, thread = handle.read(LARGEST_PAGE)
        folding = thread and saving.plan(handle, known, thread, summarizer)
        if folding and len(folding.older) > saving.QUICK:
            progress(before, total)
            saving.fold_and_save(handle, folding, summarizer, arrival.notes)
            done = before + long[id]
    if done:
        progress(total, total)
