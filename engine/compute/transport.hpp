#pragma once

#include "engine/compute/failure.hpp"
#include "engine/compute/ranks.hpp"

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace lockstep {

/// The failure of some rank, as all of them learn of it.
class RankFailure : public RunFailure {
public:
    RankFailure(const std::string& message, int status) : RunFailure(message), status_(status) {}

    /// With which the program is to end.
    [[nodiscard]] int status() const { return status_; }

private:
    int status_;
};

/// How the numbers of the ranks are put together. `sum_before` is that of the earlier ranks alone.
enum class Combination : std::uint8_t { sum, sum_before, greatest, either_bit };

struct Letter {
    int sender = 0;
    std::string text;
};

/// Carries bytes between ranks. All ranks make the same collective calls in the same order. A rank that cannot go on
/// calls `fail` in place of its next one, whichever that is, and on the others that call throws a RankFailure.
class Transport {
public:
    using Bytes = std::span<std::byte>;
    using ConstBytes = std::span<const std::byte>;

    /// Gives room for so many bytes.
    using Room = std::function<std::byte*(std::size_t)>;

    virtual ~Transport() = default;

    [[nodiscard]] virtual int rank() const = 0;
    [[nodiscard]] virtual int count() const = 0;

    /// Each rank gets the bytes of all, in the order of the ranks.
    virtual void all_gather(ConstBytes own, const Room& room) = 0;

    /// The first rank takes the bytes of each in turn, or fills them.
    virtual void gather(ConstBytes own, const std::function<void(int rank, ConstBytes)>& take) = 0;
    virtual void scatter(Bytes own, const std::function<void(int rank, Bytes)>& fill) = 0;

    /// Each rank has a part for each, and gets those that are for it, in the order of the ranks.
    virtual void all_to_all(std::span<const ConstBytes> parts, const Room& room) = 0;

    /// The others get the bytes of the first.
    virtual void broadcast(Bytes own, const Room& room) = 0;

    virtual void combine(std::span<std::int64_t> values, Combination combination) = 0;

    /// Returns the failure of the lowest rank that has one.
    virtual RankFailure fail(const RankFailure& own) = 0;

    // These two are not collective. One thread at a time may use them, and letters from one rank keep their order.
    virtual void send(int rank, const std::string& text) = 0;
    virtual std::optional<Letter> receive() = 0;
};

/// The name and version of the MPI library; empty in a build without one. It does not start MPI.
std::string mpi_library();

/// Starts MPI, which can be done once. A build without it gives none.
std::unique_ptr<Transport> open_transport();

} // namespace lockstep
