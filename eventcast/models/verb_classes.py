"""Classes of verbs that say much the same in a business headline. The classes are model-labelled."""

import snowballstemmer

# A class is named by its first verb. Regular forms are found by their stem; irregular ones are listed.
CLASSES = (
    "rise rose risen gain climb jump surge soar rally advance rebound recover grow grew grown leap spike",
    "fall fell fallen drop slip slide slid tumble plunge slump sink sank sunk decline dip retreat shrink",
    "raise lift boost hike increase upgrade expand double widen",
    "cut lower reduce slash trim downgrade pare shed narrow",
    "beat beaten top exceed surpass outperform",
    "miss trail lag disappoint underperform",
    "buy bought acquire purchase merge",
    "sell sold divest unload spin spun",
    "say said tell told report post announce state disclose reveal show shown",
    "expect see saw seen forecast predict project estimate",
    "warn fear worry caution threaten",
    "plan aim intend prepare consider mull weigh eye explore",
    "seek sought ask urge request demand propose bid offer",
    "sue accuse charge indict allege blame",
    "probe investigate examine review question subpoena",
    "agree settle sign accept resolve",
    "approve clear allow back support endorse okay",
    "reject deny refuse block ban oppose veto dismiss",
    "win won get got secure receive land",
    "lose lost forfeit",
    "launch unveil introduce release start begin began begun open",
    "end stop halt suspend close shut cancel scrap abandon exit withdraw withdrew withdrawn recall",
    "delay postpone defer stall",
    "name appoint hire pick elect nominate",
    "resign quit retire leave left oust fire",
    "keep kept hold held maintain affirm reaffirm retain remain stay",
    "hurt hit harm damage drag dent",
    "help aid rescue save fuel spur buoy",
    "fail collapse default struggle",
    "pay paid spend spent invest fund",
)
FUNCTION_WORDS = {
    "to",
    "will",
    "be",
    "is",
    "are",
    "was",
    "were",
    "been",
    "has",
    "have",
    "had",
    "do",
    "does",
    "did",
}

_stem = snowballstemmer.stemmer("english").stemWord
_CLASS_OF = {_stem(verb): verbs.split()[0] for verbs in CLASSES for verb in verbs.split()}


def verb_class(action: list[str]) -> str:
    """The class of an action's first listed verb, or else its stems. A negation is kept."""
    stems = [_stem(word) for word in action if word not in FUNCTION_WORDS and word != "not"]
    named = next((_CLASS_OF[stem] for stem in stems if stem in _CLASS_OF), " ".join(stems) or "be")
    return f"not {named}" if "not" in action else named
