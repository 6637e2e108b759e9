"""What a model says around its summary: a lead-in, a sign-off or a word count.

A remark is left out only if it can hold no claim. Each of its words must be one with which people
talk about summaries, but for a few that name its subject as the input does, and a small word in a
place where it can tell only of the writer or the summary.
"""

import re

_VOCABULARY = """
a about above absolutely abstract accurate accurately actually add added adding additional adheres
adhering adjust adjusted adjustment adjustments after again ai aim aiming all allow along already
alright also although always an and another answer answers any anything anytime approx approximately
are around article as ask asked asking aspect aspects assist assistance assistant at attached
attempt attention audience audio automated balanced based basic basically be been before beginning
being below best better between beyond bit bits boil boiled boils both bottom break breakdown brief
briefer briefing briefly bullet bulleted but by call can cap capture captured captures capturing
carefully casual central certain certainly change changes chat check checking cheers clarification
clarifications clarified clarify clean clear clearly closely coherent cohesive come comes commentary
compact complete completely comprehensive compressed concerns concise concisely condense condensed
constraint constraints contain contained contains content contents context conversation convert core
correct could count course cover covered covering covers create created crisp curious d data deeper
definitely delighted depth describe described describes desired despite detail detailed details
dialog dialogue did different differently dig digest direct directly disclaimer discuss discussed
discussion distilled dive do document documents does don double dr draft each easy edit edited
editing edits effort eg elaborate elaborated elaboration else email emphasis end english enjoy
enough entire entirely especially essence essential essentially essentials etc even event events
everything exact exactly example excerpt executive executives expand expanded expanding explain
explained explanation extra fact facts factual faithful far feedback feel few fewer filler final
find finding findings fine first fits focus focused focuses focusing follow followed following
follows for form formal format formatted free from full further garbled gave general generated get
getting gist give given gives giving glad gladly go goes good got great guidelines had happened
happily happy has have having help helped helpful helps here hesitate high highlight highlighted
highlighting highlights hope hopefully how however i idea ideas if imperfect important in incident
include included includes including information informative input insights instead instructed
instruction instructions intended interested interesting interests interview into is it item items
its json just keep keeping keeps kept key kind kindly know language least leave leaving left length
lengths lengthy less let level like limit limited line liner lines list listed little ll long longer
looking lot luck m main mainly maintaining make making many markdown material matter matters max
maximum may me mean meaning meeting meets mention mentioned mentions message messages might mind
mine minimum mistakes modifications modify more most mostly much my myself narrative necessary need
needed needs neutral next no noisy note noted notes now nutshell object objective of offer often ok
okay omitted omitting on once one only or original other otherwise out outline output over overall
overview paper paragraph paraphrase paraphrased part particular parts passage pasted per perhaps
piece pieces plain please pleased point points possible post precise prefer preference preferred
prepared present presented presents preserve preserved preserving pretty primary prioritized
probably professional prompt prose provide provided providing purposes put putting q1 q2 q3 q4
quality queries query question questions quick quickly quite quotes rather re reach read readable
reader readers reading ready really recap recording refer reference refine refined regards relevant
rephrase rephrased report request requested require required requirement requirements requires
response rest result retain retained retaining review reviewed reviewing revise revised revision
revisions reword rewrite rewritten right rough roughly rundown s sake same say section sections see
selected selective sent sentence sentences several shall shared sharing short shorten shortened
shorter shortest should significant simple simpler simplified simply since single situation slight
slightly small snapshot so solely some something source specific specifically specified stands stay
stayed staying stays step steps stick sticking sticks still stood story straightforward strict
strictly structure structured style succinct such suit suitable suits sum summaries summarise
summarised summarises summarising summarize summarized summarizes summarizing summary summed
supplied sure sweet synopsis t table tailor tailored take takeaway takeaways takes taking talk team
tell text texts than thank thanks that the theme themes then there these thing think this those
though thought thoughts thread through tight tighten tighter timeline tl tldr to together tone too
topic topics total transcript transcription translate translated tried trim try trying turn tweak
tweaked tweaks unclear under understand understanding understood unless up updated upon use used
useful using ve verbatim verify version versions very via want wanted was way welcome well were what
when where wherever whether which whichever while whole will wish with within without word wording
words work works would written wrote yes yet you your yours
hier ist eine die kurze zusammenfassung des textes gerne natürlich etwa
voici un le résumé du texte bien sûr bref en environ
aquí tienes está el resumen del texto breve claro aqui um o resumo unas
ecco il riassunto testo een samenvatting van de tekst
"""
TASK_WORDS = frozenset(_VOCABULARY.split())
# "The meeting was short" has only such words, and is a claim. "If there is more" is none.
_STATEMENT = re.compile(
    r"\b(?!(?:I|you|there|it|this|summary|what|here|below|following|and|to|can|would|could|should"
    r"|may|anything|your|these|follows|(?<=main )\w+|words|text|transcript)\b)"
    r"\w+(?<!summary that)(?<!version that) "
    r"(?:is|are|was|were|has|have|had|did|does|will|meets|needs|works)\b",
    re.IGNORECASE,
)
# These are in the vocabulary to name a summary's subject. In any other role they tell of it.
_THING = (
    r"(?:team|executives|meeting|incident|events?|call|report|email|interview|data|feedback"
    r"|situation|story|audience|mistakes)"
)
_NAMES_ITS_SUBJECT = re.compile(
    r"\b(?:of|on|about|for|from|with|through|contains?|draft|summar\w+) (?:[\w-]+ ){0,2}"
    rf"{_THING}\b|\b{_THING} (?=summary|recap|overview|transcript)",
    re.IGNORECASE,
)
_MOST_SUBJECT_WORDS = 5
# Longer than this, a line is no remark.
_LONGEST = 300

_COUNT = r"(?:\d+(?:\s?(?:[-–]|to)\s?\d+)?|one|two|three|four|five|ten|fifty|(?:a|one)[ -]hundred)"
# Harmless together, as in "100 words", though a part of each could make a claim.
_SET_PHRASE = re.compile(
    r"\b(?:earnings (?=call)|news (?=article|story)|(?:major|critical) (?=points|details)"
    r"|no problem|action items|minor details|transcription errors|best guess|not(?= hesitate)"
    r"|(?:boil\w*|break)(?: it| this)? down"
    r"|(?:great|good) day|(?:word count:?|limit:?(?: of)?) \d+)"
    rf"|\b{_COUNT}[ -](?:(?:short|concise|key|main) )?"
    r"(?:(?:word|sentence|paragraph|bullet|takeaway)s?|points?(?=\W*$| summary)|mots|palabras"
    r"|Wörtern)\b",
    re.IGNORECASE,
)
_ASSENT = (
    r"(?:sure(?: thing)?|certainly|of course|absolutely|okay|ok|alright|got it|understood"
    r"|no problem|(?:great|good) question|claro|bien sûr|gerne|natürlich|好的|当然)"
)
_PRESENTS = re.compile(
    r"\b(?:here(?:['’]s| is| are| it is| you go| goes)|below (?:is|are|you.{3,5} find)"
    r"|the following is|happy to|I can (?:help|do that|(?:offer|provide) the following)"
    r"|as requested|I(?:['’]ve| have) (?:boiled|condensed|distilled)"
    r"|thanks?(?: you)? for (?:shar|provid)ing"
    r"|(?:let me|I(?:['’]ll|['’]ve| will| have| can)) (?=(?:\w+ ){0,3}summar)"
    r"|hier is|hier ist|voici|aquí (?:tienes|está)|aqui está|ecco)\b",
    re.IGNORECASE,
)
_NAMES_SUMMARY = re.compile(
    r"\b(?:summar\w+|tl;?dr|recap|synopsis|overview|(?:key|main) (?:points|takeaways)|answer"
    r"|response|output|json|assistant|zusammenfassung|résumé|resum(?:en|o)|riassunto)\b",
    re.IGNORECASE,
)
_FIRST_CLAUSE = re.compile(
    rf"\s*(?P<heading>#+ |\*\*?|__)?(?P<clause>(?:{_ASSENT}[.,!]\s*)?"
    rf"(?:[^:.!\n]|(?<=approx)\.){{1,{_LONGEST}}})"
    r"(?P<end>:|[.!](?=\s|\Z)|(?=\n)|\Z)(?(heading)[*_]*)",
    re.IGNORECASE,
)
_FIXED_LEAD_IN = re.compile(
    rf"\s*{_ASSENT}(?:[!！，]|\.(?=\s*\n\s*\n|\s+(?:here|below)\b))"
    r"|\s*(?:summary [-–—]|\*\*(?:summary|tl;?dr)\*\*) (?!\d)"
    r"|\s*(?:以下是?(?:[这该]\w?)?(?:文本|文章|内容)?的?)?(?:摘要|总结|要約)(?:です)?[:：]",
    re.IGNORECASE,
)
_SMALL_WORD = re.compile(r"(?<![Tt]he )(?<!its )\b[a-z]+\b")
_SUBJECT = re.compile(r"\b(?:of|about|on|for|from|with|regarding)\b(.*)", re.IGNORECASE | re.DOTALL)
_OFFER = re.compile(
    r"\W*(?:please |just )?(?:let me know|(?:I )?hope (?:this|that|it)|feel free|would you like"
    r"|do you (?:want|need)|if you(?:['’]d)? (?:need|want|would|have|like)|is there anything"
    r"|want (?:me to|a)|need (?:a|any\w*|more)(?=.*\?)|should (?:I|you)|don['’]t hesitate"
    r"|tell me if|I can (?:also|make|expand|shorten)|(?:I['’]m |I['’]d be )?happy to"
    r"|does (?:this|that)|anything else(?=\?)|thanks for reading|end of summary)\b",
    re.IGNORECASE,
)
_ABOUT_ITSELF = re.compile(
    r"\W*(?:(?:please )?note\W+(?:that )?)?(?:(?:this|the)(?: above)?|I(?:['’]ve| have)? \w+ the)"
    r" summary\b|\W*(?:word count|\d+ words)\b",
    re.IGNORECASE,
)
# Weaker cues, for a line by itself.
_TALKS_TO_THE_USER = re.compile(
    rf"\b(?:I|me|my|your?|let['’]s|please|thanks|regards|cheers)\b|^\W*{_ASSENT}\b"
    r"|(?:shorter|longer|helpful|useful)\?",
    re.IGNORECASE,
)
_KIND_OF_SUMMARY = (
    r"(?:summar\w+|recap|overview|synopsis|digest|rundown|gist|nutshell|essentials|highlights"
    r"|abstract|outline|version|bottom line|main (?:points|ideas))"
)
_SPEAKS_OF_THE_SUMMARY = re.compile(
    rf"\b(?:{_KIND_OF_SUMMARY}|follows|following(?=:)|below|above|short(?:er)?|brief(?:ly)?|concise(?:ly)?"
    r"|boil\w+|text|transcript|words?)\b",
    re.IGNORECASE,
)
_POINTS = re.compile(
    r"(?::|\b(?:below|above|follows)\W*)\s*$"
    r"|^\W*(?:and )?(?:that|this|the above|what follows)\b|\bsummar",
    re.IGNORECASE,
)
# What the writer did, as in "I gathered", or how the summary is, as in "a snappy recap".
_FREE_WORD = re.compile(
    r"\b(?:I(?:['’]ve|['’]ll| have| can| could)?|[Ll]et me|[Ll]et['’]s|After) "
    r"[a-z]+(?= (?:to|it|this|that|the|you|through|in|out|together)\b|:)"
    rf"|\b[Aa]n? [a-z]+(?= {_KIND_OF_SUMMARY})"
)
_DENIES = re.compile(r"n['’]t\b|\b(?:no|not|cannot)\b", re.IGNORECASE)
_PROMISES = re.compile(r"\bwill\b|['’]ll\b", re.IGNORECASE)
_NUMBER = r"(?:about |approx\w*\.? |around |exactly |roughly |under |[~≈] ?)?\d+"
_WORD_COUNT = re.compile(
    r"(?:[*_]*[(\[]|(?:^|(?<=[.!?] ))[-–—*_ ]*)(?:total |summary |approximate )?"
    rf"(?:(?:word count|words)[*_]*[:=]?[*_]* ?{_NUMBER}(?: ?/ ?\d+)?(?: words)?"
    rf"|(?:(?:length|total)[*_]*:[*_]* ?|that['’]s )?{_NUMBER} words)"
    r"(?: total| long|, \d+ sentences?)?[.*_]*[)\]]?[.*_]*\Z",
    re.IGNORECASE | re.MULTILINE,
)
_LAST_SENTENCE = re.compile(r"(?:^|(?<=[.!?] ))(?:(?![.!?] \w).)+\Z", re.MULTILINE)
_RULE = re.compile(r"^[ \t]*(?:[-*_=] ?){3,}$", re.MULTILINE)


def without_remarks(text: str, source: str = "") -> str:
    """`source` is the input that was summarized.

    >>> without_remarks("Sure! Here is a 9-word summary:\\nRain fell. I hope this helps!")
    'Rain fell.'
    >>> without_remarks("Here is a summary of the $9 million loss:\\nRain fell.")
    'Here is a summary of the $9 million loss:\\nRain fell.'
    """
    text = _RULE.sub("", text).strip()
    while length := _lead_in_length(text, source):
        text = text[length:].lstrip()
    while length := _sign_off_length(text, source):
        text = text[:-length].rstrip()
    return text


def _lead_in_length(text: str, source: str) -> int:
    if first := _FIRST_CLAUSE.match(text):
        clause = first["clause"]
        stands_alone = not first["end"] and first.end() < len(text)
        is_label = first["end"] == ":" or first["heading"] or stands_alone
        cue = _PRESENTS.search(clause) or (is_label and _NAMES_SUMMARY.search(clause))
        if cue and _claims_nothing(clause, cue, source):
            return first.end()
    line, newline, _ = text[:_LONGEST].partition("\n")
    if newline and _is_small_talk(line, source):
        return len(line)
    fixed = _FIXED_LEAD_IN.match(text)
    return fixed.end() if fixed else 0


def _sign_off_length(text: str, source: str) -> int:
    start = max(0, len(text) - _LONGEST)
    if count := _WORD_COUNT.search(text, start):
        return len(count[0])
    if last := _LAST_SENTENCE.search(text, start):
        cue = _OFFER.match(last[0]) or _ABOUT_ITSELF.match(last[0])
        if cue and _claims_nothing(last[0], cue, source):
            return len(last[0])
    _, newline, line = text[start:].rpartition("\n")
    return len(line) if newline and _is_small_talk(line, source) else 0


def _is_small_talk(line: str, source: str) -> bool:
    to_the_user = _TALKS_TO_THE_USER.search(line)
    of_the_summary = _SPEAKS_OF_THE_SUMMARY.search(line)
    if of_the_summary:
        has_cue = bool(to_the_user or _POINTS.search(line))
    else:
        has_cue = bool(to_the_user) and not _PROMISES.search(line)
    # "I can't summarize this" is for the reader of refusals.
    if not has_cue or _DENIES.search(_SET_PHRASE.sub(" ", line)) or line.startswith("- "):
        return False
    names_a_thing = re.search(rf"\b{_THING}\b", _NAMES_ITS_SUBJECT.sub(" ", line), re.IGNORECASE)
    if names_a_thing or _may_state_something(line, source):
        return False
    may_have_one = of_the_summary or line.rstrip().endswith(":")
    if _other_words(_FREE_WORD.sub(" ", line) if may_have_one else line):
        return False
    # A summary in the first person tells what the writer did, in its input's words.
    return not any(word[:5] in source.lower() for word in _other_words(line))


def _may_state_something(remark: str, source: str) -> bool:
    # A system that copies sentences may have chosen this one.
    is_copied = len(remark.split()) > 2 and remark.strip() in source
    return is_copied or bool(_STATEMENT.search(remark))


def _claims_nothing(remark: str, cue: re.Match[str], source: str) -> bool:
    """After its cue, such as 'Here is', it may name a subject: 'of the ferry's fault'."""
    if _may_state_something(remark, source):
        return False
    subject = _SUBJECT.search(remark, cue.end())
    if subject and not _is_subject(subject[1], source):
        return False
    # One word that is no name, number or thing spoken of says nothing, as in "make it punchier".
    rest = remark[: subject.start()] if subject else remark
    others = _other_words(rest)
    is_sure = cue.re is not _NAMES_SUMMARY  # "Response time:" is no label of a response.
    return not others or (is_sure and len(others) == 1 and others[0] in _SMALL_WORD.findall(rest))


def _is_subject(phrase: str, source: str) -> bool:
    """Its words stand together in the input. Words from here and there could make a new claim."""
    words = _other_words(phrase)
    if len(words) > _MOST_SUBJECT_WORDS or re.search(r"\b(?!(?:19|20)\d\d\b)\d", " ".join(words)):
        return False
    sentences = re.split(r"[.!?\n]\s", source.lower()) if words else [""]
    return any(set(words) <= set(re.findall(r"[^\W_]+", each)) for each in sentences)


def _other_words(remark: str) -> list[str]:
    words = re.findall(r"[^\W_]+", _SET_PHRASE.sub(" ", remark).lower())
    return [word for word in words if word not in TASK_WORDS]
