"""A library's report as a file."""

import json

from citelens.exporters.json_files import inert
from citelens.exporters.library.page import write_html
from citelens.exporters.library.table import write_csv
from citelens.library.metrics.finder import Finder
from citelens.library.metrics.report import Report

MEDIA_TYPES = {"json": "application/json", "csv": "text/csv", "html": "text/html"}


def report_file(report: Report, finder: Finder, name: str) -> str:
    if name == "json":
        # One line for each part: indenting would take longer than measuring.
        written = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
        parts = (f"{written(key)}: {inert(written(value))}" for key, value in report.to_dict().items())
        return "{\n" + ",\n".join(parts) + "\n}\n"
    return write_csv(report) if name == "csv" else write_html(report, finder)
