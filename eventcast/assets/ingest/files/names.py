"""The names that people give their columns."""

import re
from functools import lru_cache

from eventcast.assets.ingest.files.options import Kind

# The first name that a file has wins. Names are compared as `plain` spells them.
_USUAL = {
    "time": """knownat publishedat published publishedtime publishtime timepublished publishedon pubtime
        publicationtime webpublicationdate providerpublishtime firstcreated versioncreated createdat
        tweetcreatedat tweetcreated datetime timestamp created createdtime postedat posted time hour
        uhrzeit heure hora""",
    "date": """publisheddate publishdate datepublished publicationdate pubdate articledate newsdate postdate
        releasedate tweetdate createddate seendate date dates session tradedate tradingdate pricedate
        observationdate datadate dlycaldt dt ts day datum fecha t indexlevel0""",
    "zone": "timezone tz",
    "text": """headline headlines headlinetext newsheadline title titles articletitle newstitle webtitle
        heading fulltext tweettext tweet tweets rawcontent text news content body message schlagzeile titular""",
    "ticker": """ticker tickers symbol symbols tickersymbol stocksymbol stockticker stock stocks stockname
        tic sym relatedtickers related""",
    "id": "tweetid idstr id statusid",
    "open": "open openprice openingprice opening pxopen o eröffnung erster ouverture apertura",
    "high": "high highprice pxhigh h hoch plushaut máximo",
    "low": "low lowprice pxlow l tief plusbas mínimo",
    "close": """close closeprice closingprice closing closelast pxlast last lastprice price c schlusskurs schluss
        zuletzt clôture dernier cierre último""",
    "adj_close": "adjclose adjustedclose closeadj closeadjusted adjcloseprice adjustedcloseprice adjusted",
}
PRICE_ROLES = ("open", "high", "low", "close", "adj_close")


def _usual(*roles: str) -> dict[str, list[str]]:
    return {role: _USUAL[role].split() for role in ("date", "time", "ticker", *roles)}


NAMES: dict[Kind, dict[str, list[str]]] = {
    "headlines": _usual("zone", "text"),
    "tweets": _usual("zone", "text", "id"),
    "prices": _usual(*PRICE_ROLES) | {"ticker": [*_USUAL["ticker"].split(), "code", "name"]},
}
HEADLINE_SIGNS = re.compile(r"headline|title")
TWEET_SIGNS = re.compile(r"tweet|idstr|authorid|conversationid|screenname|username|cashtags")
NUMBERED_HEADLINE = re.compile(r"(top|headline|title|news)\d+")
TICKER = re.compile(r"(?=.*[A-Z])\^?[A-Z0-9&]{1,10}([.=-][A-Z]{1,3})*")
ZONE_IN_NAME = re.compile(r"(?:[ _(\[](?i:utc|gmt|et)|(?<=[a-z])(?:UTC|GMT))(?=[)\]]?\s*$)")
_ROLE_OF_FIELD = {plain: role for role in PRICE_ROLES for plain in NAMES["prices"][role] if len(plain) > 2}


@lru_cache(10_000)
def plain(name: str) -> str:
    """`Adj. Close**`, `5. adj close` and `Adj Close (USD)` are all `adjclose`."""
    name = ZONE_IN_NAME.sub("", name.strip()[:100]).lower()
    return re.sub(r"^\d\. |(?<=\w)\s*[(\[](?!adj).*[)\]]$|[ _](usd|ms|est)$|[\W_]", "", name)


def price_of_ticker(name: str) -> tuple[str, str] | None:
    """The role and the ticker in `AAPL.Open`, `Close_AAPL` or `('Close', 'AAPL')`."""
    words = re.sub(r"[()']", "", name[:100]).strip()
    for gap in re.finditer(r", |[._ ]", words):
        left, right = words[: gap.start()], words[gap.end() :]
        for field, ticker in ((left, right), (right, left)):
            if TICKER.fullmatch(ticker) and plain(field) in _ROLE_OF_FIELD:
                return _ROLE_OF_FIELD[plain(field)], ticker
    return None
