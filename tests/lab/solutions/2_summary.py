from memory import estimate_tokens


def my_policy(messages, tokens):
    if sum(estimate_tokens(message.text) for message in messages) <= tokens:
        return messages
    oldest, newest, room = list(messages), [], tokens
    while room - estimate_tokens(oldest[-1].text) >= tokens // 2:
        room -= estimate_tokens(oldest[-1].text)
        newest.insert(0, oldest.pop())
    note = "The user said: " + " ".join(message.text for message in oldest if message.role == "user")
    while estimate_tokens(note) > room:
        note = note.rpartition(" ")[0]
    return [note, *newest]
