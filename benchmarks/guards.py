"""Suggests a guard for llvm22 and for weakened rule files, and holds each against brute force.

python benchmarks/guards.py [--max-rank N] [--only NAME]... [SPEC...]

A guarded file must accept just the sound layouts that its rules accepted: among small ones, and among
those of specs/ and of any further specs.
"""

import sys
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path

import xeprove

ROOT = Path(__file__).parents[1]


def sound_checks(specs: list[Path], rules: Path) -> set[tuple[str, int]]:
    """The layout checks that are accepted and have every property."""
    results = xeprove.check(*specs, rules=rules, timeout=600).results
    accepted = {(each.file, each.line) for each in results if each.property == "accepted"}
    return accepted - {(each.file, each.line) for each in results if each.verdict != "proved"}


def main() -> int:
    sys.path.insert(0, str(ROOT))
    from tests.properties.guards.weakened import WEAKENED
    from tests.properties.layout import agreement, oracle

    files = {"llvm22": 'extends = "llvm22"\n', **WEAKENED}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("specs", nargs="*", type=Path)
    parser.add_argument("--max-rank", type=int, default=3)
    parser.add_argument("--only", action="append", choices=files)
    arguments = parser.parse_args()

    specs, failures = [ROOT / "specs" / "layout.yaml", *arguments.specs], 0
    reference = oracle.run_rules()
    samples = list(agreement.samples(arguments.max_rank))
    # No file changes a formula, so soundness is the same under all.
    verdicts = ({**oracle.verdicts(reference, *each), "accepted": True} for each in samples)
    is_sound = [all(each.values()) for each in verdicts]
    for name in arguments.only or files:
        with tempfile.TemporaryDirectory() as folder:
            rules, guarded, start = Path(folder, "rules.py"), Path(folder, "guarded.py"), time.process_time()
            rules.write_text(files[name])
            report = xeprove.prove(
                rules, max_rank=arguments.max_rank, only="layout", suggest=guarded, timeout=600
            )
            print(f"{name}: {time.process_time() - start:.0f} s of CPU")
            note = report.notes[-1].splitlines()
            print(*(line for line in note if line.lstrip().startswith(("with ", "With ", "It "))), sep="\n")
            if not guarded.exists():
                print(*note, sep="\n", flush=True)
                failures += 1
                continue
            texts = oracle.with_parents(files[name])
            before, after = oracle.run_rules(*texts), oracle.run_rules(*texts, guarded.read_text())
            wrong = sum(
                oracle.accepted(after, *each) != (sound and oracle.accepted(before, *each))
                for each, sound in zip(samples, is_sound)
            )
            wanted = sound_checks(specs, rules)
            lost = wanted - sound_checks(specs, guarded)
            print(
                f"  {wrong} of {len(samples)} samples wrong; {len(lost)} of {len(wanted)} sound checks lost",
                flush=True,
            )
            failures += bool(wrong or lost)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
