from pathlib import Path

import yaml

from xeprove.commands.prove import diff, prove
from xeprove.frontends.spec.reader import read_spec
from xeprove.results.verdict import Verdict
from xeprove.rules.loader import load_rules
from xeprove.runner.settings import Settings
from xeprove.smt.solver import Prover

SPECS = Path(__file__).parents[3] / "specs"


def decide(spec, rules="reference"):
    """The findings of one check, by property."""
    checks, errors = read_spec(spec if isinstance(spec, str) else yaml.safe_dump(spec), "spec.yaml")
    assert not errors
    findings = checks[0].subject.decide(load_rules(str(rules)), Prover())
    return {finding.property: finding for finding in findings}


def refuted(findings):
    """The properties that fail. All the others must be proved."""
    assert {each.verdict for each in findings.values()} <= {Verdict.PROVED, Verdict.REFUTED}
    return {name for name, each in findings.items() if each.verdict is Verdict.REFUTED}


def _by_property(report):
    assert not report.errors
    return {result.property: result for result in report.results}


def theorems(rules, group, max_rank=3):
    return _by_property(prove(str(rules), max_rank, [group], Settings()))


def differences(old, new, group, max_rank=2):
    return _by_property(diff(str(old), str(new), max_rank, [group], Settings()))


def assert_reproduces(finding):
    text = finding.counterexample.reproducers["yaml"]
    again = decide(text, yaml.safe_load(text)["rules"])
    assert again[finding.property.partition("/")[0]].verdict is Verdict.REFUTED


def rule_file(folder, text):
    path = folder / "rules.py"
    path.write_text(text)
    return path
