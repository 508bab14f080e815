"""Agent memory that you can see. `docs/library.md` is the manual; names outside `__all__` are internal."""

from memory.conversation import Glance
from memory.errors import InputError, MemLensError, StorageError
from memory.extraction import claims_in, extract_facts, filed_under, statements
from memory.growth import tokens_by_turn
from memory.language.embedder import Embedder, MiniLM
from memory.prompt import Context, Part, PartKind, as_messages
from memory.recall import Ranking
from memory.receipt import Line, Reason, Receipt
from memory.records import (
    FORGOTTEN,
    Background,
    Checkpoint,
    Claim,
    ConversationInfo,
    Difference,
    Extractor,
    Fact,
    Forgetting,
    Hit,
    Imported,
    ImportProgress,
    Loss,
    Message,
    Options,
    Pin,
    Policy,
    Progress,
    Role,
    Saved,
    Summarizer,
    Summary,
    TokenCounter,
)
from memory.store import LOCAL, Store, Workspace
from memory.summarizing import summarize, users_words
from memory.tokens import estimate_tokens
from memory.user import Conversation, User
from memory.window import exchanges_of

__all__ = [
    "FORGOTTEN",
    "LOCAL",
    "Background",
    "Checkpoint",
    "Claim",
    "Context",
    "Conversation",
    "ConversationInfo",
    "Difference",
    "Embedder",
    "Extractor",
    "Fact",
    "Forgetting",
    "Glance",
    "Hit",
    "ImportProgress",
    "Imported",
    "InputError",
    "Line",
    "Loss",
    "MemLensError",
    "Message",
    "MiniLM",
    "Options",
    "Part",
    "PartKind",
    "Pin",
    "Policy",
    "Progress",
    "Ranking",
    "Reason",
    "Receipt",
    "Role",
    "Saved",
    "StorageError",
    "Store",
    "Summarizer",
    "Summary",
    "TokenCounter",
    "User",
    "Workspace",
    "as_messages",
    "claims_in",
    "estimate_tokens",
    "exchanges_of",
    "extract_facts",
    "filed_under",
    "statements",
    "summarize",
    "tokens_by_turn",
    "users_words",
]
