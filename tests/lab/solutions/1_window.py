from memory import estimate_tokens, exchanges_of


def my_policy(messages, tokens):
    kept = []
    for exchange in reversed(exchanges_of(messages)):
        tokens -= sum(estimate_tokens(message.text) for message in exchange)
        if tokens < 0:
            break
        kept = exchange + kept
    return kept
