"""Counting tokens with no vocabulary to download."""


def estimate_tokens(text: str) -> int:
    """About four bytes of UTF-8 a token: close for English, and it charges other scripts more, as models do."""
    return (len(text if text.isascii() else text.encode("utf-8", "replace")) + 3) // 4
