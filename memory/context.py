"""Sharing a token budget among recalled items, the window and the summary, with a reason for every choice."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from memory import policies, tools
from memory import window as windows
from memory.prompt import Context, Part
from memory.recalled import Recalled, RecallPacker
from memory.receipt import Line, Reason, Receipt, far_past
from memory.records import Fact, Message, Options, Policy, Summarizer, Summary, TokenCounter
from memory.summarizing import summarize
from memory.summary_words import SummaryWords

RECALL_SHARE = 1 / 3  # of the budget, and whatever the conversation does not need
ITEMISED = 40  # messages before the window that get a line of their own in the receipt


@dataclass(frozen=True)
class Candidates:
    """What a conversation offers for a prompt."""

    messages: Sequence[Message] = ()  # the end of the conversation, back to the summary at least
    length: int = 0  # of the whole conversation, in messages
    size: int = 0  # and in bytes
    summary: Summary | None = None
    draft: Summary | None = None  # that summary as an earlier prompt extended it
    unfinished: bool = False  # no new message follows, so calls at the end may yet get their results


@dataclass
class Packer:
    """Packs one prompt."""

    offer: Candidates
    options: Options
    policy: Policy | None  # the caller's own, in place of the one that the options name
    summarizer: Summarizer
    count: TokenCounter
    lasting: Summary | None = None  # the summary as far as later prompts will need it too, once it is packed
    _notes: list[str] = field(default_factory=list)
    _left_out: dict[int, Reason] = field(default_factory=dict)  # messages that the budget had no say in

    def pack(self, recall: Callable[[set[int]], Recalled]) -> Context:
        """`recall` is given the ids of the messages that are sure to be in the window whole."""
        budget = self.options.budget
        recent = windows.last_exchanges(self.offer.messages, self.options.exchanges)
        wanted = self._sendable(recent)
        needed = windows.tokens_of(wanted, self.count)
        all_of_it = len(recent) == self.offer.length
        room = windows.summary_room(budget, self.count) if self._summarizing else 0

        # Recall goes first, so it needs a guess at the window: an old message is not recalled beside itself.
        spare = budget - needed - (0 if all_of_it else room)
        share = max(spare, int(budget * RECALL_SHARE))
        certain = wanted if share == spare else windows.fit(wanted, budget - room - share, self.count)
        found = recall(set() if self.policy else self._whole(certain))
        long_term = RecallPacker(found, self.count)
        recalled = long_term.choose(share, budget)

        free = budget - long_term.tokens(recalled)
        gap = self.count("\n\n") if recalled else 0  # a summary and the recalled items become one system message
        summary, heading = None, windows.SUMMARY_HEADING
        if self.policy:
            wanted, window, note = self._by_policy(self.policy, free, gap)
            summary, heading, room = Summary(note, 0) if note else None, "", free
        elif all_of_it and needed <= free:
            window = wanted
        else:
            window = windows.fit(wanted, free - room, self.count)
            summary = self._summary(window, room) if room else None
        whole = self._whole(window)
        recalled = [hit for hit in recalled if isinstance(hit.item, Fact) or hit.item.id not in whole]

        parts = [Part("window", m.role, m.shown, windows.tokens_of([m], self.count), m) for m in window]
        if recalled:
            parts.insert(0, Part("recalled", "system", long_term.text(recalled), long_term.tokens(recalled)))
        if summary and summary.text:
            cost = self.count(heading + summary.text) + gap * bool(recalled)
            if cost <= room:
                parts.insert(0, Part("summary", "system", heading + summary.text, cost))
            else:  # a counter for which the whole costs more than its pieces
                summary = None
        lines = [
            *self._summary_lines(summary, heading),
            *long_term.lines(recalled, whole),
            *self._message_lines(window, {message.id for message in wanted}, len(recent), summary),
        ]
        receipt = Receipt(lines, budget, sum(part.tokens for part in parts))
        text, notes = summary.text if summary else "", (*found.notes, *self._notes)
        return Context(budget, tuple(parts), text, tuple(recalled), tuple(window), receipt, notes, found.outdated)

    @property
    def _summarizing(self) -> bool:
        return self.options.policy == "summarize" and not self.policy

    def _whole(self, window: Sequence[Message]) -> set[int]:
        texts = {message.id: message.text for message in self.offer.messages}
        return {message.id for message in window if message.text == texts[message.id]}

    def _sendable(self, messages: Sequence[Message]) -> list[Message]:
        """These messages, less the tool traffic that is not wanted or that a model would refuse."""
        if not any(map(tools.is_traffic, messages)):
            return list(messages)
        wanted = windows.latest(messages, replace(self.options, exchanges=len(messages)))
        unpaired = tools.unpaired(wanted, may_wait=self.offer.unfinished)
        self._left_out |= dict.fromkeys({m.id for m in messages} - {m.id for m in wanted}, Reason.OLD_TOOLS)
        self._left_out |= dict.fromkeys(unpaired, Reason.UNPAIRED)
        return [message for message in wanted if message.id not in unpaired]

    def _by_policy(self, policy: Policy, free: int, gap: int) -> tuple[list[Message], list[Message], str]:
        """What the policy chose, what fits of that, and its note. Old messages go before the note is cut."""
        kept, note = policies.choose(policy, self._sendable(self.offer.messages), max(free - gap, 0))
        # It may have kept half of a pair, or put something between the halves.
        ids = {message.id for message in kept}
        for step in tools.steps_of(self.offer.messages):
            if not ids.issuperset(halves := {message.id for message in step}):
                self._left_out |= dict.fromkeys(halves & ids, Reason.UNPAIRED)
        kept = [message for message in kept if message.id not in self._left_out]
        if any(map(tools.is_traffic, kept)):
            kept.sort(key=lambda message: message.id)
        for_last = windows.tokens_of(windows.last_exchanges(kept, 1), self.count)
        note = note and windows.cut(note, free - gap - min(for_last, free // 2), self.count)
        return kept, windows.fit(kept, free - (self.count(note) + gap if note else 0), self.count), note

    def _summary(self, window: Sequence[Message], room: int) -> Summary:
        """The saved summary, carried on as far as the window, so that nothing falls between them."""
        messages, summary, draft = self.offer.messages, self.offer.summary, self.offer.draft
        start = min(self._whole(window), default=messages[-1].id + 1 if messages else 0)
        older = [m for m in windows.overflow(messages, summary, self.options, self.count) if m.id < start]
        if draft and older and draft.through_id <= older[-1].id:
            self.lasting = summary = draft
            older = windows.unfolded(older, draft, start)
        try:
            if older:
                self.lasting = summary = windows.fold(summary, older, room, self.summarizer, self.count)
            return windows.fold(summary, windows.unfolded(messages, summary, start), room, self.summarizer, self.count)
        except Exception as error:
            self._notes.append(f"The summarizer failed ({error}), so the built-in one wrote this prompt's summary.")
            return windows.fold(summary, windows.unfolded(messages, summary, start), room, summarize, self.count)

    def _summary_lines(self, summary: Summary | None, heading: str) -> list[Line]:
        if summary and summary.text:
            return [Line("summary", None, summary.text, self.count(heading + summary.text), True, Reason.SUMMARY)]
        saved = self.offer.summary
        if not saved or not saved.text:
            return []
        needless = windows.summary_room(self.options.budget, self.count) and not summary
        reason = Reason.POLICY if not self._summarizing else Reason.DUPLICATE if needless else Reason.OVER_BUDGET
        return [Line("summary", None, saved.text, self.count(saved.text), False, reason)]

    def _message_lines(
        self, window: Sequence[Message], wanted: set[int], recent: int, summary: Summary | None
    ) -> list[Line]:
        shown = {message.id: message for message in window}
        left_out = Reason.POLICY if self.policy else Reason.OUTSIDE_WINDOW
        words = SummaryWords(summary.text if summary else "")
        near = len(self.offer.messages) - recent - ITEMISED
        lines = []
        for place, message in enumerate(self.offer.messages):
            kept, span = shown.get(message.id), None
            if kept and kept.text == message.text and kept.extra == message.extra:
                reason = Reason.IN_WINDOW
            elif kept:
                reason, span = Reason.CUT, (0, len(kept.text.removesuffix(windows.CUT)))
            elif place < near:
                continue
            elif message.id in self._left_out:
                reason = self._left_out[message.id]
            elif summary and message.id <= summary.through_id:
                reason = Reason.FOLDED if words.hold(message.text) else Reason.NOT_KEPT
            elif message.id in wanted:
                reason = Reason.OVER_BUDGET
            else:  # a policy's note may stand for it
                reason = Reason.FOLDED if self.policy and words.hold(message.text) else left_out
            said = kept or message
            tokens = windows.tokens_of([said], self.count)
            lines.append(Line("message", said.id, said.shown, tokens, bool(kept), reason, role=said.role, span=span))

        if far := self.offer.length - len(lines):
            # These were not even read, so their tokens are estimated from the conversation's mean.
            tokens = self.offer.size * far // self.offer.length // 4
            reason = Reason.FAR_PAST if summary else left_out
            lines.insert(0, Line("message", None, far_past(far), tokens, False, reason, count=far))
        return lines
