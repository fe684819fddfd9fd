#pragma once

#include <cstdint>

namespace lockstep {

/// The radio-climatic zones of ITU-R.
enum class RadioZone : std::uint8_t { inland, coastal, sea };

} // namespace lockstep
