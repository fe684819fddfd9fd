"""Reads the folders that Lockstep writes, and runs it from Python.

run = lockstep.open("runs/island_swell")
run.results["max_runup"], run.series["gauges.reef.eta"], run.fields["eta"][-1]
"""

from lockstep.arrays import Array, Result
from lockstep.errors import LockstepError
from lockstep.field import Field
from lockstep.folders import open
from lockstep.program import run
from lockstep.run_folder import Run, Table
from lockstep.sweep_folder import Sweep

__all__ = ["Array", "Field", "LockstepError", "Result", "Run", "Sweep", "Table", "open", "run"]
