"""The few things that recall knows about words, beyond their stems."""

from collections.abc import Set

from memory.language.english import HELLOS, THANKS
from memory.language.words import terms

# Said for manners' sake. A message made of nothing else asks for nothing.
COURTESY = frozenset(
    terms(f"""
    {" ".join(HELLOS + THANKS)} bye goodbye goodnight ok okay k alright sure yes yeah yep nope sorry cool great nice
    awesome perfect wow oh ah hmm lol haha welcome appreciate
    """)
)

# The pronouns, articles and question words of some other languages, a line each.
FOREIGN = frozenset(
    terms("""
    el la los las un una de del que y en es mi mis por yo se donde cual cuando como quien cuanto
    le les une des du et est je mon ma mes quel quelle ou quand qui combien appelle
    der das ein eine und ist ich mein meine meinen meiner wie wo wann wer welche heisst
    il di che io mio mia dove quale quando chi chiama
    eu meu minha onde qual quem uma um em chama
    ik mijn het een waar wat hoe wanneer
    moj moja moje mojej jest sie gdzie kiedy jak kto czy
    benim nerede nedir ne hangi
    saya aku apa mana kapan siapa yang
    tôi của là ở đâu gì nào
    я ты и в на о не что как у мой моя моё мои моей моего моём меня мне где когда кто какой какая зовут знаешь
    ο η το μου είναι πού τι πότε ποιος
    أنا في من ما ماذا أين متى هل هو هي
    אני שלי של את מה איפה מתי מי
    है हैं का की के को में मैं मुझे मेरा मेरी मेरे क्या कहाँ कब कौन
    """)
)

# Too common to tell what a question is about. One user's few facts cannot teach that, as a large corpus would.
COMMON = FOREIGN.union(
    terms("""
    name call like love prefer favourite enjoy want need know think remember remind recall tell say mention talk
    discuss conversation ask give get make take go come use find help show suggest recommend explain try look see keep
    put let mean good best better well bad new old first last next big many lot little bit long one two way thing stuff
    kind type number time day today tonight week year people always never usually often still currently earlier later
    back right
    """)
)

# People ask by topic ("my pet") and tell by example ("my dog"). A text that has a word on the right
# also answers to the words on the left.
_TOPICS = {
    "pet animal": "dog puppy cat kitten rabbit hamster parrot turtle tortoise goldfish horse",
    "family relative": "mother mum mom father dad parent sister brother son daughter child wife husband grandma "
    "grandmother grandpa grandfather aunt uncle cousin niece nephew",
    "sibling": "sister brother",
    "child": "son daughter baby",
    "parent mother mum mom": "mother mum mom",
    "parent father dad": "father dad",
    "partner spouse married": "wife husband spouse partner married",
    "food eat diet dietary cook meal dinner lunch breakfast snack recipe restaurant": "allergic allergy intolerant "
    "vegetarian vegan pescatarian coeliac celiac gluten lactose halal kosher diabetic eat food",
    "avoid allergy allergic": "allergic allergy intolerant",
    "health medical": "allergic allergy asthma diabetes diabetic medication doctor dentist",
    "job work career profession occupation company employer": "job work occupation employer teach",
    "home hometown live based city town": "home live address",
    "hometown country nationality": "origin",
    "study university degree": "study student",
    "age old": "age born",
    "birthday born": "birthday born",
    "car vehicle": "car drive",
    "hobby": "play enjoy hobby",
    "instrument music": "piano guitar violin cello drums flute saxophone trumpet",
    "music": "jazz song band",
    "sport exercise": "football soccer tennis cricket basketball rugby swim hike cycling yoga gym marathon",
    "name called": "name called",
    "film movie": "film movie",
    "afraid scared fear phobia": "afraid scared fear phobia terrified",
    "drink": "tea coffee wine beer juice",
    "language": "speak fluent",
    "trip travel holiday vacation": "trip travel holiday vacation flight fly",
    "plan schedule": "plan appointment meeting",
}


_RELATED = [(frozenset(terms(examples)), terms(topic)) for topic, examples in _TOPICS.items()]


def topics_of(said: Set[str]) -> set[str]:
    """The further terms that a text with these terms answers to."""
    return {term for examples, topic in _RELATED if not examples.isdisjoint(said) for term in topic}


def examples_of(term: str) -> set[str]:
    """The terms that answer to this one."""
    return {example for examples, topic in _RELATED if term in topic for example in examples}
