"""The JSON report."""

import json
from dataclasses import asdict

from xeprove.model.result import Report


def render(report: Report) -> str:
    results = [asdict(result) for result in report.results]
    for result in results:
        if example := result["counterexample"]:
            example.update(example.pop("values"))
    return json.dumps({"format": 1, "results": results}) + "\n"
