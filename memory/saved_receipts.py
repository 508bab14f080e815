"""Receipts in the database: ids and reasons. Their text is read from today's rows, so forgetting reaches it.

Neighbouring lines of one kind and reason make one run, such as
{"kind": "message", "reason": "IN_WINDOW", "included": true, "ids": [7, 8], "tokens": [5, 12]}.
A run also has `scores`, `counts` and `spans` where its lines do. A summary's text is a `sent` row of `summaries`.
"""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from sqlalchemy import Connection, Table, Text, bindparam, false, func, select, true

from memory.batches import Call, Statement
from memory.receipt import Line, Reason, Receipt, far_past
from memory.records import FORGOTTEN, Message
from memory.rows import AnyRow, as_message, id_of
from memory.schema import facts, messages, receipts, summaries
from memory.window import CUT

_s, _text = summaries.alias().c, bindparam("summary", type_=Text)
_LAST_SENT = select(func.max(_s.id)).where(_s.conversation_id == id_of("conversation"), _s.sent == true())
_IS_THAT = select(summaries.c.id).where(summaries.c.id == _LAST_SENT.scalar_subquery(), summaries.c.text == _text)
# Most turns leave the summary as it was, and then their receipts share a row.
_ADD_SUMMARY = Statement(
    summaries.insert()
    .inline()
    .from_select(
        ["user_id", "conversation_id", "text", "through_id", "sent"],
        select(id_of("user"), id_of("conversation"), _text, id_of("message"), true()).where(
            _IS_THAT.correlate(None).exists() == false()
        ),
    )
)
_ADD = Statement(receipts.insert().inline())
_ADD_WITH_SUMMARY = Statement(receipts.insert().inline().values(summary_id=_LAST_SENT.scalar_subquery()))


def saving(user: int, reply: Message, receipt: Receipt, *, with_summary: bool) -> list[Call]:
    """The statements that save a receipt with its reply. A summary from before a forgetting must not come with it."""
    runs = [_run(list(lines)) for _, lines in groupby(receipt, lambda line: (line.kind, line.reason, line.included))]
    row = {"message_id": reply.id, "user_id": user, "budget": receipt.budget, "tokens": receipt.tokens, "lines": runs}
    summary = next((line.text for line in receipt if line.kind == "summary" and line.included), None)
    if summary and with_summary:
        sent = _ADD_SUMMARY(user=user, conversation=reply.conversation_id, summary=summary, message=reply.id)
        return [sent, _ADD_WITH_SUMMARY(conversation=reply.conversation_id, **row)]
    return [_ADD(**row)]


def _run(lines: list[Line]) -> dict[str, Any]:
    run: dict[str, Any] = {"kind": lines[0].kind, "reason": lines[0].reason.name, "included": lines[0].included}
    run |= {"ids": [line.id for line in lines], "tokens": [line.tokens for line in lines]}
    if any(line.score is not None for line in lines):
        run["scores"] = [line.score and round(float(line.score), 3) for line in lines]
    if any(line.count != 1 for line in lines):
        run["counts"] = [line.count for line in lines]
    if any(line.span for line in lines):
        run["spans"] = [line.span and [int(edge) for edge in line.span] for line in lines]
    return run


def ids_in(row: AnyRow, kind: str, *, included: bool = False) -> set[int]:
    """The messages or facts that a saved receipt names: all of them, or only those that were sent."""
    runs = (run for run in row.lines if run["kind"] == kind and (run["included"] or not included))
    return {id for run in runs for id in run["ids"] if id is not None}


def load(sql: Connection, user: int, ids: Iterable[int]) -> list[Receipt]:
    """The receipts that were saved with any of these messages, oldest first."""
    rows = sorted(_rows(sql, receipts, user, ids).values(), key=lambda row: row.message_id)
    said = _rows(sql, messages, user, {id for row in rows for id in ids_in(row, "message")})
    known = _rows(sql, facts, user, {id for row in rows for id in ids_in(row, "fact")})
    sent = _rows(sql, summaries, user, {row.summary_id for row in rows if row.summary_id})

    def line(row: AnyRow, run: dict[str, Any], place: int) -> Line:
        kind, reason, id, role = run["kind"], Reason[run["reason"]], run["ids"][place], ""
        score, count, span = (run[key][place] if key in run else None for key in ("scores", "counts", "spans"))
        if kind == "summary":
            gone = FORGOTTEN if run["included"] else ""
            text = sent[row.summary_id].text if row.summary_id in sent else gone
        elif kind == "fact":
            text = known[id].text if id in known else FORGOTTEN
        elif id in said:
            message = as_message(said[id])
            text, role = message.shown, message.role
            if span and FORGOTTEN not in text:  # forgetting moves the words
                text = text[slice(*span)] + CUT * (reason == Reason.CUT)
        else:
            text = FORGOTTEN if id is not None else far_past(count or 1)
        edges = (span[0], span[1]) if span else None
        return Line(kind, id, text, run["tokens"][place], run["included"], reason, score, count or 1, role, edges)

    return [
        Receipt(
            (line(row, run, place) for run in row.lines for place in range(len(run["ids"]))),
            row.budget,
            row.tokens,
            row.message_id,
        )
        for row in rows
    ]


def _rows(sql: Connection, table: Table, user: int, ids: Iterable[int]) -> dict[int, AnyRow]:
    (key,), wanted = table.primary_key, sorted(ids)
    its = select(table).where(table.c.user_id == user)
    chunks = (wanted[start : start + 5000] for start in range(0, len(wanted), 5000))  # a statement's limit is 32,766
    return {row[0]: row for chunk in chunks for row in sql.execute(its.where(key.in_(chunk)))}
