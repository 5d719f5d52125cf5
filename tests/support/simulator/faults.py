"""Ten faults that the product once had, put back one at a time in a copy of the source.

python -m tests.support.simulator.faults [--seeds COUNT] [NAME]...
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.processes import ROOT

#: Each is one or more patches: a file, a text that it holds once, and what takes its place.
FAULTS = {
    "one wild reading mobilises": [
        ("workers/forecast/correction/screening.py", "own[name].where(borne_out)", "own[name]"),
        (
            "workers/forecast/correction/screening.py",
            "JUMP_INTO_C = 4, 30",
            "JUMP_INTO_C = 999, 30",
        ),
        (
            "workers/forecast/correction/doubts.py",
            "days.assign(doubt=doubt, grave=grave)",
            "days.assign(doubt=(doubt := doubt.where(grave & False)), grave=False)",
        ),
    ],
    "health ignores what never arrived": [
        ("daemon/health.py", "not unreached.overdue(connection, settings, now)", "True"),
    ],
    "an SMS waits for ever on lookups": [
        ("alerts/outbox/outcomes.py", "if abs(now - since) >= LOOKUP_PATIENCE", "if False"),
    ],
    "repeats without end": [("alerts/outbox/repeats.py", "MOST_COPIES = 3", "MOST_COPIES = 999")],
    "a reply of zeros is believed": [
        ("workers/fetch/sense.py", "needed[wrong] = np.nan", "pass"),
        ("workers/fetch/sense.py", "PLUNGE_C = 20", "PLUNGE_C = 999"),
    ],
    "with only a robot, emergencies go to the console": [
        ("alerts/patrol/notices.py", 'each.audience == "group"', "False"),
    ],
    "a second emergency tells nobody": [
        (
            "alerts/patrol/results.py",
            "        was = standing[key]\n",
            "        was = standing[key]\n"
            "        if entry.outcome == EMERGENCY == was.outcome:\n"
            "            saved.append((entry, Saved.REPEAT))\n"
            "            continue\n",
        ),
    ],
    "away, corrected to fine, stays away": [
        ("alerts/patrol/results.py", "elif name in replaced and name not in after:", "elif False:"),
        ("alerts/patrol/results.py", "if visit.away_until or at_home:", "if visit.away_until:"),
    ],
    "a worker who is off keeps those who did not answer": [
        (
            "alerts/patrol/drawing/draw.py",
            "each.outcome == NO_ANSWER and each.carer != carer",
            "False",
        ),
    ],
    "a declaration on a severe day tells nobody": [
        (
            "alerts/warnings/rules.py",
            "if now.due and now.declared",
            "if now.due > told.level and now.declared",
        ),
    ],
}
#: Only these set-ups reach the patched code, so the other seeds are passed over.
NEEDS = {
    "one wild reading mobilises": "Sensor: spiking",
    "an SMS waits for ever on lookups": "sms",
    "with only a robot, emergencies go to the console": "Channels: robot.",
}


def patched(name):
    """Each file that the fault touches, with its new text."""
    texts = {}
    for file, old, new in FAULTS[name]:
        text = texts.get(file) or (ROOT / file).read_text()
        assert text.count(old) == 1, f"{file} no longer holds {old!r} once"
        texts[file] = text.replace(old, new)
    return texts


def caught(name, seeds):
    """The first failure's first line, if there is one."""
    with tempfile.TemporaryDirectory() as folder:
        for package in ("alerts", "daemon", "db", "migrations", "workers", "tests/support"):
            shutil.copytree(ROOT / package, Path(folder, package))
        for file, text in patched(name).items():
            Path(folder, file).write_text(text)
        command = [sys.executable, "-m", __package__, "--seeds", str(seeds), "--stop"]
        command += ["--only", NEEDS.get(name, "")]
        ran = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    found = re.match(r"Seed (\d+).*Promise.*", ran.stdout)
    assert found or not ran.returncode, ran.stdout + ran.stderr
    if found:
        control = [sys.executable, "-m", __package__, "--first", found[1]]
        ran = subprocess.run(control, cwd=ROOT, capture_output=True, text=True, check=False)
        assert not ran.returncode, f"The seed fails without the fault too.\n{ran.stdout}"
    return found and found[0]


def main():
    parser = argparse.ArgumentParser(description="See which old faults the simulator catches.")
    parser.add_argument("names", nargs="*", metavar="NAME", help="a part of a fault's name")
    parser.add_argument("--seeds", type=int, default=1000, help="to choose from")
    options = parser.parse_args()
    names = [each for each in FAULTS if any(part in each for part in options.names or [""])]
    count = 0
    for name in names:
        count += bool(line := caught(name, options.seeds))
        print(f"{name}: {line or 'MISSED'}", flush=True)
    print(f"Caught {count} of {len(names)}.")


if __name__ == "__main__":
    main()
