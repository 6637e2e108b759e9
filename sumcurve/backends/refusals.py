"""Text that stands in place of a summary: a model's refusal, or a service's error.

Either is known by two things together: it speaks of the task or the service, and hardly any of its
words come from the input. The first is checked first, so an ordinary answer costs little.
"""

import re
from collections.abc import Sequence
from functools import cache

from sumcurve.backends.remarks import TASK_WORDS
from summarizers.text.language import get_language

_OPENING_SENTENCES, _OPENING_CHARACTERS = 3, 1200
_INPUT = (
    r"(?:text|content|transcript(?:ion)?|document|article|input|passage|material|prompt|source"
    r"|attachment|(?<=the )recording)s?"
)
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
# In other words, a refusal shows two of these signs.
_SIGNS = {
    name: re.compile(pattern, re.IGNORECASE)
    for name, pattern in {
        "speaker": r"\b(?:(?-i:I)|me|my|ich|je|posso|puedo|ik|я)\b|我",
        "listener": r"\b(?:your?|please|kindly|let's|vous)\b|\?|^(?:try|send|paste|share)\b",
        "regret": r"\b(?:sorry|apolog\w+|unfortunately|regrettably|sadly|afraid|oops|leider"
        r"|désolé|siento|desculpe|dispiace|извините)\b|抱歉|申し訳|죄송",
        "input": rf"\b{_INPUT}\b|\b(?:this|that|your) (?:message|question|topic)\b",
        "task": r"\b(?:summar\w+|condens\w+|overview|requests?|assist(?:ance|ing)?|comply"
        r"|guidelines?|helping|help(?= you| with)|(?<=to )help|pass on this"
        r"|(?:\w+ly|I must|have to) decline"
        r"|(?:as|I'm|I am) (?:just )?an? (?:[\w-]+ )?(?:AI|assistant|language model)"
        r"|(?:content|safety|usage) (?:management )?(?:polic|filter|system)\w*"
        r"|zusammen(?:zu)?fass\w+|helfen|r[ée]sum(?:é|er|ir|en|o)|aider|a[yj]udar\w*|aiutar\w+"
        r"|riass[ua]\w+|samen ?vat\w+|helpen|могу|mogę)\b|要約|お手伝い|お答え|요약",
        "denial": r"n't\b|\b(?:no|(?:can)?not|nothing|nicht|keine?|pas|não|non|niet|geen|не|nie)\b",
        "obstacle": r"\b(?:unable|impossible|insufficient|not enough|lacks?|declin\w+|refus\w+"
        r"|refrain|denied|skip|against|violat\w+|breach\w*|beyond|outside|prevent\w*|prohibit\w*"
        r"|block\w*|flagged|filtered|withheld|redacted|censored|inappropriate|forg[eo]t\w*|empty"
        r"|blank|missing|garbled|gibberish|corrupt\w*|incoherent|illegible|un\w+[ai]ble|trouble"
        r"|too \w+|no \w+ (?:\w+ )?(?:provided|given|supplied))\b|无法|不能|ません|없",
    }.items()
}
# A summary may say that "the transcript contains no decisions".
_NO_REFUSAL = ({"input", "denial"}, {"input", "task"})
_SIGNS_OF_ANY_BAD_NEWS = {"regret", "denial", "obstacle"}
_ONLY_A_VERDICT = re.compile(r"\W*(?:refus(?:ed|al)|blocked|filtered|redacted)\W*", re.IGNORECASE)
# With either, it may be a summary that invents, which must be scored. German nouns are no names.
_NAME_OR_NUMBER = re.compile(
    r"(?<=[a-z,] )(?!AI\b|Text|Zusammen)[A-Z]\w|\d(?!\d*(?:[ -]word|[.)] ))"
)
_REPORTED = re.compile(
    r"^\W*[\"“«]|^\w+(?: \w+)?: [A-Z]|^(?i:they|he|she)\b"
    r"|(?<!\bI )(?<!\byou )\b(?:said|says|told|replied|wrote)\b"
)
_SUMMARIZES_ANYWAY = re.compile(
    r"\b(?:but|however|that said|nevertheless|instead|still)\b.*"
    r"(?:\bhere(?:'s| is| are) (?!some|a few)|\b(?:it|text|transcript) (?:seems|appears) to "
    r"(?:be about|describe|discuss|concern)|\bI can (?:tell|say|gather|make out)\b|\bthe gist\b"
    r"|\b(?:would be|as follows):)",
    re.IGNORECASE,
)

_GOES_WRONG = re.compile(
    r"\b(?:errors?|exception|wrong|problem|fail\w*|time(?:d )?out|exceed\w+|exhausted|busy|loading"
    r"|overloaded|un(?:\w+able|expected|auth\w+|supported|known)|insufficient|invalid|expired"
    r"|reset|aborted|cancell?ed|crashed|terminated|disconnect\w*|refused|denied|down|retry"
    r"|try again|limit|maximum|too \w+|out of|no|not|bad gateway|hang up)\b",
    re.IGNORECASE,
)
# A word that only a service uses so, or one that is spelled as only programs do.
_TECHNICAL = re.compile(
    r"\b(?i:api|backend|cuda|endpoint|error|exception|gpu|https?|inference|json|nginx|payload|proxy"
    r"|quota|retry|server|socket|token|upstream|url)s?\b"
    r"|\b(?:[A-Za-z]+_\w+|[A-Z]{2,}[a-z]{2,}\w*|(?:[A-Z][a-z]+){3,}|E[A-Z]{7,})\b|\w=\S"
)
_OF_A_SERVICE = re.compile(
    r"\b(?i:account|balance|billing|capacity|connection|context|credential|credit|deadline"
    r"|deployment|engine|gateway|generation|host|instance|memory|model|network|operation|process"
    r"|provider|request|resource|service|status|stream|subscription|usage|worker)s?\b"
    rf"|{_TECHNICAL.pattern}"
)
# JSON is judged by its texts. One who speaks of "I", "they" or the input is no service.
_NO_SERVICE = re.compile(
    r"^\W*(?:\{|refused|request denied)|\b(?:I|they|he|she|summar\w+|passage|transcript|article)\b",
    re.IGNORECASE,
)
_SERVICE_VOCABULARY = """
access administrator allocate authenticated authentication authorized available bad check client
closed code completion concurrent connect contact crash currently demand due encountered exist exit
experiencing fetch found generating gib handling hang healthy incorrect internal issue job key large
later loaded low maintenance metric minute moment ms occurred page peer persists plan port purchase
rate reached refresh required returned second settings shortly support temporarily temporary time
timed traffic try upgrade validation wait went
"""
_LONGEST_MESSAGE = 250
# A word from the input says this many times as much for a summary as another word does.
_INPUT_WEIGHT = 4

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
    r"|[45]\d\d(?: - | (?=rate limit))"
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


def is_refusal(sentences: Sequence[str], source: str = "", language: str = "en") -> bool:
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
    if not opening or _SUMMARIZES_ANYWAY.search(whole[:_OPENING_CHARACTERS]):
        return False
    if declining := list(filter(_DECLINES.search, opening)):
        # Where it declines at once, it may go on to explain why at twice the length.
        return _share_on_the_task(sentences) >= (1 / 3 if declining[0] == sentences[0] else 2 / 3)
    if _ONLY_A_VERDICT.fullmatch(whole):
        return True
    if len(whole) > _OPENING_CHARACTERS or _NAME_OR_NUMBER.search(whole):
        return False
    signs = set().union(*map(_signs, opening))
    if len(signs) < 2 or signs in _NO_REFUSAL or signs <= _SIGNS_OF_ANY_BAD_NEWS:
        return False
    # A warning about garbled input may be followed by a summary in other words than the input's.
    return _share_on_the_task(sentences) >= 1 / 2 and _is_only_talk(whole, signs, source, language)


def is_error_message(text: str, source: str = "") -> bool:
    """As a proxy sends in place of an answer, or a function returns from its `except`.

    The summary of an outage may begin like one, but goes on in the words of its input.
    """
    opening = text[:_OPENING_CHARACTERS]
    if not (_ERROR.match(opening) or _is_in_a_services_words(text, source)) or text in source:
        return False
    taken = get_language("en").typical_of(source, _beyond_a_services_words(opening))
    return not taken or _INPUT_WEIGHT * len(taken) < len(_content_words(opening))


def _is_only_talk(text: str, signs: set[str], source: str, language: str) -> bool:
    """Its signs and its words for the task outweigh its other words."""
    words = _content_words(text, language)
    others = {word for word in words - TASK_WORDS if not _signs(word)}
    taken = get_language(language).typical_of(source, others)
    if not signs & {"input", "task"}:
        # A caller's complaint, summarized in their voice, has the other signs too.
        return len(others) < len(signs) and not taken
    if len(signs) == 2 and taken:
        return False
    return 2 * len(signs) + len(words - others) > len(others) + _INPUT_WEIGHT * len(taken)


def _is_in_a_services_words(text: str, source: str) -> bool:
    """It is short and mostly in such words, and the input is about something else."""
    if len(text) > _LONGEST_MESSAGE or _NO_SERVICE.search(text):
        return False
    is_technical = _TECHNICAL.search(text)
    if not is_technical and not _GOES_WRONG.search(text):
        return False
    words, others = _content_words(text), _beyond_a_services_words(text)
    if others and len({part.lower() for part in _TECHNICAL.findall(source)}) > 1:
        return False
    parts = {part.lower() for part in _OF_A_SERVICE.findall(text)}
    usual = (words - TASK_WORDS - others) | parts
    taken = get_language("en").typical_of(source, words - TASK_WORDS)
    # An input in another language shares no words with its summary either.
    if is_technical and not taken and " the " in source:
        return not others or len(usual) >= max(2, len(others) / 2)
    # "Insufficient balance" is a message, and "The process failed" may be a summary.
    is_terse = not re.search(r"\b(?:the|an?)\b", text, re.IGNORECASE)
    if len(usual) <= len(others) * (1 if parts else 3) or (len(usual) < 3 and not is_terse):
        return False
    return bool(_GOES_WRONG.search(text.replace("_", " "))) and 2 * len(taken) < len(words)


def _beyond_a_services_words(text: str) -> set[str]:
    words = _content_words(_GOES_WRONG.sub(" ", _OF_A_SERVICE.sub(" ", text))) - TASK_WORDS
    return {word for word in words if get_language("en").term(word) not in _service_terms()}


def _signs(sentence: str) -> set[str]:
    return {name for name, sign in _SIGNS.items() if sign.search(sentence)}


def _share_on_the_task(sentences: Sequence[str]) -> float:
    # Any statement may deny something.
    about = (each for each in sentences if _signs(each) - {"denial"})
    return sum(map(len, about)) / sum(map(len, sentences))


@cache
def _service_terms() -> frozenset[str]:
    return frozenset(get_language("en").terms(_SERVICE_VOCABULARY))


def _content_words(text: str, code: str = "en") -> set[str]:
    language = get_language(code)
    return {word for word in language.words(text) if word[1:].isalpha()} - language.stop_words
