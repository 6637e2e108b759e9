"""English words that capitals and the word list would take wrongly for names, or wrongly miss."""

_TITLES = "mr mrs ms dr prof sr sra dra st sen rev gen lt col sgt capt"
TITLES = frozenset(_TITLES.split())
"""The full stop after these ends no sentence."""

_NOT_NAMES = """
    miss sir jr ok tv am pm lrb rrb lsb rsb
    id ids eta tbd tba asap fyi tl tldr faq url pdf qa na vs hpi ros pmh inc corp ltd co llc fc
    not wi fi qty ph
    action item items takeaway takeaways summary overview meeting agenda today steps notes key
    customer agent caller client user speaker participant patient doctor clinician physician
    host guest interviewer interviewee moderator operator rep representative assistant
    manager team project product marketing sales engineering finance design designer support
    department company management board committee analyst expert industrial interface
    aud brl cad chf cny dkk eur gbp inr jpy mxn nok nzd rmb sek usd
"""
NOT_NAMES = TITLES | frozenset(_NOT_NAMES.split())
"""Titles, shorthand, currency codes, nameless speakers' roles, and a summary's own parts."""

_NEW_WORDS = """
    admin app backend blog capex chatbot config dev financials frontend infra latency login logout
    meds misc opex podcast recap reboot repo roadmap signup sync todo upsell uptime webinar website
"""
NEW_WORDS = frozenset(_NEW_WORDS.split())
"""Ordinary words that are younger than the word list."""

_FIRST_NAMES = """
    ahmed alfred bill bob carol china dawn don drew frank fred grace harry jack jared jay jimmy joe
    john ken maria mark martin max mike mohammed nick pat peter raj ray rob robin sally sue ted
    terry tom turkey victor wei
"""
NAMES = frozenset(_FIRST_NAMES.split())
"""Common names that the word list has as ordinary words, or that end as such words do."""

_SAME_THING = """
    monday, mon; tuesday, tue, tues; wednesday, wed, weds; thursday, thu, thur, thurs;
    friday, fri; saturday, sat, on sat, this sat; sunday, sun, on sun, this sun;
    us, usa, united states, america, american; uk, united kingdom, britain, british;
    eu, european union; un, united nations; uae, united arab emirates; nyc, new york, ny;
    la, los angeles; sf, san francisco; france, french; netherlands, holland, dutch; spain, spanish;
    switzerland, swiss; denmark, danish; poland, polish; finland, finnish; ireland, irish;
    wales, welsh; scotland, scottish; england, english; greece, greek; portugal, portuguese;
    norway, norwegian; thailand, thai; sweden, swedish; canada, canadian; belgium, belgian;
    professor, prof; senator, sen; governor, gov; government, govt; university, univ, uni;
    corporation, corp; street, st, saint; avenue, ave; road, rd; mount, mt; california, calif, ca;
    tx, texas; fl, fla, florida; nj, new jersey; il, illinois; az, arizona; nz, new zealand;
    wa, washington, western australia; nsw, new south wales; nc, north carolina; hk, hong kong;
    bob, rob, robert; liz, beth, elizabeth; mike, michael; tom, thomas; jim, jimmy, james;
    joe, joseph; dave, david; steve, steven, stephen; tony, anthony; kate, katie, katherine;
    nick, nicholas; andy, andrew; sue, susan; chris, christopher;
    ceo, chief executive officer, chief executive, chief exec;
    cfo, chief financial officer, finance chief;
    cto, chief technology officer; coo, chief operating officer; vp, vice president;
    mp, member of parliament; gp, general practitioner, family doctor;
    ai, artificial intelligence; ml, machine learning; it, information technology;
    hr, human resources, heart rate; pr, public relations, pull request, press release;
    ui, user interface; ux, user experience; os, operating system; pc, personal computer;
    db, database; ci, continuous integration; ev, electric vehicle;
    ip, intellectual property; po, purchase order; sms, text message; ac, air conditioning;
    eps, earnings per share, per diluted share, per share, a share;
    yoy, year over year, year on year, last year, prior year, year ago, year earlier;
    qoq, quarter over quarter, quarter on quarter, last quarter, sequentially;
    emea, middle east and africa; apac, asia pacific; latam, latin america; gm, gross margin,
    general manager, general motors; ni, net income; hq, headquarters;
    sg, general and administrative; fy, fiscal, full year, financial year;
    fx, foreign exchange, currency;
    pto, paid time off, time off; wfh, work from home; ooo, out of office, out of the office;
    covid, coronavirus; bp, blood pressure, pressure; er, ed, emergency room, emergency department;
    icu, intensive care; pt, physical therapy, physiotherapy; ecg, ekg, electrocardiogram;
    dob, date of birth, born; otc, over the counter;
    htn, hypertension, high blood pressure; dm, diabetes, direct message; prn, as needed, if needed;
    bid, twice a day, twice daily; tid, three times a day, three times daily
"""


def _forms_by_word(listed: str) -> dict[str, list[str]]:
    forms: dict[str, list[str]] = {}
    for group in listed.split(";"):
        for word in set(group.replace(",", " ").split()):
            forms.setdefault(word, []).extend(form.strip() for form in group.split(","))
    return forms


SAME_THING = _forms_by_word(_SAME_THING)
"""For each word of a group above, the forms that support it."""
ALSO_WORDS = frozenset({"us", "it", "er", "la", "un", "ed", "ca", "wa", "il"})
"""Where a text has capitals, these count only in capitals."""
SHORT_DAYS = frozenset({"sat", "sun", "wed"})
NAMES_IN_TITLE_CASE = SHORT_DAYS | frozenset({"bob", "rob", "sue", "nick", "mike"})
"""Likewise, these count only with a capital."""
