import json

import page
import pytest
import yaml


def test_each_shipped_expectation_has_a_kind(root):
    shipped = {page.case_of(file): yaml.safe_load(file.read_text()) for file in root.glob("scenarios/*/*.yaml")}
    assert set(shipped) == {case for case in page.REFERENCES if "/cases/" not in case}
    for case, scenario in shipped.items():
        for entry in scenario["expect"]:
            assert page.kind_of(case, str(entry.get("result") or entry["curve"])) in page.KINDS
            assert entry["source"]


def test_the_page_shows_a_miss_and_what_did_not_run(lockstep):
    (lockstep.folder / "waves").mkdir()
    (lockstep.folder / "s.yaml").rename(lockstep.folder / "waves/lake_at_rest.yaml")
    changes = ("--set=expect.0.value=1", "--set=sweep.seed=[4, 5]")
    lockstep("verify", "waves", *changes, "--json=out.json", status=1)
    text = page.page(page.read_runs([lockstep.folder / "out.json"]))
    rows = [line for line in text.splitlines() if line.startswith("| `volume_change`")]
    assert len(rows) == 2
    assert "seed = 5 | **MISS** " in rows[1]
    assert rows[1].endswith('| exact | conservation \\<of> "mass" |')
    assert "`waves/standing_wave`" in text.partition("Not run for this page")[2]


def test_a_case_that_is_not_listed_is_refused(tmp_path):
    (tmp_path / "out.json").write_text(json.dumps({"build": "commit 1", "scenarios": [{"file": "waves/new.yaml"}]}))
    with pytest.raises(KeyError, match="waves/new"):
        page.read_runs([tmp_path / "out.json"])


def test_the_manual_has_the_page_of_these_cases_and_this_template(root):
    text = (root / "docs/validation.md").read_text()
    for line in (page.HERE / "template.md").read_text().splitlines():
        assert "$" in line or line in text
    assert [case for case in page.REFERENCES if case not in text] == []
    assert "**MISS**" not in text
