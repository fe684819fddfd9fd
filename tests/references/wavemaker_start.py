"""Linear theory for the first seconds of `barred_beach`: the reference of `lockstep bench waves`.

It shares no code with the program. On a flat bed each Fourier mode of the surface obeys
eta'' + omega^2 eta = S', so eta(t) is the integral of S(tau) cos(omega (t - tau)).
"""

from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

G, ALPHA, DEPTH, PERIOD_IN_Y = 9.81, 1.159, 8.0, 2048.0
HEIGHT, PEAK_PERIOD, GAMMA, DIRECTION, SPREAD, COMPONENTS, SEED = 1.0, 10.0, 3.3, 10.0, 15.0, 1024, 1
WIDTH, RAMP = DEPTH / 2, 2 * PEAK_PERIOD
GAUGE_FROM_LINE, GAUGE_Y = 25.0, 1000.0


def philox_word(index: int) -> int:
    """The first word of Philox4x32-10 for the counter (index, 0, 0, 0)."""
    mask = 0xFFFFFFFF
    words, low, high = [index, 0, 0, 0], SEED, 0
    for _ in range(10):
        a, b = 0xD2511F53 * words[0], 0xCD9E8D57 * words[2]
        words = [(b >> 32) ^ words[1] ^ low, b & mask, (a >> 32) ^ words[3] ^ high, a & mask]
        low, high = (low + 0x9E3779B9) & mask, (high + 0xBB67AE85) & mask
    return words[0]


def omega_of(k: Array) -> Array:
    term = (k * DEPTH) ** 2 / 3
    return np.asarray(np.sqrt(G * DEPTH * k**2 * (1 + (ALPHA - 1) * term) / (1 + ALPHA * term)))


def components() -> tuple[Array, Array, Array]:
    """Angular frequency, wavenumber along the line, and complex strength."""
    index = np.arange(COMPONENTS)
    ratio = 0.5 + 2 * (index + 0.5) / COMPONENTS
    omega = 2 * np.pi * ratio / PEAK_PERIOD
    table = np.linspace(0, 1, 200001)
    k = np.interp(omega, omega_of(table), table)
    group_speed = (omega_of(k + 1e-6) - omega_of(k - 1e-6)) / 2e-6

    scaled = omega * np.sqrt(DEPTH / G)
    peak = np.exp(-((ratio - 1) ** 2) / (2 * np.where(ratio < 1, 0.07, 0.09) ** 2))
    energy = ratio**-5 * np.exp(-1.25 * ratio**-4) * GAMMA**peak * (k <= np.pi / DEPTH)
    energy *= np.where(scaled < 1, scaled**2 / 2, 1 - np.maximum(0, 2 - scaled) ** 2 / 2)
    amplitude = HEIGHT * np.sqrt(energy / (8 * energy.sum()))

    normal = np.array([NormalDist().inv_cdf((0.5 + 0.6180339887 * j) % 1) for j in range(COMPONENTS)])
    quantum = 2 * np.pi / PERIOD_IN_Y
    ky = quantum * np.round(k * np.sin(np.radians(np.clip(DIRECTION + SPREAD * normal, -60, 60))) / quantum)
    ky -= quantum * np.sign(ky) * (np.abs(ky) > 0.9 * k)
    kx = np.sqrt(k**2 - ky**2)
    phase = 2 * np.pi * np.array([philox_word(j) for j in range(COMPONENTS)]) / 2**32
    return omega, ky, 2 * amplitude * group_speed * kx / k * np.exp((kx * WIDTH) ** 2 / 4 + 1j * phase)


def surface(time: float) -> float:
    omega, ky, strength = components()
    tau = (np.arange(1000) + 0.5) * time / 1000
    started = np.sin(np.pi / 2 * np.minimum(1, tau / RAMP)) ** 2 * time / tau.size
    kx = (np.arange(1000) + 0.5) * 2e-3
    profile = np.exp(-((kx * WIDTH) ** 2) / 4) * np.cos(kx * GAUGE_FROM_LINE) * 2e-3 / np.pi
    total = 0.0
    for mode in np.unique(ky):
        drive = (strength[ky == mode] @ np.exp(1j * (mode * GAUGE_Y - np.outer(omega[ky == mode], tau)))).real
        total += profile @ np.cos(np.outer(omega_of(np.hypot(kx, mode)), time - tau)) @ (drive * started)
    return float(total)


if __name__ == "__main__":
    print(", ".join(f"[{time} s, {1000 * surface(time):.1f} mm]" for time in range(10, 25, 2)))
