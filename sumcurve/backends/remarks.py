"""What a model says about its task: a lead-in, a sign-off, a word count or a refusal.

A remark is left out only if it can hold no claim. Each of its words must be one of those with
which people talk about summaries, but for a few words of the input that name its subject.
"""

import re
from collections.abc import Sequence

_VOCABULARY = """
a about above absolutely accurate accurately additional adjust adjusted adjustments again all also
an and another answer any anything anytime approx approximately are around article as ask asked
aspect aspects assist assistance assistant at attached attempt based be been below best better both
break breakdown brief briefer briefly bullet bulleted but by call can capture captures capturing
central certainly change changed changes chat clarification clarifications clarified clarify clear
cohesive compact complete comprehensive concerns concise concisely condense condensed constraints
contained contains content context conversation core could count course cover covered covering
covers created critical d data deeper depth described describes desired detail detailed details
dialog dialogue did different direct discussion dive do document documents does don down dr draft
each earnings easy edit edits elaborate elaborated elaboration else email english enjoy entire
essential event events exactly exceed exceeding excerpt executive expand expanded explain explained
explanation fact facts factual faithful feedback feel few fewer final finding findings first fits
focus focused focuses focusing following follows for form format formatted free from full further
generated give given glad go good got great guidelines happy has have help helpful helps here
hesitate high highlight highlighted highlighting highlights hope i idea ideas if important in
incident include included includes including information input instruction instructions interview
into is it item items its json just keep keeping kept key know language least length less let level
like limit line lines list ll long longer looking luck m main major make many markdown material max
maximum may me meeting meets mentioned message messages minimum modifications modify more most much
my need needed needs neutral new news next not note notes now object objective of offer offered ok
okay on one only or original other out outline output overall overview paper paragraph part
particular parts passage pasted per piece pieces plain please point points post prefer prepared
presented primary prompt provide provided providing put queries query question questions quick re
reach readable recap recording refine refined relevant report request requested required
requirements response result review reviews revise revised revision revisions rewrite roughly s
section sections sent sentence sentences several shared short shorten shortened shorter should
significant simple simpler simplified single so solely some something source specific specified stay
staying story straightforward strictly structured style succinct suitable suits summarise summarised
summarising summarize summarized summarizing summary supplied sure synopsis t tailored take takeaway
takeaways target text texts than thank thanks that the theme themes then there these thing this
thoughts thread tl tldr to together tone topic topics total transcript translate translated tweak
tweaks under up updated useful using ve version very want was way welcome well were what which whole
will with within without word words work works would written wrote you your
hier ist eine die kurze zusammenfassung des textes gerne natürlich
voici un le résumé du texte bien sûr
aquí tienes está el resumen del texto breve claro aqui um o resumo
ecco il riassunto testo
"""
_TASK_WORDS = frozenset(_VOCABULARY.split())
_MOST_SUBJECT_WORDS = 5
# Longer than this, a line is no remark.
_LONGEST = 300

_COUNT = r"(?:\d+(?:\s?[-–]\s?\d+)?|one|two|three|four|five|ten|fifty|(?:a|one)[ -]hundred)"
_LENGTH = re.compile(
    rf"\b{_COUNT}[ -](?:(?:short|key|main) )?(?:word|sentence|paragraph|bullet|point)s?\b",
    re.IGNORECASE,
)
_ASSENT = r"(?:sure(?: thing)?|certainly|of course|absolutely|okay|ok|got it|claro|bien sûr|gerne)"
_PRESENTS = re.compile(
    r"\b(?:here(?:['’]s| is| are| it is| you go)|below (?:is|are)|the following is"
    r"|happy to|I can (?:offer|provide) the following"
    r"|hier ist|voici|aquí (?:tienes|está)|aqui está|ecco)\b",
    re.IGNORECASE,
)
_NAMES_SUMMARY = re.compile(
    r"\b(?:summar\w+|tl;?dr|recap|synopsis|(?:key|main) (?:points|takeaways)|answer|response"
    r"|output|json|assistant|zusammenfassung|résumé|resum(?:en|o)|riassunto)\b",
    re.IGNORECASE,
)
_FIRST_CLAUSE = re.compile(
    rf"\s*(?P<heading>#+ |\*\*)?(?P<clause>(?:{_ASSENT}[.,!]\s*)?[^:.!\n]{{1,{_LONGEST}}})"
    r"(?P<end>:|[.!](?=\s|\Z)|(?=\n)|\Z)(?(heading)\**)",
    re.IGNORECASE,
)
_ASSENT_ALONE = re.compile(rf"\s*{_ASSENT}(?:!|\.(?=\s*\n\s*\n))", re.IGNORECASE)
_SUBJECT = re.compile(r"\b(?:of|about|on|for|from|with|regarding)\b(.*)", re.IGNORECASE | re.DOTALL)
_OFFER = re.compile(
    r"\W*(?:please |just )?(?:let me know|(?:I )?hope (?:this|that|it)|feel free|would you like"
    r"|do you (?:want|need)|if you(?:['’]d)? (?:need|want|would|have|like)|is there anything"
    r"|want me to|should I|don['’]t hesitate|I can also)\b",
    re.IGNORECASE,
)
_ABOUT_ITSELF = re.compile(r"\W*(?:(?:please )?note\W+(?:that )?)?(?:this|the) summary\b", re.I)
_NUMBER = r"(?:about |approx\w*\.? |around |exactly |[~≈] ?)?\d+"
_WORD_COUNT = re.compile(
    r"(?:[*_]*[(\[]|(?:^|(?<=[.!?] ))[*_]*)(?:total |summary )?"
    rf"(?:(?:word count|words)[*_]*[:=]?[*_]* ?{_NUMBER}(?: words)?"
    rf"|(?:(?:length|total)[*_]*:[*_]* ?)?{_NUMBER} words)"
    r"(?: total| long)?[.*_]*[)\]]?[.*_]*\Z",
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
        is_label = first["end"] == ":" or first["heading"] or len(clause.split()) == 1
        cue = (is_label and _NAMES_SUMMARY.search(clause)) or _PRESENTS.search(clause)
        if cue and _claims_nothing(clause, cue.end(), source):
            return first.end()
    assent = _ASSENT_ALONE.match(text)
    return assent.end() if assent else 0


def _sign_off_length(text: str, source: str) -> int:
    start = max(0, len(text) - _LONGEST)
    if count := _WORD_COUNT.search(text, start):
        return len(count[0])
    if last := _LAST_SENTENCE.search(text, start):
        sentence = last[0]
        if (offer := _OFFER.match(sentence)) and _claims_nothing(sentence, offer.end(), source):
            return len(sentence)
        if _ABOUT_ITSELF.match(sentence) and not _other_words(sentence):
            return len(sentence)
    return 0


def _claims_nothing(remark: str, cue_end: int, source: str) -> bool:
    """After its cue, such as 'Here is', it may name a subject: 'of the ferry's fault'."""
    subject = _SUBJECT.search(remark, cue_end)
    if subject is None:
        return not _other_words(remark)
    named = _other_words(subject[1])
    if _other_words(remark[: subject.start()]) or len(named) > _MOST_SUBJECT_WORDS:
        return False
    return all(re.search(rf"\b{re.escape(word)}\b", source, re.IGNORECASE) for word in named)


def _other_words(remark: str) -> list[str]:
    words = re.findall(r"[^\W_]+", _LENGTH.sub("words", remark).lower())
    return [word for word in words if word not in _TASK_WORDS]


_CANNOT = (
    r"(?:I(?: really| simply| just| also)?"
    r"(?: can'?t| cannot| can not| won't| will not| couldn't| could not| shouldn't| must not"
    r"|(?:'m| am| was|'m simply) (?:unable|not able|not going|not allowed|not permitted) to"
    r"|(?:'m| am) not comfortable| (?:don't|do not) feel comfortable| wasn't able to| refuse to"
    r"| (?:don't|do not) have (?:enough \w+|the ability) to)|^(?:sorry\W+)?(?:unable to|cannot))"
    r"(?: be able to| in good conscience| \w+ly)?"
)
_THE_TASK = (
    r"(?:that|this|it|these|those|(?:your|the) (?:\w+ )?(?:request|task|text|content|document))"
)
_INPUT = r"(?:text|content|transcript|document|article|input|passage|material)s?"
_REFUSES = re.compile(
    "|".join(
        [
            rf"{_CANNOT} summari[sz](?:e|ing)\b(?! the (?:rest|remain))",
            rf"{_CANNOT} (?:\w+ or )?(?:provid|produc|creat|generat|writ|giv|offer|mak|shar|do)\w*"
            rf" (?:[\w,]+ ){{0,5}}(?:summary|summaries|assistance|help|response|content)\b",
            rf"{_CANNOT} (?:help|assist|comply)(?:ing)?(?: you)?(?: here| there)?\W*$",
            rf"{_CANNOT} (?:help|assist)(?:ing)?(?: you)? (?:with |in |to )?(?:\w+ a )?summar",
            rf"{_CANNOT} (?:(?:help|assist|comply|engage|proceed|continue)(?:ing)?(?: you)? with"
            rf"|fulfill?|complete|process|provide|do|answer|discuss|respond to) {_THE_TASK}"
            rf"(?: (?:request|task|one|kind|type|topic|information|{_INPUT})\b|\W*$"
            r"|,? (?:as|because|since|but)\b)",
            r"I(?: must| have to| will have to|'ll have to)? (?:respectfully )?decline"
            r"(?: this| that| your request| to summari[sz]e|\W*$)",
            r"^(?:a |the |no )?summary (?:cannot|can't|could not|couldn't) be (?:\w+ed|given|made)",
            r"^no summary (?:is |was |can be )?(?:available|possible|\w+ed)",
            r"\bit(?:'s| is) (?:impossible|not possible) (?:for me )?to "
            r"(?:summari|\w+ an? (?:\w+ )?summary)",
            rf"{_INPUT}\b.{{0,60}}\btoo \w+(?: (?:and|or) \w+)? (?:for me )?to (?:be )?summari",
            rf"(?:\bno|\bnot any|n't any|\bnot enough|n't enough) (?:\w+ )?(?:{_INPUT}|information)"
            r" (?:\w+ ){0,3}to summari|there(?:'s| is) nothing (?:\w+ )?to summari",
            rf"^(?:sorry\W+)?(?:but )?(?:there is )?no {_INPUT} (?:was |has been )?"
            r"(?:(?:provided|given|included)\W*$|to provide a summary)",
            rf"\bI (?:don't|do not|can't|cannot) see (?:any|an?|the) {_INPUT}",
            rf"\byou(?: haven't| have not| didn't| did not| forgot to|(?: may)? have forgotten to)"
            rf" (?:provide|include|paste|attach|share)\w* (?:any|an?|the) {_INPUT}",
            rf"please (?:provide|paste|share|send) .{{0,40}}{_INPUT}.{{0,60}}\bsummar",
            r"^(?:this|your|that) (?:request|content) (?:violates|goes against) .{0,40}"
            r"(?:polic|guideline)",
            r"\bich kann\b.{0,60}\b(?:nicht (?:helfen|zusammenfassen)|keine zusammenfassung)"
            r"|\bkann ich\b.{0,40}\bnicht (?:helfen|zusammenfassen)",
            r"\bje ne (?:peux|suis) pas (?:en mesure de )?(?:vous aider|(?:\w+ (?:un|de) )?résum)",
            r"\bn(?:o puedo|ão posso) (?:ayudar|ajudar|resumir|\w+ u[nm] resum)",
            r"\bnon posso (?:aiutar|riassumere|\w+ un riassunto)",
            r"我(?:无法|不能)(?:为.{1,4})?(?:总结|概括|协助|帮助|提供|满足)",
            r"申し訳.{0,40}(?:要約|対応|お手伝い).{0,10}できません",
        ]
    ),
    re.IGNORECASE,
)
_REPORTED = re.compile(r"^\W*[\"“«]|^\w+(?: \w+)?: |\b(?:said|says|told|replied|wrote)\b")
_SUMMARIZES_ANYWAY = re.compile(
    r"\b(?:but|however|that said|nevertheless|instead|still)\b.*"
    r"(?:\bhere(?:'s| is| are) (?!some|a few)|\b(?:it|text|transcript) (?:seems|appears) to "
    r"(?:be about|describe|discuss|concern)|\bI can (?:tell|say|gather|make out)\b|\bthe gist\b"
    r"|\b(?:would be|as follows):)",
    re.IGNORECASE,
)
_TO_THE_USER = re.compile(
    rf"\b(?:I|me|my|you|your|please|sorry|unfortunately|summar\w+|request|{_INPUT}|polic\w+"
    r"|guidelines?|ich|Sie|je|vous|puedo|posso|texte?s?|texto|testo)\b|我|您|できません|申し訳",
    re.IGNORECASE,
)
_OPENING_SENTENCES = 3


def is_refusal(sentences: Sequence[str], source: str = "") -> bool:
    """It declines the task near its start, and most of it is addressed to the user.

    A sentence that is in the input, or that reports what someone said, declines nothing.
    """
    declines = [
        sentence
        for sentence in sentences[:_OPENING_SENTENCES]
        if _REFUSES.search(sentence[: 2 * _LONGEST].replace("’", "'"))
        if not _REPORTED.search(sentence) and sentence not in source
    ]
    if not declines:
        return False
    if _SUMMARIZES_ANYWAY.search(" ".join(sentences)[: 4 * _LONGEST].replace("’", "'")):
        return False
    # Where it declines at once, it may go on to explain why at twice the length.
    weight = 2 if declines[0] == sentences[0] else 1
    other = sum(len(s) for s in sentences if s not in declines and not _TO_THE_USER.search(s))
    return other <= weight * (sum(map(len, sentences)) - other)
