"""The study's report."""

from eventcast.assets.reports.page import Banner, Notice, Section, render
from eventcast.assets.reports.summary import findings
from eventcast.assets.settings import Settings
from eventcast.assets.warehouse import Warehouse


def render_report(warehouse: Warehouse, settings: Settings, notes: list[str]) -> str:
    banners = [Banner(*finding) for finding in findings(warehouse, settings)]
    return render(settings.title or "eventcast report", [Section("Verdict", [Notice(notes), *banners])])
