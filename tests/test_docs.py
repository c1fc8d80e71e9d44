"""Runs the examples on each page, in order, in a folder of their own.

A block with `title="name"` is written to that file. In a `console` block, each `$ enumerator` line must succeed,
and each line shown below it must be in its output; a line that ends in … is matched up to there.
"""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


def squeezed(text):
    return " ".join(re.sub("─+", "─", text).split())


@pytest.mark.parametrize("page", [p for p in PAGES if BLOCK.search(p.read_text("utf-8"))], ids=lambda page: page.name)
def test_the_examples_run_and_show_true_output(page, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for language, title, body in BLOCK.findall(page.read_text("utf-8")):
        if title:
            Path(title).write_text(body, encoding="utf-8")
        elif language == "python":
            exec(body, namespace)
        elif language == "console":
            for example in re.split(r"^\$ ", body.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
                command, *shown = example.splitlines()
                program, *arguments = shlex.split(command, comments=True)
                assert program == "enumerator"
                result = run(*arguments)
                assert result.status == 0, f"{command}\n{result.err}"
                output = squeezed(result.out + result.err)
                assert [line for line in shown if squeezed(line).removesuffix("…") not in output] == [], command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", BLOCK.sub("", page.read_text("utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []
