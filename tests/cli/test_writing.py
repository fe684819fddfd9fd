"""The commands that help to write a scenario: new, describe and schema."""

import json
import re

import jsonschema
import pytest
import yaml


def modules(lockstep):
    return json.loads(lockstep("schema"))["definitions"]


@pytest.fixture
def validator(lockstep):
    schema = json.loads(lockstep("schema"))
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


def test_each_starter_is_commented_and_runs_with_no_warning(lockstep, validator):
    for name in modules(lockstep):
        lockstep("new", name, f"{name}.yaml")
        text = (lockstep.folder / f"{name}.yaml").read_text()
        assert text == lockstep("new", name.upper())
        assert text.count("#") >= 4
        assert lockstep("run", f"{name}.yaml", "--quiet") == ""
        validator.validate(yaml.safe_load(text))
        validator.validate(yaml.safe_load((lockstep.folder / "runs" / name / "scenario.yaml").read_text()))


def test_new_keeps_a_file_that_exists(lockstep):
    before = (lockstep.folder / "s.yaml").read_text()
    assert "the file exists" in lockstep("new", "waves", "s.yaml", status=2)
    assert (lockstep.folder / "s.yaml").read_text() == before
    assert 'did you mean "waves"' in lockstep("new", "wave", status=2)


def test_describe_gives_unit_default_and_help_of_one_key(lockstep):
    printed = lockstep("describe", "waves.dry_depth")
    assert re.search(r"dry_depth  \(m, .*default 0.1 mm\)\n +Cells no deeper", printed)
    assert "grid" not in printed
    assert "signals.NAME.impedance" in lockstep("describe", "josephson.model.signals.mine.impedance")
    assert "switching.mean  (A)" in lockstep("describe", "josephson.switching")
    assert "time.steps" in lockstep("describe", "time")
    assert 'did you mean "friction"' in lockstep("describe", "waves.fricton", status=2)


def test_the_reference_pages_are_up_to_date(lockstep, root):
    for page, topic in [("scenario", []), *((name, [name]) for name in modules(lockstep))]:
        stored = (root / f"docs/reference/{page}.md").read_text()
        assert stored == lockstep("describe", *topic, "--markdown"), f"write docs/reference/{page}.md anew"


def test_the_schema_accepts_every_scenario_that_is_shipped_or_printed(root, validator):
    texts = [path.read_text() for path in root.glob("scenarios/*/*.yaml")]
    assert len(texts) >= 18
    texts += [
        text for page in root.glob("docs/*.md") for text in re.findall(r"```yaml\n(.*?)```", page.read_text(), re.S)
    ]
    for text in texts:
        validator.validate(yaml.safe_load(text))


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("resistance: 60 ohm", "resistence: 60 ohm"),
        ("resistance: 60 ohm", "resistance: high"),
        ("resistance: 60 ohm", "damping: 1"),
        ("resistance: 60 ohm, ", ""),
        ("type: escape", "type: flight"),
        ("type: escape", "type: iv"),
        ("traces: 2", "traces: -2"),
        ("traces: 2", "traces: 2.5"),
        ("physics: josephson", "physics: waves"),
        ("series:", "serie:"),
        ("within: 16 nA", "witin: 16 nA"),
    ],
)
def test_the_schema_refuses_a_slip(root, validator, right, wrong):
    text = (root / "scenarios/josephson/fast_ramp.yaml").read_text()
    assert not validator.is_valid(yaml.safe_load(text.replace(right, wrong)))


def test_the_schema_has_help_to_show_for_a_key(validator):
    dry_depth = validator.schema["definitions"]["waves"]["properties"]["dry_depth"]
    assert dry_depth["description"].startswith("Cells no deeper than this are dry. Takes: m")
    assert dry_depth["default"] == "0.1 mm"
