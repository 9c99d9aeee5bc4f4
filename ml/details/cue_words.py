"""English words that tell how a finding is meant.

The patterns are matched against a sentence's tokens, in lower case and joined by one blank. So
"didn't" is `didn ' t`, and "r/o" is `r / o`.
"""

import re
from typing import NamedTuple

_NOT = r"(?:not|never|\w+n ['’] t|cannot|(?:did|do|does|have|has|had|was|is)nt)"
_ADVERBS = r"(?:(?:\w+ly|yet|ever|even|been|also) )*"
_TO_FIND = (
    r"(?:reveal|show|demonstrat|detect|identif|find|found|exhibit|display|report|experienc|"
    r"complain|notic|observ|develop|suffer|present|indicat|suggest|disclos|support|appreciat|"
    r"describ|recall|caus|associated|accompan|diagnosed|requir|receiv|undergo|undergone|smok|"
    r"drink|consum)\w*|ha(?:ve|d|ving)|get|got|gotten|feel|felt|see|seen|note|take|taken|taking|use"
)
_FOUND = (
    r"(?:seen|found|noted|observed|detected|identified|present|evident|apparent|reported|palpable|"
    r"visible|visuali[sz]ed|elicited|appreciated|demonstrated|performed|done|given|required|heard)"
)
_IS = r"(?:is|are|was|were|been|be)"
_TREND = (
    r"(?:improve\w*|change\w*|relie\w+|increase|decrease|reduction|worsening|difference|effect|"
    r"response|resolution|let - up|help|better|worse|doubt|wonder|idea|matter|way|one|less|end)"
)
_KIN = (
    r"(?:(?:grand|step)?(?:mother|father|parent|son|daughter)s?|mom|mum|dad|(?:brother|sister|"
    r"sibling|aunt|uncle|cousin|niece|nephew|relative|friend)s?|wife|husband|spouse|grandma|grandpa)"
)


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{'|'.join(patterns)})(?!\S)")


class Cues(NamedTuple):
    before: re.Pattern[str]  # a finding
    after: re.Pattern[str]


# The strongest meaning first: "her mother had no rash" says nothing of the patient.
CUES = {
    "someone_elses": Cues(
        _any(
            r"(?:family|familial|maternal|paternal) (?:\w+ )?(?:history|hx)",
            r"fhx?",
            rf"{_KIN} (?:(?!and )\w+ )?(?:has|have|had|died|suffer\w*|develop\w*|got|with)",
            rf"{_KIN} (?:\w+ )?{_IS} diagnosed|^{_KIN} :",
        ),
        _any(rf"in (?:his|her|my|their|the|a|one|both) (?:\w+ )?(?:{_KIN}|family)"),
    ),
    "hypothetical": Cues(
        _any(
            r"if|unless|in case(?: of)?|in the event of",
            r"should (?:he|she|you|they|there|the patient)",
            r"(?:watch(?: out)?|monitor\w*|return|call|look out|as needed|prn) for",
            r"risks? (?:of|for)|to (?:prevent|avoid)|prophylaxis (?:of|for|against)",
            r"(?:may|might|can|could) (?:cause|lead to|result in|develop)",
            r"(?:afraid|scared|fear|warned|worried) (?:of|about)",
        ),
        _any(r"prophylaxis|precautions|(?:may|might|can|could) (?:occur|develop|follow)"),
    ),
    "negated": Cues(
        _any(
            r"no|without|with out|not any|w / o|neither|nor|none of|den(?:y|ies|ied|ying)",
            r"(?:absence|lack|free|devoid|clear|exclusion) of|free from",
            r"(?:negative|neg|unremarkable) for",
            rf"(?:{_NOT}|failed to|unable to) {_ADVERBS}(?:{_TO_FIND})",
            r"(?<!be )(?<!was )(?<!were )(?<!been )(?:ruled out|ruling out|excluded|excluding)",
            r"resolution of|disappearance of",
        ),
        _any(
            rf"(?:{_IS} |had |has |have )?{_ADVERBS}{_NOT} (?:be )?{_ADVERBS}{_FOUND}",
            rf"{_IS} {_ADVERBS}(?:all |both )?(?:absent|negative|denied|ruled out|excluded)",
            r": (?:no|none|denies|denied|negative|absent)(?= [.,;]|$)",
            r"(?:- )?free(?! (?:of|from)\b)(?= [.,;]| for| since| at|$)",
            rf"(?:{_IS} |had |has |have )?{_ADVERBS}(?:resolved|disappeared|subsided)",
        ),
    ),
    "uncertain": Cues(
        _any(
            r"possibl[ey]|probabl[ey]|likely|presumed|presumptive|presumably|questionable",
            r"suspected|suspect|suspicio(?:n|us) (?:of|for)|(?:concern|concerning|worrisome) for",
            r"suggest(?:s|ed|ing|ive of)|question of|maybe|perhaps|whether|^\?|vs|versus",
            rf"r / o|(?:to )?rule out|to exclude|{_NOT} (?:rule out|exclude)",
            r"(?:may|might|could) (?:be|have|represent|reflect|indicate)",
            r"differential(?: diagnos[ie]s)? (?:of|includ\w+)",
        ),
        _any(
            rf"{_IS} {_ADVERBS}(?:suspected|possible|probable|likely|unlikely|considered|unclear)",
            rf"(?:{_IS} |could |can )?{_NOT} (?:be |been )?{_ADVERBS}(?:ruled out|excluded)",
        ),
    ),
    "historical": Cues(
        _any(
            r"(?:history|hx) (?:of|(?:\w+ )?(?:significant|notable|remarkable) for|includ\w+)",
            r"h / o|pmhx?|past (?:medical |surgical )?history|status post|s / p",
            r"previous|prior(?! to)|former|remote|previously (?:had|diagnosed|treated)",
            r"used to (?:have|get|take)",
        ),
        _any(
            r"in the past(?! \S+ (?:days?|weeks?|months?|hours?))(?! (?:day|week|month))",
            r"\S+ years (?:ago|earlier|previously)|as a (?:child|teenager)|in childhood",
        ),
    ),
}

# These negate only a mention that follows at once: "not jaundiced".
SHORT_NEGATION = _any(_NOT, "non -")

# These hold a cue, and mean something else.
NO_CUE = _any(
    rf"(?:no|without|lack of|{_NOT} (?:{_TO_FIND})) (?:\w+ ){{0,2}}?{_TREND}",
    rf"{_NOT} (?:only|just|sure if|know if)|no (?:\. )?\d+|gram (?:- )?negative",
    rf"{_NOT} (?:get|got|gotten) rid|{_NOT} take (?:the|this|it)|even if|as if|with or without",
    r"(?:days?|weeks?|hours?|months?) (?:' )?history of|history of present(?:ing)? \w+",
    r"partial(?:ly)? resol\w+|as (?:soon|much|far) as possible",
    rf"{_NOT} {_ADVERBS}(?:resolved|disappeared|subsided)",
    r"(?:(?:can|could|couldn|would|wouldn) (?:not|['’] t)|cannot|unable to) (?:get|take|have|use)",
    rf"{_NOT} (?:\w+ ){{1,4}}without|never (?:\w+ ){{1,2}}(?:such|so|this)",
    r"(?:no|lack of) (?:energy|appetite|strength|stamina|sleep|motivation)",
    rf"(?:by|with) (?:his|her|their) {_KIN}",
    r"(?:started|began|since) (?:\w+ ){1,2}years (?:ago|earlier|previously)",
)

# A cue reaches no further than these.
SCOPE_END = _any(
    r"but|however|although|though|yet|except|apart from|aside from|other than|besides|whereas",
    r"which|who|because|until|so|then|therefore|just|only|still|now|instead|;",
    r"(?:and|,) (?:i|he|she|they|it|we|there|his|her|my|the patient)",
    r"(?:and|,) (?:\w+ly )?(?:has|had|have|is|was|were|reports?|reported|complain\w+|present\w+)",
    r"due to|c / o|(?:and|,) (?:positive|reactive|\+|takes|mild|moderate|severe|constant)",
    r"positive for|admits|endorses|presents? with|presented|presenting",
)

# After a finding, these begin a phrase that is about something else: "no pain | in the hip".
ASIDE = frozenset(
    {"after", "at", "before", "despite", "during", "from", "in", "on", "since", "when", "while"}
    | {"with"}
)
COORDINATORS = frozenset({",", "/", "and", "nor", "or"})
