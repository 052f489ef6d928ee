"""The English word lists that the local extractor's rules share."""

import re


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def any_of(choices: frozenset[str]) -> str:
    """A pattern for one whole word of these."""
    return rf"(?:{'|'.join(sorted(choices))})\b"


PRONOUNS = words("he she it they his her its their him them this these those that")
SPEAKERS = words("i we you me my our your us mine ours yours myself yourself")
MODALS = words("may must shall should can cannot could might will would")
AUXILIARIES = words("is are was were has have had does do did")
PREPOSITIONS = words(
    """aboard about above across after against along alongside amid among amongst around as at before behind
    below beneath beside besides between beyond by despite down during for from in inside into like near of
    off on onto out outside over past per since through throughout till to toward towards under unlike until
    up upon versus via with within without"""
)
QUANTIFIERS = words(
    """all another any anybody anyone anything both certain each either enough every everybody everyone
    everything few fewer half least less many more most much neither no nobody none nothing one only other
    others same several some somebody someone something such various two three four five six seven eight
    nine ten eleven twelve twenty thirty forty fifty hundreds thousands"""
)
ADVERBS = words(
    """accordingly actually additionally afterward afterwards again almost already also alternatively always
    apparently approximately certainly clearly consequently conversely currently earlier elsewhere even
    eventually ever finally formerly fortunately further furthermore generally hence here historically
    however immediately indeed initially instead just lastly later likewise maybe meanwhile moreover
    naturally nearly never nevertheless next nonetheless normally not now occasionally often once originally
    otherwise perhaps possibly presently previously probably quite rather really recently shortly similarly
    sometimes soon specifically still subsequently suddenly surely then there thereafter therefore thus
    today together tomorrow tonight too traditionally typically ultimately unfortunately usually very well
    yesterday yet"""
)
FUNCTION_WORDS = (
    PRONOUNS | SPEAKERS | MODALS | AUXILIARIES | PREPOSITIONS | QUANTIFIERS | ADVERBS
    | words(
        """a an the and but or nor so if unless except although though because while whilst whereas whether
        when whenever where wherever why how what whatever which whichever who whoever whom whose than am be
        been being having yes oh ah alas please"""
    )
)  # fmt: skip
# Verbs that often open a sentence just before a name, as in "Following World War II" and "See Table 2".
OPENERS = words(
    """according ask assuming based born call come concerning consider considering contact dear email ensure
    following given including leaving let look note notify notwithstanding pray provided pursuant regarding
    see send starring submit suppose take tell thank use using visit"""
)
REPORTING = words(
    """agree allege argue assume believe claim deny doubt expect fear feel find hope insist know propose
    report say show state suggest suppose suspect think warn"""
)
# Words that are no name when they stand alone at the start of a sentence.
ORDINARY = words(
    """access address apart background cash chapter data date death due early evidence example failure
    figure filming first food good last life love money music name overall part payment people police prior
    production research sales second section source staff step summary table third time total water work"""
)
IRREGULAR_PAST = words(
    """became began bought brought built came chose drew fell fought found gave grew held kept knew led left
    lost made met paid ran rose said sang sat saw sent sold spent spoke stood taught told took went won
    wrote"""
)
IRREGULAR_PARTICIPLES = words(
    """born bought built chosen drawn found given held kept known led made paid run sent set shot shown sold
    spoken sung taken taught won written"""
)
MONTHS = words(
    """january february march april may june july august september october november december jan feb mar apr
    jun jul aug sep sept oct nov dec"""
)
CALENDAR = MONTHS | words("monday tuesday wednesday thursday friday saturday sunday ad bc bce ce")
# Capitalised, but on their own they describe a thing and do not name one.
ADJECTIVES = words(
    """african american anglo arab arabian argentine argentinian asian australian austrian belgian born
    brazilian british bulgarian canadian central chilean chinese colombian croatian cuban czech danish dutch
    east eastern egyptian english european filipino finnish french german greek hungarian indian indonesian
    iranian irish israeli italian japanese korean language mexican nigerian north northern norwegian
    pakistani polish portuguese romanian russian saudi scottish serbian south southern soviet spanish
    swedish swiss taiwanese thai turkish ukrainian vietnamese welsh west western"""
)
HONORIFICS = words("Mr Mrs Ms Miss Dr Prof Rev Sir")
SHORT_FORMS = HONORIFICS | words("St Ste Mt Ft Gen Col Capt Lt Sgt Gov Sen Rep Hon Fr Bros")
# Words that may stand between the capitalised words of any name.
PARTICLES = words(
    """of the & + al bin bint ibn ben ap af av da das de degli dei del della delle den der des di do dos du
    el en la las le les los sur ten ter upon van vom von y zu zur"""
)
# Words that stay small inside the title of a work.
SMALL_WORDS = PARTICLES | words("a an and as at by for from in into is on or to with")
INSTITUTIONS = words(
    """Academy Act Administration Agency Archive Association Authority Award Awards Board Bureau Center
    Centre College Commission Committee Convention Council Department Federation Foundation Fund Institute
    Minister Ministry Museum Network Office Organisation Organization Prize School Secretary Service
    Society"""
)
RANKS = words(
    """Baron Baroness Count Countess Duchess Duke Earl Elector Landgrave Margrave Marquess Prince Princess
    Viscount"""
)
# After these a possessive is part of the name, as in "Guy's Hospital".
NAMED_AFTER = words(
    "Abbey Bay Cathedral Choice Church College Cross Cup Day Hospital Island Party Republic School University"
)


def singular(noun: str) -> str:
    """Of a regular plural.

    >>> [*map(singular, ["orders", "pantries", "branches", "addresses", "status", "staff"])]
    ['order', 'pantry', 'branch', 'address', 'status', 'staff']
    """
    return re.sub(r"(?:(?<=ch|sh|ss)e|(?<=x)e|(?<=\w\w[^\Wsui]))s$", "", re.sub(r"(?<=\w\w)ies$", "y", noun))
