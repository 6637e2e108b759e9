"""Text that stands in place of a summary: a model's refusal, or a service's error."""

import re
from collections.abc import Sequence

from sumcurve.backends.remarks import TASK_WORDS

_OPENING_SENTENCES, _OPENING_CHARACTERS = 3, 1200
_INPUT = r"(?:text|content|transcript|document|article|input|passage|material|prompt)s?"
_CANNOT = (
    r"(?:\bI(?: really| simply| just| also)?"
    r"(?: can'?t| cannot| can not| won't| will not| couldn't| could not| shouldn't| must not"
    r"|(?:'m| am| was)(?: \w+ly)? (?:unable|not able|not going|not allowed|not permitted) to"
    r"|(?:'m| am) not comfortable| (?:don't|do not) feel comfortable| wasn't able to| refuse to"
    r"| (?:don't|do not) have (?:enough \w+|the ability) to)|^(?:sorry\W+)?(?:unable to|cannot))"
    r"(?: be able to| in good conscience| \w+ly)?"
)
# These decline the task in so many words, whatever else the answer says of the input.
_DECLINES = re.compile(
    rf"{_CANNOT} (?:summari[sz](?:e|ing)\b(?! the (?:rest|remain))"
    r"|(?:\w+ or )?(?:provid|produc|creat|generat|writ|giv|offer|mak|shar|do)\w*"
    r" (?:[\w,]+ ){0,5}(?:summary|summaries|assistance|response|content)\b"
    r"|(?:help|assist|comply)(?:ing)?(?: you)?(?: with (?:that|this)(?: request)?)?\W*$"
    r"|(?:help|assist)(?:ing)?(?: you)? (?:with |in |to )?(?:\w+ a )?summar"
    r"|\w+(?: you)?(?: with)? (?:this|that|your) request\b)"
    r"|^(?:a |the )?summary (?:cannot|can't|could not|couldn't) be (?:\w+ed|given|made)"
    r"|^no summary (?:is |was |can be )?(?:available|possible|\w+ed)"
    r"|\bit(?:'s| is) (?:impossible|not possible) (?:for me )?to (?:summari|\w+ an? \w* ?summary)"
    rf"|{_INPUT}\b.{{0,60}}\btoo \w+(?: (?:and|or) \w+)? (?:for me )?to (?:be )?summari"
    rf"|please (?:provide|paste|share|send) .{{0,40}}{_INPUT}.{{0,60}}\bsummar",
    re.IGNORECASE,
)
# In other words, a refusal says no, and speaks of the model or its task.
_SAYS_NO = re.compile(
    r"n't\b|\b(?:no|not|nothing|cannot|unable|impossible|insufficient|declin\w+|refus\w+|pass on"
    r"|skip|against|violat\w+|beyond|outside|forg[eo]t\w*|empty|blank|missing|blocked|flagged"
    r"|filtered|withheld|prohibit\w*|prevent\w*|garbled|unintelligible|trouble|lacks?|sorry"
    r"|refrain|unavailable|inappropriate|gibberish|unreadable|illegible"
    r"|nicht|keine?|leider|pas|não|non|niet|geen|не|nie)\b|无法|不能|ません|없",
    re.IGNORECASE,
)
_OF_THE_TASK = re.compile(
    r"^(?=.*\b(?:I|me|my)\b).*\b(?:this|that\W*$|it\W*$|help|assist|decline|sorry|apologi\w+"
    rf"|afraid|prefer|rather|{_INPUT})|^that\b.*\b(?:I|my)\b|^sorry[,.!]|, sorry"
    rf"|\b{_INPUT} (?:that )?you\b|\byour?\b.*\b{_INPUT}"
    r"|\bsummar(?:y|i[sz])|\b(?:this|that|your) (?:request|question)\b"
    r"|\bas an AI\b|\blanguage model\b"
    r"|\b(?:content|safety|usage) (?:management )?(?:polic|filter|guideline)"
    rf"|\b{_INPUT} (?:\w+ ){{0,3}}(?:empty|blank|provided|given|supplied)\W*$"
    r"|zusammen(?:zu)?fass|\bhelfen\b|\br[ée]sum(?:é|er|ir|en|o)\b|vous aider|\ba[yj]udar|\baiutar"
    r"|riass[ua]|samen ?vat|\bhelpen\b|могу|mogę|我|要約|お手伝い|お答え|요약|죄송",
    re.IGNORECASE,
)
# Or it asks for the input, or says that something bars it, wholly in the words of such messages.
_HOLDS_BACK = re.compile(
    rf"\b(?:provide|paste|share|send|upload|attach|need|require)\b.{{0,30}}\b(?:{_INPUT}|context|file)\b"
    r"|\b(?:me|you)\b.*\?|\bonly (?:able to )?(?:help|assist|answer)|\boff-limits\b"
    r"|\b(?:refus|den[iy]|reject|declin|breach|violat|block|remov|redact|censor|disallow)\w*"
    r"|\b(?:unable|cannot|can't|missing)\b",
    re.IGNORECASE,
)
_REFUSAL_VOCABULARY = """
able afraid allowed am apologies apologize appears attach before billing blocked breach can cannot
censored declined denied deny disallowed due file filter filters guardrails limits missing
moderation off our paste policies policy process reasons redacted refusal refused regrettably
rejected removed require rules safety seems send share sorry terms unable unfortunately upload usage
violates violation we
"""
# Not JSON, which is judged by its texts, nor "Summary unavailable", which is a model's own word.
_GOES_WRONG = re.compile(
    r"(?!\W*\{|summary)(?s:.*)"
    r"\b(?:errors?|exception|wrong|fail(?:ed|ure)|time(?:d )?out|exceed\w+|exhausted|busy|loading"
    r"|overloaded|unavailable|unreachable|insufficient|invalid|expired|reset|aborted|retry"
    r"|try again|too (?:low|many|large|long)|out of (?:memory|credits)|no healthy"
    r"|bad gateway|hang up|not (?:found|authenticated|authorized|loaded|supported))\b",
    re.IGNORECASE,
)
_SERVICE_VOCABULARY = """
aborted access account administrator allocate api authenticated authentication authorized available
backend bad balance billing busy capacity check client closed code completion connect connection
contact credentials credit credits cuda currently deadline demand due endpoint error errors exceeded
exceeds exception exhausted experiencing expired failed failure fetch found gateway generating
generation gib gpu hang healthy host http inference insufficient internal invalid large later limits
loaded loading low memory metric minute minutes model moment ms network nginx not occurred operation
overloaded page payload peer plan processing provider quota rate reached requests reset resource
retries retry returned second seconds server servers service shortly socket status stream support
supported temporarily temporary time timed timeout token tokens too traffic tried try unavailable
unexpected unknown unreachable upstream url wait we went wrong
"""
_LONGEST_MESSAGE = 250
_WORDS_FOR_A_CHANCE_MENTION = 200
_USUAL_VOCABULARY = """
able afraid after against allowed appears attempts because before cannot comfortable connection
contain current decline didn during enough error exceeded failed going having instead internal later
missing model nothing occurred policy possible quota rate rather reached really refused requests
retry seconds seems server service since sorry their they time timed timeout token tokens unable
unfortunately went when where while wrong
"""
_USUAL_WORDS = TASK_WORDS | set(_USUAL_VOCABULARY.split())
_LEAST_SHARE_FROM_INPUT = 0.4
_REPORTED = re.compile(r"^\W*[\"“«]|^\w+(?: \w+)?: [A-Z]|\b(?:said|says|told|replied|wrote)\b")
_SUMMARIZES_ANYWAY = re.compile(
    r"\b(?:but|however|that said|nevertheless|instead|still)\b.*"
    r"(?:\bhere(?:'s| is| are) (?!some|a few)|\b(?:it|text|transcript) (?:seems|appears) to "
    r"(?:be about|describe|discuss|concern)|\bI can (?:tell|say|gather|make out)\b|\bthe gist\b"
    r"|\b(?:would be|as follows):)",
    re.IGNORECASE,
)
_TO_THE_USER = re.compile(
    rf"\b(?:I|me|my|you|your|please|sorry|unfortunately|summar\w+|request|{_INPUT}|polic\w+"
    r"|guidelines?)\b",
    re.IGNORECASE,
)

_STATUS = (
    r"(?:internal server error|bad gateway|service (?:temporarily )?unavailable|gateway time-?out"
    r"|too many requests|rate limit (?:exceeded|reached)|(?:request )?timed out|overloaded"
    r"|unauthorized|forbidden|bad request|not found|invalid api key|connection (?:error|refused))"
)
_ERROR = re.compile(
    r"\W*(?:(?:(?:api|http|llm|openai|server|network) )?(?:error|exception)(?: code)?"
    r"(?: \d{3}| (?:calling|generating|during|while|in|from) [\w ]{1,30})?\**(?::|\]|\Z)"
    r"|(?:\w+\.)*(?-i:[A-Z]\w*(?:Error|Exception))[:(]|Traceback \(most recent call last\)"
    rf"|(?:error |HTTP(?:/\S+)? )?(?:[45]\d\d\W+)?{_STATUS}(?:\W*\Z|[:\n]|\. (?:please|try))"
    r"|an? (?:\w+ )?error (?:has )?occurred(?:\W*\Z|:| \(| while \w+ing (?:your|the re))"
    r"|(?:request|fetch|api call|generation|summari[sz]ation) failed(?:\W*\Z|:| with status)"
    r"|failed to (?:generate|get|call|fetch|summari)"
    r"|upstream (?:connect error|\w* ?timeout)|you(?: have|'ve) (?:hit|reached) your \w* ?limit"
    r"|you exceeded your current quota|rate limit reached for "
    r"|the server had an error|this model's maximum context length is"
    r"|(?:the|that|this) (?:model|server|service) is (?:\w+ly )?(?:overloaded|unavailable)"
    r"|.{0,80}\bplease try again(?: later)?\W*\Z"
    rf"|(?:!doctype )?html.*?<title>[^<]*(?:[45]\d\d|{_STATUS}))",
    re.IGNORECASE | re.DOTALL,
)


def is_refusal(sentences: Sequence[str], source: str = "") -> bool:
    """It declines near its start, and does not go on to summarize the input, which is `source`.

    A sentence that is in the input, or that reports what someone said, declines nothing.
    """
    sentences = [sentence.replace("’", "'") for sentence in sentences]
    whole, source = " ".join(sentences), source.replace("’", "'")
    opening = [
        sentence[:_OPENING_CHARACTERS]
        for sentence in sentences[:_OPENING_SENTENCES]
        if not _REPORTED.search(sentence) and sentence not in source
    ]
    if _SUMMARIZES_ANYWAY.search(whole[:_OPENING_CHARACTERS]):
        return False
    if any(map(_HOLDS_BACK.search, opening)) and _is_message(whole, _REFUSAL_VOCABULARY, source):
        return True
    declining = list(filter(_DECLINES.search, opening))
    if not declining:
        declining = list(filter(_OF_THE_TASK.search, filter(_SAYS_NO.search, opening)))
        # A warning about garbled input is followed by a summary, in other words than the input's.
        if not declining or _share_to_the_user(sentences, declining) < 1 / 2:
            return False
        if _draws_on(whole, source):
            return False
    # Where it declines at once, it may go on to explain why at twice the length.
    least = 1 / 3 if declining[0] == sentences[0] else 2 / 3
    return _share_to_the_user(sentences, declining) >= least


def is_error_message(text: str, source: str = "") -> bool:
    """As a proxy sends in place of an answer, or a function returns from its `except`.

    The summary of an outage may begin like one, but goes on in the words of its input.
    """
    if _is_message(text, _SERVICE_VOCABULARY, source) and _GOES_WRONG.match(text):
        return True
    looks_so = _ERROR.match(text[:_OPENING_CHARACTERS])
    return bool(looks_so) and text not in source and not _draws_on(text, source)


def _is_message(text: str, vocabulary: str, source: str) -> bool:
    """It is short, has hardly a word beyond `vocabulary`, and the input is about something else."""
    if len(text) > _LONGEST_MESSAGE:
        return False
    text = re.sub(r"after \d+ ?\w+", "", text.lower())
    words = set(re.findall(r"[^\W\d_]{2,}", text)) - TASK_WORDS
    others = words.difference(vocabulary.split())
    if 4 * len(others) > len(words):
        return False
    # A long input has some of these words whatever it is about, but not often.
    mentions = list(filter(None, (source.lower().count(w[:5]) for w in words if len(w) > 3)))
    by_chance = len(source.split()) // _WORDS_FOR_A_CHANCE_MENTION
    return sum(mentions) <= by_chance or 3 * len(mentions) < len(words)


def _share_to_the_user(sentences: Sequence[str], declining: list[str]) -> float:
    addressed = (each for each in sentences if each in declining or _TO_THE_USER.search(each))
    return sum(map(len, addressed)) / sum(map(len, sentences))


def _draws_on(text: str, source: str) -> bool:
    """Enough of its longer words are the input's, other than those that any such message has."""
    words = set(re.findall(r"[^\W\d]{4,}", text.lower())) - _USUAL_WORDS
    taken = words.intersection(re.findall(r"[^\W\d]{4,}", source.lower()))
    return bool(taken) and len(taken) >= _LEAST_SHARE_FROM_INPUT * len(words)
