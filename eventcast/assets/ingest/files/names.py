"""The names that people give their columns."""

import re

from eventcast.assets.ingest.files.options import Kind

# The first name that a file has wins. Names are compared as `plain` spells them.
_USUAL = {
    "time": "knownat publishedat published publishedtime publishtime timepublished publishedon publicationtime "
    "webpublicationdate pubtime providerpublishtime firstcreated versioncreated createdat tweetcreatedat "
    "tweetcreated datetime timestamp created createdtime postedat posted releasetime time hour",
    "date": "publisheddate publishdate datepublished publicationdate pubdate articledate newsdate releasedate "
    "postdate tweetdate createddate seendate date dates session tradedate tradingdate pricedate "
    "observationdate datadate dlycaldt dt day datum fecha",
    "zone": "timezone tz",
    "text": "headline headlines headlinetext newsheadline title titles articletitle newstitle webtitle heading "
    "fulltext tweettext tweet tweets rawcontent text news content body message",
    "ticker": "ticker tickers symbol symbols tickersymbol stocksymbol stockticker stock stocks stockname tic "
    "sym relatedtickers related",
    "id": "tweetid idstr id statusid",
    "open": "open openprice openingprice opening pxopen",
    "high": "high highprice pxhigh",
    "low": "low lowprice pxlow",
    "close": "close closeprice closingprice closing closelast pxlast last lastprice price",
    "adj_close": "adjclose adjustedclose closeadj closeadjusted adjcloseprice adjustedcloseprice adjusted",
}
_TEXTS = {role: _USUAL[role].split() for role in ("date", "time", "zone", "text", "ticker")}
_PRICES = {role: names.split() for role, names in _USUAL.items() if role not in ("zone", "text", "id")}
NAMES: dict[Kind, dict[str, list[str]]] = {
    "headlines": _TEXTS,
    "tweets": _TEXTS | {"id": _USUAL["id"].split()},
    "prices": _PRICES | {"ticker": [*_PRICES["ticker"], "code", "name"]},
}
PRICE_ROLES = ("open", "high", "low", "close", "adj_close")
HEADLINE_SIGNS = re.compile(r"headline|title")
TWEET_SIGNS = re.compile(r"tweet|idstr|authorid|conversationid|screenname|username|cashtags")
NUMBERED_HEADLINE = re.compile(r"(top|headline|title|news)\d+")
TICKER = re.compile(r"\^?[A-Z][A-Z0-9]{0,5}([.=-][A-Z]{1,3})?")


def plain(name: str) -> str:
    """`Adj. Close**`, `5. adj close` and `Adj Close (USD)` are all `adjclose`."""
    bare = re.sub(
        r"^\d\. |(?<=\w)\s*[(\[](?!adj).*[)\]]$|[ _](utc|gmt|et|est|usd|ms)$", "", name.strip().lower()
    )
    return re.sub(r"[\W_]", "", bare)


def price_of_ticker(name: str) -> tuple[str, str] | None:
    """The role and ticker in `AAPL.Open`, `Close_AAPL` or `('Close', 'AAPL')`."""
    words = re.sub(r"[()']", "", name).strip()
    for gap in re.finditer(r", |[._ ]", words):
        left, right = words[: gap.start()], words[gap.end() :]
        for field, ticker in ((left, right), (right, left)):
            roles = [
                role
                for role in PRICE_ROLES
                if plain(field) in _PRICES[role][:1] + ["adjusted"] * (role == "adj_close")
            ]
            if roles and TICKER.fullmatch(ticker) and ticker not in ("PREV", "PRIOR"):
                return roles[0], ticker
    return None
