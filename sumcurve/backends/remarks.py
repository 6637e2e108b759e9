"""What a model says around its summary: a lead-in, a sign-off or a word count.

A remark is left out only if it can hold no claim. Each of its words must be one with which people
talk about summaries, but for a few that name its subject as the input does, and one small word.
"""

import re

_VOCABULARY = """
a about above absolutely accurate accurately add additional adheres adhering adjust adjusted
adjustment adjustments again ai aim aiming all along alright also an and another answer any anything
anytime approx approximately are around article as ask asked aspect aspects assist assistance
assistant at attached attempt audience balanced based basic be been beginning below best bit boiled
both break breakdown brief briefer briefing briefly bullet bulleted but by call can cap capture
captures capturing carefully casual central certain certainly change changes chat cheers
clarification clarifications clarified clarify clean clear closely coherent cohesive compact
complete comprehensive concerns concise concisely condense condensed constraint constraints
contained contains content context conversation convert core correct could count course cover
covered covering covers created crisp d data deeper delighted depth described describes desired
detail detailed details dialog dialogue did different dig digest direct discussed discussion
distilled dive do document documents does don dr draft each easy edit edits eg elaborate elaborated
elaboration else email emphasis end english enjoy entire essence essential essentials etc event
events everything exactly example excerpt executive executives expand expanded expanding explain
explained explanation extra fact facts factual faithful feedback feel few fewer final find finding
findings first fits focus focused focuses focusing follow followed following follows for form formal
format formatted free from full further gave general generated gist give given glad gladly go goes
good got great guidelines happened happy has have help helpful helps here hesitate high highlight
highlighted highlighting highlights hope how i idea ideas if important in incident include included
includes including information informative input insights instructed instruction instructions
intended interview into is it item items its json just keep keeping keeps kept key know language
least length lengthy less let level like limit limited line liner lines list little ll long longer
looking luck m main maintaining make many markdown material max maximum may me meaning meeting meets
mentioned message messages mind minimum mistakes modifications modify more most much my narrative
necessary need needed needs neutral next no note notes now nutshell object objective of offer ok
okay on one only or original other out outline output overall overview paper paragraph paraphrase
paraphrased part particular parts passage pasted per piece pieces plain please pleased point points
post precise prefer prepared presented preserving primary professional prompt prose provide provided
providing purposes put q1 q2 q3 q4 queries query question questions quick quickly quotes re reach
read readable reader readers reading recap recording refine refined regards relevant rephrase
rephrased report request requested required requirements response result retaining review revise
revised revision revisions reword rewrite rewritten right roughly rundown s section sections see
sent sentence sentences several shall shared sharing short shorten shortened shorter shortest should
significant simple simpler simplified single situation slightly snapshot so solely some something
source specific specified stay staying stays steps sticking sticks story straightforward strict
strictly structured style succinct suit suitable suits summaries summarise summarised summarises
summarising summarize summarized summarizes summarizing summary supplied sure synopsis t tailor
tailored take takeaway takeaways team tell text texts than thank thanks that the theme themes then
there these thing this thoughts thread tight tighten tighter timeline tl tldr to together tone topic
topics total transcript translate translated trim turn tweak tweaked tweaks under understand
understanding understood up updated use useful using ve verbatim version very want wanted was way
welcome well were what whether which while whole will wish with within without word words work works
would written wrote you your
hier ist eine die kurze zusammenfassung des textes gerne natürlich etwa
voici un le résumé du texte bien sûr bref en environ
aquí tienes está el resumen del texto breve claro aqui um o resumo unas
ecco il riassunto testo een samenvatting van de tekst
"""
TASK_WORDS = frozenset(_VOCABULARY.split())
# "The meeting was short" has only such words, and is a claim. "If there is more" is none.
_STATEMENT = re.compile(
    r"\b(?!(?:I|you|there|it|this|summary|what|here|below|following|to|can|would|could|should"
    r"|may|anything|your)\b)\w+(?<!summary that)(?<!version that) "
    r"(?:is|are|was|were|has|have|did|does|will|meets|needs|works)\b",
    re.IGNORECASE,
)
_MOST_SUBJECT_WORDS = 5
# Longer than this, a line is no remark.
_LONGEST = 300

_COUNT = r"(?:\d+(?:\s?(?:[-–]|to)\s?\d+)?|one|two|three|four|five|ten|fifty|(?:a|one)[ -]hundred)"
# Harmless together, as in "100 words", though a part of each could make a claim.
_SET_PHRASE = re.compile(
    r"\b(?:earnings (?=call)|news (?=article|story)|(?:major|critical) (?=points|details)"
    r"|no problem|action items|(?:great|good) day|(?:word count:?|limit:?(?: of)?) \d+)"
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
# A weaker cue, for a line that has no other words than those of the vocabulary.
_TALKS_TO_THE_USER = re.compile(
    r"\b(?:I|me|your?|thanks|regards|cheers|summar\w+)\b", re.IGNORECASE
)
_DENIES_OR_PROMISES = re.compile(r"n['’]t\b|\bno\b|\bwill\b|['’]ll (?!find)", re.IGNORECASE)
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
    if not _TALKS_TO_THE_USER.search(line) or _DENIES_OR_PROMISES.search(line):
        return False
    return not (_other_words(line) or _may_state_something(line, source))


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
