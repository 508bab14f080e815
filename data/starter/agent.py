"""A small agent with a memory. Run it with:  python agent.py"""

import os
import re

from my_policy import my_policy

from memory import Store

BUDGET = 80  # tokens: small, so that you can watch it forget
RECALL = False  # True also brings back facts and old messages that bear on the question
HELP = "Tell me something, or ask for it back. /receipt shows my last prompt, and /quit leaves."
COMMON = {"a", "am", "are", "do", "i", "is", "me", "my", "the", "to", "what", "when", "where", "who", "you"}


def words(text):
    return set(re.findall(r"\w+", text.lower())) - COMMON


def is_question(text):
    return text.endswith("?") or text.lower().startswith(("what", "where", "who ", "which ", "how "))


def quote(prompt, message):
    """With no model: answer a question with the line of the prompt that shares the most words with it."""
    if not is_question(message):
        return "Noted."
    told = [line for part in prompt if part["role"] != "assistant" for line in part["content"].splitlines()]
    told = [line for line in reversed(told) if words(line) & words(message) and not is_question(line)]
    if not told:
        return "Nothing in my prompt answers that."
    return "My prompt says: " + max(told, key=lambda line: len(words(line) & words(message)))


def ask_model(prompt, message):
    from openai import OpenAI, OpenAIError

    messages = [*prompt, {"role": "user", "content": message}]
    try:
        answer = OpenAI().chat.completions.create(model=os.getenv("OPENAI_MODEL", "gpt-6-luna"), messages=messages)
        return answer.choices[0].message.content or ""
    except OpenAIError as error:
        print(f"(The model failed with {type(error).__name__}, so this answer is a quotation.)")
        return quote(prompt, message)


def main():
    answer = ask_model if os.getenv("OPENAI_API_KEY") else quote
    with Store("agent.db", embedder=None) as store:
        chat = store.user("me").conversation("agent")
        context = chat.context("", BUDGET, policy=my_policy, recall=RECALL)
        print(HELP)
        while (message := input("> ").strip()) != "/quit":
            if message == "/receipt":
                print(context.receipt)
            elif message.startswith("/"):
                print(HELP)
            elif message:
                context = chat.context(message, BUDGET, policy=my_policy, recall=RECALL)  # 1. what memory puts back
                reply = answer(context.messages, message)  # 2. the answer, from that alone
                chat.append(message, reply)  # 3. save the exchange
                print(reply)


if __name__ == "__main__":
    try:
        main()
    except (EOFError, KeyboardInterrupt):
        print()
