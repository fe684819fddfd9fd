#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace lockstep {

/// Values as bytes, on their way to a copy of this process. The same call packs them and unpacks them. A type that is
/// more than its bytes has a member `pass(Parcel&)`, which makes that call for its parts.
class Parcel {
public:
    Parcel() = default;

    /// To be unpacked.
    explicit Parcel(std::string_view packed) : unread_(packed), is_unpacking_(true) {}

    template <class... Items>
    void operator()(Items&... items) {
        (pass(items), ...);
    }

    std::string take() { return std::move(packed_); }

private:
    void pass_bytes(void* bytes, std::size_t count) {
        if (is_unpacking_) {
            unread_.remove_prefix(unread_.copy(static_cast<char*>(bytes), count));
        } else {
            packed_.append(static_cast<const char*>(bytes), count);
        }
    }

    template <class T>
    void pass(T& item) {
        if constexpr (std::is_trivially_copyable_v<T>) {
            pass_bytes(&item, sizeof(T));
        } else if constexpr (requires { item.pass(*this); }) {
            item.pass(*this);
        } else {
            pass_list(item);
        }
    }

    template <class List>
    void pass_list(List& list) {
        std::size_t count = list.size();
        pass(count);
        list.resize(count);
        if constexpr (std::is_arithmetic_v<typename List::value_type>) {
            pass_bytes(list.data(), count * sizeof(list[0]));
        } else {
            for (auto& item : list) {
                pass(item);
            }
        }
    }

    void pass(std::filesystem::path& path) {
        std::string text = path.string();
        pass(text);
        path = text;
    }

    template <class... Kinds>
    void pass(std::variant<Kinds...>& choice) {
        std::size_t kind = choice.index();
        pass(kind);
        std::size_t each = 0;
        ((is_unpacking_ && kind == each++ ? void(choice = Kinds()) : void()), ...);
        std::visit([this](auto& chosen) { this->pass(chosen); }, choice);
    }

    std::string packed_;
    std::string_view unread_;
    bool is_unpacking_ = false;
};

} // namespace lockstep
