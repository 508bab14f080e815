from memory import estimate_tokens


def my_policy(messages, tokens):
    rules = [m for m in messages if m.role == "user" and m.text.startswith(("Always", "Never"))]
    newest_first = [m for m in reversed(messages) if m not in rules]
    kept = []
    for message in rules + newest_first:
        cost = estimate_tokens(message.text)
        if cost > tokens:
            break
        kept.append(message)
        tokens -= cost
    return sorted(kept, key=lambda message: message.id)
