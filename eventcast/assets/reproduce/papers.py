"""The papers that can be reproduced."""

from eventcast.assets.atomic import replacing
from eventcast.assets.reports.pages.page import render
from eventcast.assets.reproduce import ding2015, stocknet, wu2018
from eventcast.assets.reproduce.paper import Reproduction
from eventcast.assets.settings_file import nearest
from eventcast.assets.study import Study
from eventcast.errors import EventcastError

PAPERS = {"ding2015": ding2015, "wu2018": wu2018, "stocknet": stocknet}


def reproduce(study: Study, name: str, seeds: int) -> Reproduction:
    if name not in PAPERS:
        raise EventcastError(f"There is no paper {name!r}. {nearest(name, PAPERS)}")
    result = Reproduction(PAPERS[name].sections(study, seeds), study.reports / f"{name}.html")
    with replacing(result.page) as draft:
        draft.write_text(render(f"Reproducing {name}", result.sections, str(PAPERS[name].__doc__)), encoding="utf-8")
    return result
