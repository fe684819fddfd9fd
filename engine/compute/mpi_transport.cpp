// Every collective call begins with the same exchange of headers. So a failure matches whichever call the others are
// in, and all can end in good order. MPI's own errors end the job, as is its default.
#include "engine/compute/patience.hpp"
#include "engine/compute/transport.hpp"

#include <array>
#include <cstdio>
#include <cstring>
#include <mpi.h>
#include <numeric>

namespace lockstep {
namespace {

constexpr std::size_t most_at_once = 1 << 30; ///< in bytes, since MPI counts with an int
constexpr int tag_of_parts = 0;
constexpr int tag_of_letters = 1;
constexpr int tag_of_headers = 2;

enum class Call : std::int32_t { all_gather, all_to_all, gather, scatter, broadcast, combine, fail };

struct Header {
    Call call{};
    std::int32_t status = 0; ///< of a failure
    std::size_t bytes = 0;
    std::array<std::byte, 112> contents{}; ///< if they fit, which saves a second exchange

    [[nodiscard]] bool holds_all() const { return bytes <= contents.size(); }
};

void await(MPI_Request& request) {
    wait_until([&] {
        int is_done = 0;
        MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
        return is_done != 0;
    });
}

template <class T, class Move>
void in_portions(std::span<T> values, const Move& move) {
    constexpr std::size_t most = most_at_once / sizeof(T);
    for (std::size_t first = 0; first < values.size(); first += most) {
        move(values.data() + first, int(std::min(most, values.size() - first)));
    }
}

void send_part(Transport::ConstBytes part, int rank) {
    in_portions(part, [&](const std::byte* bytes, int count) {
        MPI_Send(bytes, count, MPI_BYTE, rank, tag_of_parts, MPI_COMM_WORLD);
    });
}

void receive_part(Transport::Bytes part, int rank) {
    in_portions(part, [&](std::byte* bytes, int count) {
        MPI_Recv(bytes, count, MPI_BYTE, rank, tag_of_parts, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    });
}

void broadcast_part(Transport::Bytes part, int rank) {
    in_portions(part, [&](std::byte* bytes, int count) { MPI_Bcast(bytes, count, MPI_BYTE, rank, MPI_COMM_WORLD); });
}

std::int64_t combined(std::int64_t a, std::int64_t b, Combination combination) {
    return combination == Combination::greatest     ? std::max(a, b)
           : combination == Combination::either_bit ? a | b
                                                    : a + b;
}

/// After the headers the others are bound to the rest of the call, and cannot be told of a failure in any other way.
template <class Rest>
void without_fail(const Rest& rest) {
    try {
        rest();
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: an exchange between the ranks failed: %s\n", error.what());
        MPI_Abort(MPI_COMM_WORLD, 3);
    }
}

class MpiTransport final : public Transport {
public:
    MpiTransport() {
        int level = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level);
        if (level < MPI_THREAD_SERIALIZED) {
            MPI_Finalize();
            throw RunFailure("this MPI library was built without support for threads");
        }
        MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
        MPI_Comm_size(MPI_COMM_WORLD, &count_);
        headers_.resize(count_);
    }

    /// A launcher kills the rest when one rank ends with an error, so none leaves before the first has written all.
    ~MpiTransport() override {
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Ibarrier(MPI_COMM_WORLD, &request);
        await(request);
        MPI_Finalize();
    }

    MpiTransport(const MpiTransport&) = delete;
    MpiTransport& operator=(const MpiTransport&) = delete;

    [[nodiscard]] int rank() const override { return rank_; }
    [[nodiscard]] int count() const override { return count_; }

    void all_gather(ConstBytes own, const Room& room) override {
        meet(Call::all_gather, own);
        without_fail([&] {
            std::vector<std::size_t> starts{0};
            for (const Header& header : headers_) {
                starts.push_back(starts.back() + header.bytes);
            }
            std::byte* all = room(starts.back());
            std::copy(own.begin(), own.end(), all + starts[rank_]);
            if (starts.back() <= most_at_once && !std::ranges::all_of(headers_, &Header::holds_all)) {
                return gather_in_place(all, starts);
            }
            for (int sender = 0; sender < count_; ++sender) {
                spread(sender, all + starts[sender]);
            }
        });
    }

    void gather(ConstBytes own, const std::function<void(int, ConstBytes)>& take) override {
        meet(Call::gather, own);
        if (rank_ > 0) {
            return send_part(own, 0);
        }
        without_fail([&] {
            take(0, own);
            std::vector<std::byte> part;
            for (int sender = 1; sender < count_; ++sender) {
                part.resize(headers_[sender].bytes);
                receive_part(part, sender);
                take(sender, part);
            }
        });
    }

    void scatter(Bytes own, const std::function<void(int, Bytes)>& fill) override {
        meet(Call::scatter, own);
        if (rank_ > 0) {
            return receive_part(own, 0);
        }
        without_fail([&] {
            fill(0, own);
            std::vector<std::byte> part;
            for (int receiver = 1; receiver < count_; ++receiver) {
                part.resize(headers_[receiver].bytes);
                fill(receiver, part);
                send_part(part, receiver);
            }
        });
    }

    void all_to_all(std::span<const ConstBytes> parts, const Room& room) override {
        meet(Call::all_to_all, {});
        without_fail([&] {
            std::vector<std::uint64_t> sizes(count_);
            std::transform(parts.begin(), parts.end(), sizes.begin(), [](ConstBytes part) { return part.size(); });
            MPI_Alltoall(MPI_IN_PLACE, 1, MPI_UINT64_T, sizes.data(), 1, MPI_UINT64_T, MPI_COMM_WORLD);
            std::byte* next = room(std::accumulate(sizes.begin(), sizes.end(), std::uint64_t(0)));
            std::vector<MPI_Request> requests;
            for (int other = 0; other < count_; next += sizes[other++]) {
                in_portions(Bytes(next, sizes[other]), [&](std::byte* bytes, int count) {
                    MPI_Irecv(bytes, count, MPI_BYTE, other, tag_of_parts, MPI_COMM_WORLD, &requests.emplace_back());
                });
                in_portions(parts[other], [&](const std::byte* bytes, int count) {
                    MPI_Isend(bytes, count, MPI_BYTE, other, tag_of_parts, MPI_COMM_WORLD, &requests.emplace_back());
                });
            }
            MPI_Waitall(int(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
        });
    }

    void broadcast(Bytes own, const Room& room) override {
        meet(Call::broadcast, own);
        without_fail([&] { spread(0, rank_ == 0 ? own.data() : room(headers_[0].bytes)); });
    }

    void combine(std::span<std::int64_t> values, Combination combination) override {
        meet(Call::combine, std::as_bytes(values));
        const auto differs = [&](const Header& header) { return header.bytes != values.size_bytes(); };
        if (std::any_of(headers_.begin(), headers_.end(), differs)) {
            throw_out_of_step();
        }
        headers_[0].holds_all() ? combine_headers(values, combination) : reduce(values, combination);
        if (combination == Combination::sum_before && rank_ == 0) {
            std::fill(values.begin(), values.end(), 0);
        }
    }

    RankFailure fail(const RankFailure& own) override {
        if (!failure_) {
            exchange_headers(Call::fail, std::as_bytes(std::span(std::string_view(own.what()))), own.status());
            learn_of_failure(own.what());
        }
        return *failure_;
    }

    void send(int rank, const std::string& text) override {
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Isend(text.data(), int(text.size()), MPI_CHAR, rank, tag_of_letters, MPI_COMM_WORLD, &request);
        await(request);
    } // NOLINT(clang-analyzer-optin.mpi.MPI-Checker): it does not know MPI_Test

    std::optional<Letter> receive() override {
        // A probe may first have to bring the letter in, so that only the next one sees it.
        for (int attempt = 0; attempt < 2; ++attempt) {
            int has_come = 0;
            MPI_Status status;
            MPI_Iprobe(MPI_ANY_SOURCE, tag_of_letters, MPI_COMM_WORLD, &has_come, &status);
            if (has_come != 0) {
                int length = 0;
                MPI_Get_count(&status, MPI_CHAR, &length);
                Letter letter{status.MPI_SOURCE, std::string(length, '\0')};
                MPI_Recv(letter.text.data(), length, MPI_CHAR, letter.sender, tag_of_letters, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
                return letter;
            }
        }
        return std::nullopt;
    }

private:
    static bool is_failure(const Header& header) { return header.call == Call::fail; }

    /// Bruck's all-gather, in which each round doubles what a rank knows. MPI's own would either spin for as long as it
    /// waits or, as MPI_Iallgather of Open MPI, send to each rank by itself.
    void exchange_headers(Call call, ConstBytes own, int status = 0) {
        Header& header = headers_[0] = {call, status, own.size()};
        std::copy_n(own.begin(), header.holds_all() ? own.size() : 0, header.contents.begin());
        for (int known = 1; known < count_; known *= 2) {
            const int bytes = std::min(known, count_ - known) * int(sizeof(Header));
            std::array<MPI_Request, 2> requests{};
            MPI_Irecv(&headers_[known], bytes, MPI_BYTE, (rank_ + known) % count_, tag_of_headers, MPI_COMM_WORLD,
                      &requests[0]);
            MPI_Isend(headers_.data(), bytes, MPI_BYTE, (rank_ + count_ - known) % count_, tag_of_headers,
                      MPI_COMM_WORLD, &requests[1]);
            std::for_each(requests.begin(), requests.end(), await);
        }
        std::rotate(headers_.begin(), headers_.end() - rank_, headers_.end());
    }

    void meet(Call call, ConstBytes own) {
        if (!failure_) {
            exchange_headers(call, own);
            if (std::any_of(headers_.begin(), headers_.end(), is_failure)) {
                learn_of_failure({});
            }
        }
        if (failure_) {
            throw RankFailure(*failure_);
        }
        if (std::any_of(headers_.begin(), headers_.end(), [&](const Header& header) { return header.call != call; })) {
            throw_out_of_step();
        }
    }

    [[noreturn]] static void throw_out_of_step() {
        throw RunFailure("the ranks are out of step; all must run the same build, and see the same files");
    }

    void learn_of_failure(std::string message) {
        const auto failed = int(std::find_if(headers_.begin(), headers_.end(), is_failure) - headers_.begin());
        message.resize(headers_[failed].bytes);
        spread(failed, reinterpret_cast<std::byte*>(message.data()));
        failure_.emplace((failed > 0 ? "on rank " + std::to_string(failed) + ": " : "") + message,
                         headers_[failed].status);
    }

    /// Brings what one rank announced to all.
    void spread(int sender, std::byte* bytes) const {
        if (const Header& header = headers_[sender]; header.holds_all()) {
            std::copy_n(header.contents.begin(), header.bytes, bytes);
        } else {
            broadcast_part({bytes, header.bytes}, sender);
        }
    }

    void gather_in_place(std::byte* all, const std::vector<std::size_t>& starts) const {
        const std::vector<int> offsets(starts.begin(), starts.end());
        std::vector<int> counts(count_);
        std::transform(headers_.begin(), headers_.end(), counts.begin(),
                       [](const Header& header) { return int(header.bytes); });
        MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_BYTE, all, counts.data(), offsets.data(), MPI_BYTE, MPI_COMM_WORLD);
    }

    void combine_headers(std::span<std::int64_t> values, Combination combination) const {
        for (int sender = 0; sender < (combination == Combination::sum_before ? rank_ : count_); ++sender) {
            for (std::size_t index = 0; index < values.size(); ++index) {
                std::int64_t value = 0;
                std::memcpy(&value, &headers_[sender].contents[index * sizeof(value)], sizeof(value));
                values[index] = sender == 0 ? value : combined(values[index], value, combination);
            }
        }
    }

    static void reduce(std::span<std::int64_t> values, Combination combination) {
        const auto operation = combination == Combination::greatest     ? MPI_MAX
                               : combination == Combination::either_bit ? MPI_BOR
                                                                        : MPI_SUM;
        const auto reduction = combination == Combination::sum_before ? MPI_Exscan : MPI_Allreduce;
        in_portions(values, [&](std::int64_t* numbers, int count) {
            reduction(MPI_IN_PLACE, numbers, count, MPI_INT64_T, operation, MPI_COMM_WORLD);
        });
    }

    int rank_ = 0;
    int count_ = 1;
    std::vector<Header> headers_; ///< of the call under way
    std::optional<RankFailure> failure_;
};

} // namespace

std::string mpi_library() {
    std::string text(MPI_MAX_LIBRARY_VERSION_STRING, '\0');
    int length = 0;
    MPI_Get_library_version(text.data(), &length);
    std::replace(text.begin(), text.end(), '\t', ' ');
    return text.substr(0, text.find_first_of(std::string_view(",\n\0", 3)));
}

std::unique_ptr<Transport> open_transport() {
    return std::make_unique<MpiTransport>();
}

} // namespace lockstep
