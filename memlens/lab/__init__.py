"""The lab: a memory is run over long conversations, and scored on what it still has in the prompt."""
