"""What the sentence splitter knows of each language. Entries are lower case, without a last dot."""

from dataclasses import dataclass
from functools import cache

# These lead up to the next word, so no sentence ends with one.
_LEADING = {
    "": "dr prof mr mrs ms st vs cf e.g i.e ca approx",
    "en": "messrs mme mt ft gen gov sen sens rep reps rev hon lt col maj capt cmdr sgt cpl pvt adm "
    "brig pres supt insp det atty asst amb msgr fr viz v incl excl esp",
    "de": "abs allg betr bspw bzgl bzw d.h dipl ehem einschl entspr evtl exkl fr frl gem ggf ggfs "
    "ggü geb gest hr hrn hrsg ing inkl insb insbes jur kath ev lit lt med mind nat phil rd rer "
    "sog stellv stv urt beschl vgl z.b zzgl abzgl dt engl franz lat verh tel az max min",
    "es": "sr sra srta sres dra dña lic ing arq gral av avda ej aprox ee sto sta excmo ilmo",
    "fr": "mm mme mmes mlle mgr me pr ste av bd env ex",
    "it": "sig sigg dott avv ing on geom arch es",
    "nl": "dhr mevr mw drs ir ing bijv bv resp zgn o.a d.w.z",
    "pl": "ul al np tzw tj m.in mgr inż hab ks św ok godz im",
    "pt": "sr sra srs sras srta dra drs profa eng exmo exma av ex p.ex gen cel dep sen gov pe "
    "sto sta",
    "ru": "ул им св проф акад т.е т.к напр см ок гр тов",
}
# A sentence may end with these, but only a word that often starts one shows that it has.
_MAY_END = {
    "": "al inc ltd co corp jr sr ph.d",
    "en": "bros dept univ assn assoc govt ave blvd rd hwy eq fig figs est mfg intl natl ibid id op "
    "cit ed eds esq jan feb mar apr jun jul aug sep sept oct nov dec tue tues thu thur thurs fri "
    "calif fla ariz colo conn ga kan ky md mich minn neb nev okla tenn va vt wis wyo "
    "mon wed lb lbs oz sq hr hrs yr yrs fed civ crim supp cir app ct stat reg regs const ann evid",
    "de": "abb abt anm aufl bd bhf bsp ebd ff jh jhd kap mio mrd nr pkt rn std str tab tsd ziff zt "
    "chr mo di mi do sa jan feb febr apr aug sept okt nov dez ges verf vors fa fam proz",
    "es": "uu ud uds vd cía dpto ene feb abr ago sept oct nov dic",
    "fr": "j.-c cie janv févr avr juil sept oct nov déc",
    "pt": "ltda cia jan fev abr jun jul ago nov séc",
    "ru": "гг руб тыс млн млрд др пр стр",
}
# These are abbreviations before a number, and may be ordinary words elsewhere.
_BEFORE_A_NUMBER = {
    "": "nos nr vol vols art arts pp fig figs tab sec secs tel ch chap cap ref refs max min",
    "en": "cl para paras par ss subs subsec sect sch sched pt ex exh ext apt rm ste pg eqs ver "
    "avg ord doc",
    "es": "pág págs núm",
    "fr": "éd",
    "it": "pag",
    "nl": "blz",
    "pt": "pág págs nº núm",
}
_STARTERS = {
    "en": "the a an this that these those there it its he she they we i you his her their our my "
    "your but and or so yet however meanwhile then thus also still now in on at for from with by "
    "as after before since if when while although though because what who why how where which some "
    "many most all any each both no not neither nobody one other another such here later earlier "
    "today yesterday please see let did do does is are was were under according despite during "
    "to even only instead",
    "de": "der die das den dem des ein eine einer einem einen er sie es wir ich ihr man sein seine "
    "ihre unser unsere dies diese dieser dieses und aber doch denn oder auch so da dann danach "
    "dabei damit daher deshalb dafür dazu darauf davon zudem außerdem allerdings dennoch im in am "
    "an auf aus bei beim mit nach seit von vom vor zu zum zur für um über unter bis ab laut wer "
    "was wie wo warum wenn als ob weil nun jetzt hier dort heute gestern nicht nur noch schon "
    "alle viele kein keine mehr trotz wegen während zuletzt zuvor bitte insgesamt",
    "es": "el la los las un una este esta esto ese él ella ellos se su sus en por para con pero y "
    "no sin según además cuando si es lo",
    "fr": "le la les l un une des ce cet cette ces c il elle ils elles on nous je en dans pour par "
    "mais et selon après si",
    "it": "il lo la i gli le l un una questo questa lui lei in per con ma e non secondo dopo",
    "nl": "de het een dit dat deze die hij zij ze we ik er in op voor met maar en ook volgens na",
    "pt": "o a os as um uma este esta isso esse essa ele ela eles elas em no na por para com mas e "
    "não segundo após se",
    "ru": "он она они оно мы я это этот эта в на по но и а как если после при однако",
}


@dataclass(frozen=True)
class Abbreviations:
    leading: frozenset[str]
    may_end: frozenset[str]
    before_a_number: frozenset[str]
    starters: frozenset[str]


@cache
def abbreviations_of(language: str) -> Abbreviations:
    """A language without lists of its own has those of English."""
    code = language if language in _LEADING else "en"
    tables = (_LEADING, _MAY_END, _BEFORE_A_NUMBER, _STARTERS)
    return Abbreviations(*(frozenset(f"{t.get('', '')} {t.get(code, '')}".split()) for t in tables))
