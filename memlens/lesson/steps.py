"""The lesson's words. Nothing here says how a run came out: that is in the result of each experiment."""

from dataclasses import dataclass

from memlens.lesson import experiments as run
from memlens.lesson.experiments import Experiment


@dataclass(frozen=True)
class Guess:
    text: str
    feedback: str
    right: bool = False


@dataclass(frozen=True)
class LessonStep:
    title: str
    idea: str
    plan: tuple[str, ...]  # what the button will do, to predict the outcome from
    experiment: Experiment
    question: str
    choices: tuple[Guess, ...]


STEPS = (
    LessonStep(
        "An assistant with no memory forgets your name",
        "A language model keeps nothing between two calls. All that it knows of you is the prompt in front of it.",
        (
            "Save every message, but put nothing back into the prompt.",
            "Say “My name is Sam”.",
            "Ask “What is my name?”",
        ),
        run.NO_MEMORY,
        "The first message was saved in the database. Why does that not help?",
        (
            Guess("It was saved too late", "It was saved before the question was asked. Look at the prompt instead."),
            Guess("Nothing put it into the prompt", "The engine reads the prompt, never the database.", right=True),
            Guess("The engine is too small", "The largest model would do no better with a prompt that lacks the name."),
        ),
    ),
    LessonStep(
        "Memory is what goes back into the prompt",
        "The simplest memory is a window: the latest messages, sent again word for word with each new one.",
        ("Put the latest messages back into the prompt.", "Say “My name is Sam”.", "Ask “What is my name?”"),
        run.WINDOW,
        "What changed between step 1 and step 2?",
        (
            Guess("The engine learned the name", "The engine is the same, and talking to it does not train it."),
            Guess("More rows were saved", "Both steps save the same rows. They differ in what is read back."),
            Guess("The prompt got longer", "The old messages are sent again, and paid for, every turn.", right=True),
        ),
    ),
    LessonStep(
        "A budget drops the oldest turns",
        "A prompt has limited room, and each token costs time and money. When the budget is full, something must go.",
        (
            "Give memory 80 tokens, and drop what does not fit.",
            "Say “My dog's name is Biscuit”, then chat for 5 more turns.",
            "Ask “What is my dog's name?”",
        ),
        run.BUDGET,
        "You raise the budget and ask again. Can the dog's name come back?",
        (
            Guess("Yes, at once", "Dropping leaves a message out of one prompt. Its row stays saved.", right=True),
            Guess("Only if I say it again", "There is no need: each prompt is packed afresh from the saved rows."),
            Guess("No, it was deleted", "It was left out of the prompt, but it is still in the database."),
        ),
    ),
    LessonStep(
        "A summary keeps their gist for a fraction of the tokens",
        "Instead of dropping the oldest turns, fold them into a short note, and send the note in their place.",
        (
            "Give memory the same 80 tokens, but summarize what does not fit.",
            "Have the same conversation as in step 3.",
            "Ask “What is my dog's name?”",
        ),
        run.SUMMARY,
        "What does a summary cost you?",
        (
            Guess("Nothing", "It takes part of the budget from the window, and cannot hold all that was said."),
            Guess("Detail", "It is written before the next question is known, so it can lose the answer.", right=True),
            Guess("The saved messages", "They stay in the database. The summary stands in for them in the prompt."),
        ),
    ),
    LessonStep(
        "Facts outlive the conversation",
        "Facts belong to the user, not to one conversation. A search by shared words misses what one by meaning finds.",
        (
            "Say “My name is Sam”, “I love hiking” and “I play the cello”.",
            "Start a new conversation, and say “Hello”.",
            "Search memory for “Suggest a mountain trail”, by words and then by meaning too.",
        ),
        run.FACTS,
        "Why search the facts, when we could send them all?",
        (
            Guess("They would outgrow the budget", "Facts pile up for years, and few bear on one message.", right=True),
            Guess("A search never misses", "It can miss, by words or by meaning. That is the price of a short prompt."),
            Guess("Old facts expire", "A fact stays until it is replaced or forgotten, so they keep piling up."),
        ),
    ),
    LessonStep(
        "A checkpoint resumes in a new process",
        "The state lives in the database, not in the running program. Any process can go on from a named moment.",
        (
            "Say “I live in Leeds”, and save a checkpoint.",
            "Ask “Where do I live?”, then say “I moved to Porto” and close the database.",
            "Start a new Python process, which resumes the checkpoint and asks the same question.",
        ),
        run.CHECKPOINT,
        "“I moved to Porto” was said after the checkpoint. What does resuming do to it?",
        (
            Guess("Deletes it", "Nothing is deleted. The original conversation stays whole."),
            Guess("Puts it in the prompt", "Then the prompts would differ. A checkpoint is the state as it stood."),
            Guess("Leaves it on another branch", "Resuming forks, and the fork cannot see what followed.", right=True),
        ),
    ),
    LessonStep(
        "A follow-up needs its rewrite, and two shoppers never mix",
        "A search cannot use a fragment. Memory turns it into a standalone request, from this user's messages only.",
        (
            "jim001 says “looking for a tablet”.",
            "bond007 says “I want a laptop”.",
            "Both then say “at least 128GB storage”, and so does a stranger with no history.",
        ),
        run.SHOPPERS,
        "What keeps one shopper's words out of the other's prompt?",
        (
            Guess("The instructions", "An instruction can be ignored. A row that is never loaded cannot leak."),
            Guess("The user id on each row", "Memory loads this user's rows and no others.", right=True),
            Guess("Their different products", "They would be kept apart just as well if both wanted a tablet."),
        ),
    ),
    LessonStep(
        "Tool results stay out of memory, and that has a cost",
        "What a tool returns is long and goes stale. It serves one turn: only the message and the reply are saved.",
        (
            "Ask the research agent “How tall is Mount Everest?” It searches the sample documents.",
            "Save the message and the reply, and throw away what the search returned.",
            "Ask “Who first climbed it?”",
        ),
        run.TOOLS,
        "What would happen if every tool result were saved in the window?",
        (
            Guess("Fewer searches, longer prompts", "And the results would crowd out your own words.", right=True),
            Guess("Fewer searches, for free", "All that is in the window is sent again with each later message."),
            Guess("Fresher answers", "Staler ones: a saved weather reading is still this morning's tonight."),
        ),
    ),
    LessonStep(
        "A message is read before anything is kept",
        "Small classifiers, fitted to example lines, say what each clause is, whom it is about, and its topic.",
        (
            "Say “I live in Leeds” and “My sister lives in Porto”.",
            "Ask “Is Oslo a good place to live?”, then say “Now I live in York”.",
            "Show how each was read, and which facts hold in the end.",
        ),
        run.READING,
        "A new fact may replace an old one, but the reading is unsure. What is safest?",
        (
            Guess("Replace it", "One wrong guess would then hide something true, and nobody would be told."),
            Guess("Keep both", "Nothing is lost, and the newer one answers first.", right=True),
            Guess("Keep neither", "That loses two things that the user said, to avoid one mistake."),
        ),
    ),
)

# (kind of memory, what the lesson showed, how it is done at scale)
BEYOND = (
    (
        "window",
        "Window and budget",
        "LangChain's trim_messages cuts a history to a token limit. Providers cache a prompt's unchanged start, "
        "which makes sending it again cheaper.",
    ),
    (
        "summary",
        "Summary",
        "A model writes it. Letta summarizes the oldest messages when the prompt fills, and keeps them searchable.",
    ),
    (
        "recalled",
        "Reading, and facts",
        "mem0 has a model read each message for facts. Zep keeps them in a graph, with the time for which each held.",
    ),
    (
        "recalled",
        "Vector stores",
        "MemLens compares a question with each of a user's vectors. For millions, pgvector, Qdrant and FAISS build "
        "an index such as HNSW, which is far faster but can miss a match.",
    ),
    (
        "instructions",
        "Checkpoints and users",
        "LangGraph saves a checkpoint after each step, under a thread id, in a database such as PostgreSQL. "
        "Any server can then go on with any conversation.",
    ),
    (
        "data",
        "Tool results",
        "Long-running agents clear old results from the prompt, or write them to a file and keep only its name.",
    ),
)
