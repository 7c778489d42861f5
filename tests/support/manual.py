"""The fenced examples and the links of the README and the docs, and running examples as a user would."""

from __future__ import annotations

import os
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


class Example(NamedTuple):
    page: str
    heading: str
    language: str
    text: str


def examples(page):
    found, heading = [], ""
    for match in re.finditer(r"^#+ ([^\n]*)$|^ *```(\w*)\n(.*?)^ *```$", page.read_text(), re.M | re.S):
        if match[1]:
            heading = match[1]
        else:
            found.append(Example(page.name, heading, match[2], match[3]))
    return found


def without_examples(text):
    return re.sub(r"(?s)```.*?```", "", text)


def links(page):
    """The file and the anchor of each relative link. The anchor is empty if the link has none."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", without_examples(page.read_text()))
    return [((page.parent / target).resolve() if target else page, anchor) for target, anchor in found]


def anchors(page):
    """The anchor of each heading, as GitHub spells it."""
    headings = re.findall(r"(?m)^#+ (.*)", without_examples(page.read_text()))
    titles = (re.sub(r"\]\([^)]*\)", "", heading) for heading in headings)
    return [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]


def installing(heading, language="sh"):
    """The examples under one heading of install.md."""
    page = examples(ROOT / "docs/install.md")
    return [example.text for example in page if (example.heading, example.language) == (heading, language)]


def first_example():
    return next(example.text for example in examples(ROOT / "README.md") if example.language == "c")


def shell(script, folder, **environment):
    """What the script printed. It fails the test if any of its commands fails."""
    done = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", script],
        cwd=folder,
        env={**os.environ, **{name: str(value) for name, value in environment.items()}},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == 0, f"status {done.returncode} from:\n{script}\n{done.stdout[-6000:]}"
    return done.stdout
