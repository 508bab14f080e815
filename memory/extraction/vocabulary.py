"""The small tables that extraction reads English with."""

from memory.language.words import stem


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def synonyms(text: str) -> dict[str, str]:
    """Comma-separated groups, as a map from each word to the first of its group."""
    return {word: group.split()[0] for group in text.split(",") for word in group.split()}


def either(text: str) -> str:
    """Comma-separated phrases, as a regular expression that tries the longest first."""
    phrases = sorted((" ".join(phrase.split()) for phrase in text.split(",")), key=len, reverse=True)
    return f"(?:{'|'.join(phrases)})"


PETS = synonyms("""
    dog puppy pup doggo labrador lab beagle poodle terrier spaniel retriever collie corgi pug husky dachshund greyhound
    bulldog, cat kitten kitty tabby, rabbit bunny, parrot, budgie, cockatiel, bird, hamster, gerbil, ferret, rat, pig,
    horse pony mare, tortoise, turtle, snake, lizard, gecko, iguana, goldfish, chinchilla, goat, hen, axolotl, pet
""")
# People of whom one has a single one at a time, so that a new name replaces the old.
ONE_OF = synonyms("""
    mother mum mom mam mummy mommy mama, father dad daddy papa, wife, husband hubby, partner spouse, girlfriend gf,
    boyfriend bf, fiance fiancé fiancee fiancée, boss manager supervisor, doctor gp, dentist, vet, therapist, landlord
    landlady, accountant, lawyer, mechanic, hairdresser barber, coach trainer, mentor, advisor adviser, nanny
    babysitter, stepmother stepmum stepmom, stepfather stepdad, mother-in-law, father-in-law, twin, ex, physio, plumber
""")
SEVERAL_OF = synonyms("""
    sister sis, brother bro, sibling, son boy, daughter girl, child kid children baby toddler, parent, grandparent,
    grandmother grandma granny gran nan nana, grandfather grandpa grandad granddad, grandson, granddaughter,
    grandchild grandkid grandchildren, aunt auntie, uncle, cousin, niece, nephew, friend mate buddy pal bestie,
    colleague coworker co-worker teammate, neighbour neighbor, roommate flatmate housemate, teacher tutor professor,
    sister-in-law, brother-in-law, stepson, stepdaughter, godson, goddaughter, classmate, client, family
""")
RELATIONS = PETS | ONE_OF | SEVERAL_OF
GROUPS = {
    "pet": frozenset(PETS.values()),
    "bird": words("parrot budgie cockatiel hen"),
    "child": words("son daughter twin stepson stepdaughter"),
    "sibling": words("sister brother twin"),
    "parent": words("mother father"),
    "grandparent": words("grandmother grandfather"),
    "grandchild": words("grandson granddaughter"),
    "partner": words("wife husband girlfriend boyfriend fiance"),
    "family": words("mother father sister brother son daughter child wife husband partner grandmother grandfather"),
}
WOMEN = words("mother wife girlfriend sister daughter grandmother granddaughter aunt niece stepmother mother-in-law")
MEN = words("father husband boyfriend brother son grandfather grandson uncle nephew stepfather father-in-law")
# Words that tell one sister, or friend, from another.
WHICH_ONE = synonyms("older elder oldest eldest big, younger youngest little, other second, best, ex former, middle")

# What "the ..." may name and still be the user's own affair.
EVENTS = words("""
    appointment meeting interview flight train exam test wedding party deadline trip holiday vacation concert dinner
    lunch class lesson presentation conference surgery operation checkup check-up reservation booking anniversary
    birthday graduation recital match race marathon shift call review demo launch visit session gig rent haircut
""")
DETAILS = words("name age address number password passcode code pin email job favourite allergy food bill office")

_VERBS = """
    live work move relocate settle like love enjoy adore prefer hate dislike detest loathe stand buy avoid own adopt
    get have go come grow study major teach drive ride speak play eat drink smoke run swim walk cycle use wear take
    turn become join start begin quit leave stop give sell lose cancel finish retire resign die pass break marry
    divorce graduate learn read write watch listen cook bake collect keep support follow volunteer commute wake sleep
    fly travel visit meet see plan train save build renovate switch change rename reschedule postpone push call
    need want hope arrive land expire end open close cost weigh make pay rent manage sing paint attend suffer prepare
    bark shop book schedule name promote fire lay decide choose agree pick put park find bring shift delay update do
    reside emigrate despise refuse rescue purchase compare increase rise
"""
VERBS = {stem(verb): verb for verb in _VERBS.split()}
AUXILIARIES = words("am is are was were be been have has had do does did will can must should")
SUBJECTS = words("i we he she they it")
ADVERBS = words("""
    really also just actually currently now still always usually often sometimes normally mostly absolutely totally
    recently finally already only definitely generally typically simply truly quite even both all mainly regularly
    kinda honestly seriously officially originally rarely then strongly much very so
""")
# Verbs of thinking, talking and asking for things: they tell of this chat, not of a life.
OF_THE_MOMENT = words("""
    think guess suppose wonder mean see know understand agree disagree feel wish want need hope say tell ask forget
    remember try look search believe doubt reckon bet appreciate thank apologise apologize care mind require expect
    hear seem sound check assume imagine dream notice realise realize type claim joke kid lie suggest recommend afford
    thought felt said told saw knew meant heard forgot swear promise insist admit wait browse better spend
    should shall bump chat spill laugh cry yawn sneeze oversleep overslept rush wander chill relax pop
""")
# Verbs for which "I am ...ing" lasts beyond today.
UNDERTAKINGS = words("""
    live work learn study teach train save build renovate write read plan move relocate expect take prepare date
    recover raise start run rent organise organize apply major volunteer develop knit restore avoid retire marry
""")
# Verbs for which "I ...ed" is a turn in a life, even if it was only today.
MILESTONES = words("""
    move relocate adopt buy get become join start graduate marry turn switch break book decide park put retire
    change rename reschedule finish pass win
""")
EVERYDAY = words("have eat drink sleep wake watch cook make go do walk take find read miss like love enjoy hate come")
GOALS = words("learn become visit move run lose quit study travel retire start write climb adopt save open improve")

SMALL_TALK = words("""
    hi hello hey thanks thank thx ty cheers bye goodbye ok okay yes yeah yep no nope sure cool nice great good fine lol
    wow brb help nothing none never nevermind whatever why test skip pass stop awesome perfect morning night later
    dear mate friend buddy pal again anyway
""")
MOODS = words("""
    tired sleepy hungry thirsty bored sad happy angry glad sorry fine good great ok okay well alright busy sick ill
    cold hot warm late early ready done back here there home sure unsure curious lost new free upset mad nervous
    anxious stuck awake drunk full right wrong serious afraid scared excited stressed exhausted confused worried
    grumpy cranky lonely lazy dizzy hangry hungover unwell sore broke down up off out in away online alone cool calm
    set keen aware able open flexible easy bad better worse blue low miserable proud grateful thankful interested
    meh dead beat super terrible awesome crazy silly stupid dumb funny weird nice kind mean loud quiet slow asleep
    peckish chilly sweaty moody furious unhappy tipsy groggy drowsy close outside inside human real all positive
    certain annoying boring amazing awful tight limited broken killing driving acting being mess idiot wreck
""")
PASSING_THINGS = words("""
    question questions idea problem issue headache cold hangover feeling doubt minute moment second time request query
    thought look point clue budget fun mind day nap break preference choice bad guess goodness god apologies
    pleasure mistake fault head brain message answer limit range option options task favour favor desire
    interest plenty enough chat corrected concern priority maximum minimum ceiling requirement pick
""")
DRUG = r"[a-z]{4,}(?:ine|in|ol|ole|pam|pril|ide|one)\b"  # how the names of most medicines end
DIETS = words("vegetarian vegan pescatarian pescetarian veggie flexitarian omnivore keto paleo carnivore plant-based")
FIELDS = words("""
    nursing law medicine engineering maths physics chemistry biology history economics psychology philosophy
    architecture accounting dentistry pharmacy midwifery sociology politics geography business computing linguistics
""")
STATUSES = words("married single divorced engaged widowed separated")
TRAITS = words("""
    left-handed right-handed ambidextrous colourblind colorblind colour-blind color-blind blind deaf diabetic asthmatic
    coeliac celiac dyslexic autistic epileptic anaemic anemic pregnant tall short bald gay lesbian bisexual trans
    non-binary nonbinary male female muslim christian jewish hindu buddhist sikh catholic atheist agnostic teetotal
    sober introverted extroverted shy bilingual gluten-free dairy-free halal kosher disabled adopted claustrophobic
    short-sighted nearsighted long-sighted farsighted
""")
OUT_OF_WORK = words("retired unemployed self-employed freelance")
JOBS = words("""
    nurse chef cook pilot architect judge vet gp midwife medic paramedic mechanic coach guide clerk nanny surgeon dev
    analyst model athlete detective secretary executive ceo cto cfo intern lead head nun priest barista postman
    fireman policeman salesman physio postdoc apprentice trainee freelancer attorney associate rep undergrad
    tech hand guard maid cabbie smith sergeant captain magistrate principal dean rabbi imam au-pair boss
    teacher doctor engineer student developer lawyer designer plumber electrician accountant paralegal aide aid cop
    coder pro temp marine cadet pastor bishop monk chaplain poet comic critic dj vicar valet concierge chauffeur
    sommelier masseuse actress waitress hostess seamstress mason steward referee umpire scout diplomat envoy notary
    deputy chief colonel sheriff courier caddy academic fellow doula locum sparky jockey lifeguard bodyguard
    baker butcher farmer driver waiter cleaner builder painter cashier manager programmer gardener writer singer
    dentist pharmacist artist journalist scientist receptionist musician librarian hairdresser
""")
JOB_ENDINGS = ("er", "or", "ist", "ian", "ant", "ent", "eur", "smith", "wright", "sman", "swoman")
NOT_JOBS = words("""
    runner beginner smoker non-smoker gamer lover owner swimmer reader sleeper eater drinker learner member hiker
    cyclist climber supporter speaker riser user customer optimist pessimist perfectionist resident traveller traveler
    walker skier surfer collector survivor volunteer shopper senior junior teenager believer
""")
# Two words with "and" between them that name one thing.
PAIRS = words("fish+chips rock+roll salt+vinegar mac+cheese drum+bass gin+tonic black+white dungeons+dragons")

_LANGUAGES = """
    english french spanish german italian portuguese dutch swedish norwegian danish finnish polish czech russian
    ukrainian greek turkish arabic hebrew persian farsi hindi urdu bengali tamil telugu marathi punjabi gujarati
    mandarin cantonese chinese japanese korean vietnamese thai swahili yoruba irish welsh hungarian romanian
"""
NATIONALITIES = words(_LANGUAGES) | words("""
    british scottish american canadian mexican brazilian australian indian pakistani nigerian kenyan ghanaian egyptian
    swiss belgian austrian filipino indonesian iranian israeli colombian argentinian chilean peruvian moroccan
""")

# Everyday kinds and some of their members. They choose between facts; a word that is not here is still kept.
_KINDS = {
    "colour": "red orange yellow green blue purple pink brown black white grey gray teal silver gold turquoise navy",
    "language": _LANGUAGES + " python rust java javascript typescript",
    "instrument": """piano guitar violin viola cello bass drums flute clarinet saxophone sax trumpet harp ukulele oboe
        banjo organ trombone tuba fiddle accordion harmonica mandolin bassoon bagpipes sitar""",
    "network": "vodafone ee o2 giffgaff verizon t-mobile sprint jio airtel telstra optus bt comcast talktalk",
    "bank": "barclays hsbc lloyds natwest santander monzo revolut starling nationwide citibank hdfc",
    "sport": """football soccer tennis golf rugby cricket hockey basketball baseball volleyball badminton squash padel
        swimming running cycling climbing skiing surfing rowing boxing judo karate yoga netball hiking gym""",
    "film": "films movies cinema documentaries",
    "book": "books novels poetry fiction",
    "game": "chess poker bridge scrabble minecraft",
    "music": "jazz rock pop blues classical opera metal punk folk techno rap reggae hip-hop soul indie",
    "food": """pizza pasta sushi curry ramen tacos burgers chocolate cheese meat beef pork chicken fish seafood
        shellfish prawns shrimp nuts peanuts eggs dairy gluten wheat soy sesame mushrooms olives onions garlic tomatoes
        broccoli coriander cilantro strawberries mango apples bananas fruit vegetables cake rice bread spicy lasagne
        dumplings noodles soup salad steak sausages bacon lamb salmon tuna oysters tofu beans lentils potatoes chips
        fries spinach carrots peppers avocado pineapple oranges peaches grapes cherries berries melon lemons biscuits
        cookies pancakes pie cream yoghurt honey risotto paella biryani falafel hummus pho kimchi sandwiches
        burritos""",
    "drink": "coffee tea espresso latte cappuccino juice water beer wine whisky gin alcohol milk cola matcha",
    "car": "toyota honda ford tesla volvo bmw audi mazda subaru nissan kia hyundai skoda fiat vw volkswagen prius",
    "phone": "iphone pixel android galaxy",
    "computer": "macbook mac thinkpad chromebook laptop dell lenovo asus acer hp linux windows macos ubuntu",
    "medication": "penicillin aspirin ibuprofen insulin metformin statins antibiotics inhaler pills tablets mg",
    "health": "asthma diabetes diabetic asthmatic epilepsy arthritis migraines adhd eczema coeliac celiac allergic"
    " hypertension pressure cholesterol anxiety depression insomnia dyslexia hayfever cancer gout epileptic anaemic",
    "religion": "muslim christian catholic jewish hindu buddhist sikh atheist agnostic church mosque temple synagogue",
    "exercise": "running jogging swimming cycling yoga pilates gym weights climbing hiking crossfit marathon",
    "nationality": " ".join(NATIONALITIES),
}
KINDS = {kind: words(members) for kind, members in _KINDS.items()}

# Words that a question may use for one another.
SAME_MEANING = synonyms("""
    job work occupation profession career employer employed, live reside, like love enjoy adore fond fan,
    dislike hate detest loathe, allergy allergic intolerant intolerance, age old aged, name called named call,
    birthday bday birthdate dob, car vehicle, phone mobile cell cellphone smartphone, film movie, flat apartment,
    trip travel holiday vacation, flight fly plane, bike bicycle, university uni college, exam test, tall height,
    medication medicine meds drug, weigh weight, wifi wi-fi, email e-mail, football soccer, marry wedding,
    fear afraid scared terrified phobia frightened, start begin, buy purchase, code passcode, postcode zip,
    food dish meal cuisine, drink beverage, team club, computer laptop pc, book novel, salary earn, expire expiry,
    choose pick decide decision, health condition illness medical disease, exercise workout fitness, religion faith,
    author writer novelist, band group, show series programme, shop store, song tune
""")
