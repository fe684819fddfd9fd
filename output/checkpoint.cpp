#include "output/checkpoint.hpp"

#include "output/files.hpp"
#include "output/hdf5.hpp"
#include "output/seal.hpp"

namespace lockstep {
namespace {

/// Arrays are datasets, and texts are attributes of the file.
class Hdf5Archive final : public Archive {
public:
    Hdf5Archive(const hdf5::File& file, std::filesystem::path path, bool restoring)
        : file_(file), path_(std::move(path)), restoring_(restoring) {}

    [[nodiscard]] bool is_restoring() const override { return restoring_; }

    void array(const std::string& name, std::vector<float>& values) override { transfer(name, values); }
    void array(const std::string& name, std::vector<double>& values) override { transfer(name, values); }
    void array(const std::string& name, std::vector<std::int64_t>& values) override { transfer(name, values); }

    void array(const std::string& name, std::vector<std::int32_t>& values) override { transfer(name, values); }

    void save_part(const std::string& name, std::size_t length, std::size_t first, Numbers part) override {
        const auto write = [&]<class T>(std::span<const T> values) {
            (first == 0 ? file_.add(name, hdf5::element_of<T>, {length}) : file_.dataset(name))
                .write_rows(first, values);
        };
        std::visit(write, part);
    }

    void text(const std::string& name, std::string& text) override {
        if (!restoring_) {
            file_.set(name, text);
        } else if (const auto stored = file_.text(name)) {
            text = *stored;
        } else {
            refuse(name + " is missing");
        }
    }

    [[nodiscard]] bool lacks_text(const std::string& name) const override { return restoring_ && !file_.text(name); }

    [[noreturn]] void refuse(const std::string& cause) const override {
        throw InputError(path_.string() + ": " + cause);
    }

private:
    template <class T>
    void transfer(const std::string& name, std::vector<T>& values) {
        if (restoring_) {
            const hdf5::Dataset dataset = file_.dataset(name);
            values = dataset.read_rows<T>(0, dataset.extents()[0]);
        } else {
            save_part(name, values.size(), 0, std::span<const T>(values));
        }
    }

    const hdf5::File& file_;
    std::filesystem::path path_;
    bool restoring_;
};

} // namespace

void write_checkpoint(const std::filesystem::path& file, const StateFunction& state) {
    auto stored = hdf5::File::create(file, seal_bytes);
    Hdf5Archive archive(stored, file, false);
    state(archive);
    stored.close();
    seal(file);
}

void restore_checkpoint(const std::filesystem::path& file, const StateFunction& state) {
    require_unbroken_seal(file);
    const auto stored = hdf5::File::open(file);
    Hdf5Archive archive(stored, file, true);
    state(archive);
}

} // namespace lockstep
