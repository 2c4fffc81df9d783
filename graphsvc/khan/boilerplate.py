"""What tells the outlet and not the article's stance: mastheads, bylines, sign-offs and outlets' names."""

import re

# The longest sentence that can be furniture; a longer one is prose that happens to hold such a phrase.
LONGEST = 260
_FURNITURE = re.compile(
    r"contributed (to|reporting)|\b(reporting|writing|editing) by\b|can be reached at|\S@\w+\.\w|^by \S+ \S+( \S+)?$"
    r"|\bis an? (\S+ ){0,4}(reporter|correspondent|writer|editor|columnist|contributor) (for|at|with)\b"
    r"|\bfollow \S+( \S+){0,3} (on|at) (twitter|facebook|@)|pic\.twitter\.com|click here|\bnewsletter\b"
    r"|\bsign(ing)? up\b.*\b(newsletter|e-?mail|here|free|inbox|our)\b|\bsubscri(be|ption)\b.*\b(our|now|today)\b"
    r"|\bour (journalism|readers|app|podcast)\b|all rights reserved|copyright|©|trust principles"
    r"|^(read|see|watch) (more|also)\b|^(related|more|watch|read|also|photo|video|image)s?:|^advertisement"
    r"|story highlights|story continues|just watched|must watch"
    r"|\b(enlarge|toggle|hide) (this )?(image|caption)|getty images|ap photo",
    re.IGNORECASE,
)
_OUTLETS = (
    r"CNN|Fox ?News(?:\.com)?|FOX(?: Business)?|MSNBC|(?:NBC|ABC|CBS|CBN)(?: News)?|NPR|BBC|PBS|AP|Associated Press|"
    "Reuters|REUTERS|Bloomberg|Politico|POLITICO|Breitbart(?: News)?|Newsmax|Townhall|TheBlaze|Vox|Salon|Slate|Axios|"
    "HuffPost|Huffington Post|Daily (?:Caller|Beast|Wire|Mail|Kos|Signal)|New York (?:Times|Post)|NYT|Newsweek|"
    "Washington (?:Post|Times|Examiner|Free Beacon)|Wall Street Journal|WSJ|USA (?:Today|TODAY)|The Hill|Guardian|"
    "National Review|Mother Jones|ThinkProgress|Christian Science Monitor|Los Angeles Times|Al Jazeera|BuzzFeed"
)
# A dateline such as "WASHINGTON (AP) —" goes whole. Any outlet's name goes wherever it stands.
_MARKS = re.compile(
    rf"^(?:[A-Z][\w.,]* ){{0,4}}\([\w .]{{2,25}}\) ?[-–—]*|^[A-Z][A-Z., ]{{3,30}}[-–—]+|\b(?:{_OUTLETS})\b"
)


def is_furniture(sentence: str) -> bool:
    return len(sentence) <= LONGEST and (sentence.isupper() or bool(_FURNITURE.search(sentence)))


def outlet_marks(sentence: str) -> list[tuple[int, int]]:
    return [match.span() for match in _MARKS.finditer(sentence)]
