"""The scenarios that the manual prints are ones that run."""

import re


def test_each_scenario_in_the_manual_runs_with_no_warning_or_miss(lockstep, root):
    examples = [
        text for page in root.glob("docs/*.md") for text in re.findall(r"```yaml\n(.*?)```", page.read_text(), re.S)
    ]
    assert examples
    for example in examples:
        (lockstep.folder / "example.yaml").write_text(example)
        assert lockstep("run", "example.yaml", "--force", "--quiet") == ""


def test_the_python_in_the_manual_runs(lockstep, root, monkeypatch):
    (lockstep.folder / "scenarios").symlink_to(root / "scenarios")
    monkeypatch.chdir(lockstep.folder)
    names = {}
    exec(re.search(r"```python\n(.*?)```", (root / "docs/results.md").read_text(), re.S)[1], names)
    assert names["last"].shape == (len(names["y"]), len(names["x"]))
