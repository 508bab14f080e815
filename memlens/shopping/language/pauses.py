"""Ways to say that one is stepping away. The time in them is no feature, and the errand no product."""

import re

from memory.language import NUMBERS

_COUNT = (
    rf"(?:an?|another|about|around|like|just|half|quarter|few|couple|of|or|to|little|{'|'.join(NUMBERS)}|\d+(?!\d))"
)
_BRIEF = r"(?:sec|second|min|minute|moment|mo|tick|jiffy|bit|while)s?"
_LONG = r"(?:h|hr|hour|day|week)s?"
_SPAN = rf"(?:{_COUNT}[ -]?){{1,6}}(?:{_BRIEF}|{_LONG})(?: and a half| or (?:so|two))?"
_LATER = rf"(?:(?:in|for|after) )?(?:{_SPAN}|(?:the )?(?:lunch|dinner|work|morning|evening|now))|in {_COUNT}"
_LATER += r"|later(?: on)?|soon|shortly|tomorrow|tonight"
_LEAD = r"""(?:(?:ok|okay|sorry|just|please|i|we|i?'?ll|i?'?m|am|are|will|should|be|have|need|got|going|to|gotta|gonna
    |must|let|me)\ ?){0,6}"""
_LEAVING = r"""(?:(?:right|come|coming|check)\ )?back|get\ back\ to\ (?:you|this)|brb|bbl|afk|away|out|off|gone
    |leave|leaving|(?:step|pop|nip|head)\w{0,4}\ (?:out|away|off)|(?:take|taking)\ a\ (?:\w+\ )?(?:break|call)
    |(?:grab|grabbing|get|getting|at)\ (?:some\ )?(?:lunch|dinner)|(?:off|out|going)\ to\ (?:lunch|dinner|a\ meeting)
    |hang\ on|hold\ on|wait|pause|see\ you|talk(?:\ to\ you)?"""
# Only a whole clause counts: "one that charges back in an hour" asks for something, and so may "give me 10 hours".
_PAUSE = re.compile(
    rf"""(?:^|(?<=[,.;!?\n])|(?<=\ and\ )|(?<=\ but\ ))\ ?{_LEAD}
    (?:(?:{_LEAVING})(?:\ (?-x:{_LATER})){{1,2}}|(?:gotta|must|have\ to|got\ to)\ (?:go|run|dash)|afk|bbl
    |(?:step|pop|nip)\w{{0,4}}\ (?:out|away)|(?:give\ me\ |gimme\ )
    (?:(?:{_COUNT}[\ -]?){{1,6}}{_BRIEF}|(?:half\ )?an\ hour))(?:\ please)?
    (?=\ ?(?:$|[,.;!?\n])|\ (?:and|but)\ )""",
    re.I | re.X,
)


def with_plain_pauses(message: str) -> str:
    return _PAUSE.sub(" be right back", message.replace("’", "'"))
