#pragma once

namespace lockstep::si {

// Exact, since they define the SI.
inline constexpr double speed_of_light = 299'792'458;
inline constexpr double planck = 6.62607015e-34;
inline constexpr double elementary_charge = 1.602176634e-19;
inline constexpr double boltzmann = 1.380649e-23;
inline constexpr double flux_quantum = planck / (2 * elementary_charge);

// CODATA 2022.
inline constexpr double vacuum_impedance = 376.730'313'412;
inline constexpr double electron_rest_energy = 510'998.950'69; ///< in eV, as is the next
inline constexpr double proton_rest_energy = 938'272'089.43;

} // namespace lockstep::si
