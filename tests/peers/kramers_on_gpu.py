"""Times the rates of scenarios/josephson/kramers_turnover.yaml on a GPU: Lockstep, CuPy, jax.lax.scan and diffrax.

All have the same number of trajectories, and so the same statistical error. The CuPy kernel and the scan take
Lockstep's step. diffrax has its own solvers, so give it the step at which its error is about the same. A peer's time
leaves out its imports and its compilation, and Lockstep's leaves out the time of a run with one trajectory.

    python3 tests/peers/kramers_on_gpu.py --trajectories 4194304 lockstep cupy scan diffrax
"""

import argparse
import json
import math
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

SCENARIO = Path(__file__).resolve().parents[2] / "scenarios/josephson/kramers_turnover.yaml"
EXACT_RATES = {0.02: 3.410e-4, 0.1: 7.230e-4, 0.5: 6.639e-4, 2.0: 3.053e-4, 5.0: 1.339e-4}
BIAS, TEMPERATURE, END, STOP = 0.8, 0.035, 8000.0, 2 * math.pi
MINIMUM = math.asin(BIAS)

RateOf = Callable[[float], float]

KERNEL = r"""
#include <curand_kernel.h>
extern "C" __global__ void escape(int* steps, int count, int end, float half, float loss, float kick, float bias,
                                  float start, float stop) {
    const int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index >= count) return;
    curandStatePhilox4_32_10_t random;
    curand_init(1, index, 0, &random);
    float phase = start, velocity = 0, force = 0;
    int step = 0;
    for (; step < end && fabsf(phase) < stop; step += 4) {
        const float4 four = curand_normal4(&random);
        const float normals[4] = {four.x, four.y, four.z, four.w};
        for (int k = 0; k < 4; ++k) {
            const float before = velocity + half * force;
            const float after = before - loss * before + kick * normals[k];
            phase += half * (before + after);
            force = bias - __sinf(phase);
            velocity = after + half * force;
        }
    }
    steps[index] = fabsf(phase) < stop ? end + 1 : step;
}
"""


def step_for(damping: float) -> float:
    return min(0.25, 1 / damping)


def discard_for(damping: float) -> float:
    return 10 * max(1 / damping, damping / math.cos(MINIMUM))


def bath_for(damping: float) -> tuple[float, float, float]:
    """Half the step, and the loss and the kick of the velocity in a step."""
    step = step_for(damping)
    share = damping * step / 2
    return step / 2, 2 * share / (1 + share), math.sqrt(2 * damping * TEMPERATURE * step) / (1 + share)


def rate_from_steps(steps: Any, damping: float) -> float:
    """A censored trajectory has one step more than the run."""
    end, discard = round(END / step_for(damping)), round(discard_for(damping) / step_for(damping))
    events = ((steps > discard) & (steps <= end)).mean()
    return float(events / ((steps.clip(discard, end) - discard).mean() * step_for(damping)))


def with_cupy(options: argparse.Namespace) -> RateOf:
    import cupy

    kernel = cupy.RawKernel(KERNEL, "escape", options=("--use_fast_math",), backend="nvcc")
    count = options.trajectories

    def rate_of(damping: float) -> float:
        steps = cupy.empty(count, cupy.int32)
        reals = map(cupy.float32, (*bath_for(damping), BIAS, MINIMUM, STOP))
        end = cupy.int32(round(END / step_for(damping)))
        kernel((math.ceil(count / 128),), (128,), (steps, cupy.int32(count), end, *reals))
        return rate_from_steps(steps, damping)

    return rate_of


def with_scan(options: argparse.Namespace) -> RateOf:
    import jax
    import jax.numpy as jnp

    count, fused = options.trajectories, 8

    def passage_steps(half: Any, loss: Any, kick: Any, end: int) -> Any:
        def some_steps(state: Any, key: Any) -> Any:
            phase, velocity, force, steps, alive = state
            for own_key in jax.random.split(key, fused):
                before = velocity + half * force
                after = before - loss * before + kick * jax.random.normal(own_key, (count,))
                phase = phase + half * (before + after)
                force = BIAS - jnp.sin(phase)
                velocity = after + half * force
                steps, alive = steps + alive, alive & (jnp.abs(phase) < STOP)
            return (phase, velocity, force, steps, alive), None

        zeros = jnp.zeros(count)
        start = (zeros + MINIMUM, zeros, zeros, zeros.astype(jnp.int32), zeros == 0)
        (*_, steps, alive), _ = jax.lax.scan(some_steps, start, jax.random.split(jax.random.key(1), end // fused))
        return steps + alive

    compiled = jax.jit(passage_steps, static_argnums=3)
    return lambda damping: rate_from_steps(compiled(*bath_for(damping), round(END / step_for(damping))), damping)


def with_diffrax(options: argparse.Namespace) -> RateOf:
    """An event would need a solve for each trajectory. One that has escaped never returns, so it is enough to count."""
    import diffrax
    import jax
    import jax.numpy as jnp

    count, looks = options.trajectories, 200
    solver = getattr(diffrax, options.solver)()
    area = diffrax.BrownianIncrement if options.solver in ("Euler", "Heun") else diffrax.SpaceTimeLevyArea

    @jax.jit
    def survival(damping: Any, step: Any, times: Any) -> Any:
        noise = diffrax.UnsafeBrownianPath((count,), jax.random.key(1), levy_area=area)
        # In diffrax's form the potential is in units of theta, and theta is the inverse mass.
        drift = diffrax.UnderdampedLangevinDriftTerm(
            damping, TEMPERATURE, lambda x, _: (jnp.sin(x) - BIAS) / TEMPERATURE
        )
        terms = diffrax.MultiTerm(drift, diffrax.UnderdampedLangevinDiffusionTerm(damping, TEMPERATURE, noise))
        alive = diffrax.SaveAt(ts=times, fn=lambda _, state, __: jnp.mean(state[0] < STOP))
        start = (jnp.full(count, MINIMUM), jnp.zeros(count))
        settings = {"saveat": alive, "adjoint": diffrax.ForwardMode(), "max_steps": 10**7}
        return diffrax.diffeqsolve(terms, solver, 0.0, END, step, start, **settings).ys

    def rate_of(damping: float) -> float:
        times = jnp.linspace(discard_for(damping), END, looks)
        alive = survival(damping, options.step_share * step_for(damping), times)
        return float((alive[0] - alive[-1]) / jnp.trapezoid(alive, times))

    return rate_of


def time_peer(rate_of: RateOf) -> tuple[list[float], str]:
    for damping in (min(EXACT_RATES), max(EXACT_RATES)):  # compiles it for both steps
        rate_of(damping)
    start = time.perf_counter()
    rates = [rate_of(damping) for damping in EXACT_RATES]
    return rates, f"{time.perf_counter() - start:.2f} s"


def time_lockstep(options: argparse.Namespace) -> tuple[list[float], str]:
    """`verify` gives the rates and writes nothing, as the peers do. `run` also stores each trajectory's event."""

    def seconds_of(trajectories: int, *command: str) -> float:
        arguments = [*command, str(options.scenario), "--backend=cuda", f"--set=model.trajectories={trajectories}"]
        start = time.perf_counter()
        subprocess.run(
            [os.environ.get("LOCKSTEP", "lockstep"), *arguments], capture_output=True, check="run" in command
        )
        return time.perf_counter() - start

    with tempfile.TemporaryDirectory() as folder:
        storing = seconds_of(options.trajectories, "run", "-o", folder)
        summary = json.loads((Path(folder) / "summary.json").read_text())
    starting, whole = (min(seconds_of(count, "verify") for _ in range(5)) for count in (1, options.trajectories))
    timing = summary["timing"]
    rates = [summary["results"][f"points.{point}.rate"]["value"] for point in range(len(EXACT_RATES))]
    return rates, (
        f"{whole - starting:.2f} s, and {starting:.2f} s to start; stepping takes {timing['stepping_s']:.2f} s at "
        f"{timing['steps_per_second'] / 1e9:.0f} G steps/s; the whole of run takes {storing:.2f} s"
    )


def main() -> None:
    peers = {"cupy": with_cupy, "scan": with_scan, "diffrax": with_diffrax}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("programs", nargs="+", choices=["lockstep", *peers])
    parser.add_argument("--trajectories", type=int, default=1 << 22)
    parser.add_argument("--scenario", type=Path, default=SCENARIO)
    parser.add_argument("--solver", default="ALIGN", help="of diffrax")
    parser.add_argument("--step-share", type=float, default=1, help="the step of diffrax over that of Lockstep")
    options = parser.parse_args()
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    for name in options.programs:
        rates, took = time_lockstep(options) if name == "lockstep" else time_peer(peers[name](options))
        errors = " ".join(
            f"{100 * (rate / exact - 1):+.2f}" for rate, exact in zip(rates, EXACT_RATES.values(), strict=True)
        )
        print(f"{name}: errors in % {errors}; {took}", flush=True)


if __name__ == "__main__":
    main()
