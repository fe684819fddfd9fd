#include "output/scribe.hpp"

#include "output/checkpoint.hpp"
#include "output/parcel.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

enum class Task : std::uint8_t { piece, assembly, checkpoint };

/// A checkpoint in memory.
class SavedState final : public Archive {
public:
    using Array = std::variant<std::vector<float>, std::vector<double>, std::vector<std::int64_t>,
                               std::vector<std::int32_t>, std::string>;

    [[nodiscard]] bool is_restoring() const override { return false; }

    void array(const std::string& name, std::vector<float>& values) override { keep(name, values); }
    void array(const std::string& name, std::vector<double>& values) override { keep(name, values); }
    void array(const std::string& name, std::vector<std::int64_t>& values) override { keep(name, values); }
    void array(const std::string& name, std::vector<std::int32_t>& values) override { keep(name, values); }
    void text(const std::string& name, std::string& text) override { keep(name, text); }

    void save_part(const std::string& name, std::size_t /*length*/, std::size_t first, Numbers part) override {
        const auto append = [&]<class T>(std::span<const T> values) {
            if (first == 0) {
                keep(name, std::vector<T>());
            }
            auto& whole = std::get<std::vector<T>>(arrays_.back());
            whole.insert(whole.end(), values.begin(), values.end());
        };
        std::visit(append, part);
    }

    [[noreturn]] void refuse(const std::string& cause) const override { throw InputError(cause); }

    void pass(Parcel& parcel) { parcel(names_, arrays_); }

    void replay(Archive& archive) {
        for (std::size_t index = 0; index < names_.size(); ++index) {
            const auto save = [&]<class T>(T& values) {
                if constexpr (std::is_same_v<T, std::string>) {
                    archive.text(names_[index], values);
                } else {
                    archive.array(names_[index], values);
                }
            };
            std::visit(save, arrays_[index]);
        }
    }

private:
    void keep(const std::string& name, Array values) {
        names_.push_back(name);
        arrays_.push_back(std::move(values));
    }

    std::vector<std::string> names_;
    std::vector<Array> arrays_;
};

template <class... Items>
std::string order_for(Task task, Items&... items) {
    Parcel parcel;
    parcel(task, items...);
    return parcel.take();
}

void carry_out(Parcel order) {
    const Scribe here;
    Task task{};
    fs::path file;
    order(task, file);
    if (task == Task::piece) {
        Piece piece;
        order(piece);
        here.write_piece(file, piece);
    } else if (task == Task::assembly) {
        Part part{};
        fs::path earlier;
        std::vector<fs::path> stored;
        std::vector<Piece> held;
        order(part, earlier, stored, held);
        here.assemble(part, earlier, stored, held, file);
    } else {
        SavedState state;
        order(state);
        here.write_checkpoint(file, [&](Archive& archive) { state.replay(archive); });
    }
}

} // namespace

std::string Scribe::serve(const std::string& order) {
    try {
        carry_out(Parcel(order));
    } catch (const std::exception& failure) {
        return std::string("!") + failure.what();
    }
    return {};
}

void Scribe::send(const std::string& order) const {
    if (const std::string failure = courier_(order); !failure.empty()) {
        throw RunFailure(failure.substr(1));
    }
}

void Scribe::write_piece(fs::path file, Piece& piece) const {
    courier_ ? send(order_for(Task::piece, file, piece)) : lockstep::write_piece(file, piece);
}

void Scribe::assemble(Part part, fs::path earlier, std::vector<fs::path> stored, std::vector<Piece>& held,
                      fs::path destination) const {
    if (courier_) {
        return send(order_for(Task::assembly, destination, part, earlier, stored, held));
    }
    (part == Part::results ? lockstep::assemble : assemble_spikes)(earlier, stored, held, destination);
}

void Scribe::write_checkpoint(fs::path file, const StateFunction& state) const {
    if (!courier_) {
        return lockstep::write_checkpoint(file, state);
    }
    SavedState saved;
    state(saved);
    send(order_for(Task::checkpoint, file, saved));
}

} // namespace lockstep
