"""A storage ring, as its users drive it."""

import numpy as np

import lockstep as package


def test_a_beam_has_a_report_and_a_table_of_bunches(lockstep):
    lockstep("new", "beams", "s.yaml", "--force")
    lockstep("run", "s.yaml", "-o", "out", "--report")
    assert "The longitudinal phase space" in (lockstep.folder / "out/report.html").read_text()
    run = package.open(lockstep.folder / "out")
    assert run.tables["bunches"]["mean_tau"].unit == "s"
    assert np.isfinite(run.tables["bunches"]["mean_tau"]).all()


def test_a_beam_that_is_lost_cannot_be_extended(lockstep):
    lockstep("new", "beams", "s.yaml", "--force")
    lockstep.run("out", "model.aperture={type: ellipse, half_size: [1 nm, 1 nm]}")
    assert lockstep.summary("out")["results"]["survival"]["value"] == 0
    assert "it cannot be extended" in lockstep("resume", "out", "--set=time.steps=99999", status=2)
