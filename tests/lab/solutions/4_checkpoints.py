from memory import Store


def branch(chat, name, messages):
    chat.checkpoint(name)
    branches = []
    for message in messages:
        fork = chat.user.resume(name)
        fork.append(message, "Let me think.")
        branches.append(fork)
    return branches


def prompt_at(file, user_id, name, question):
    with Store(file, embedder=None) as store:
        return store.user(user_id).resume(name).context(question).messages
