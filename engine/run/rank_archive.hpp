#pragma once

#include "engine/compute/collectives.hpp"
#include "engine/model/archive.hpp"
#include "engine/scenario/input_error.hpp"

namespace lockstep {

/// A checkpoint as each of several ranks sees it. The first rank has the file, and passes on what it restores.
class RankArchive final : public Archive {
public:
    /// On the first rank.
    RankArchive(const Ranks& ranks, Archive& file) : ranks_(ranks), file_(&file), is_restoring_(file.is_restoring()) {}

    /// On the others.
    RankArchive(const Ranks& ranks, bool is_restoring) : ranks_(ranks), is_restoring_(is_restoring) {}

    [[nodiscard]] bool is_restoring() const override { return is_restoring_; }
    Archive* on_first_rank() override { return file_; }

    void array(const std::string& name, std::vector<float>& values) override { transfer(name, values); }
    void array(const std::string& name, std::vector<double>& values) override { transfer(name, values); }
    void array(const std::string& name, std::vector<std::int64_t>& values) override { transfer(name, values); }
    void array(const std::string& name, std::vector<std::int32_t>& values) override { transfer(name, values); }

    void save_part(const std::string& name, std::size_t length, std::size_t first, Numbers part) override {
        if (file_ != nullptr) {
            file_->save_part(name, length, first, part);
        }
    }

    void text(const std::string& name, std::string& text) override {
        if (file_ != nullptr) {
            file_->text(name, text);
        }
        pass_on(text);
    }

    /// The first rank finds the same fault, and its message is the one that is shown.
    [[noreturn]] void refuse(const std::string& cause) const override {
        if (file_ != nullptr) {
            file_->refuse(cause);
        }
        throw InputError(cause);
    }

private:
    template <class T>
    void transfer(const std::string& name, std::vector<T>& values) {
        if (file_ != nullptr) {
            file_->array(name, values);
        }
        pass_on(values);
    }

    template <class Values>
    void pass_on(Values& values) const {
        if (is_restoring_) {
            broadcast(ranks_, values);
        }
    }

    Ranks ranks_;
    Archive* file_ = nullptr;
    bool is_restoring_;
};

} // namespace lockstep
