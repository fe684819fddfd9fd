#pragma once

#include <cstdint>
#include <string>

/// What the readers and the writers of HDF5 share.
namespace lockstep::hdf5 {

/// An open identifier, which it closes.
class Handle {
public:
    Handle(std::int64_t id, int (*closer)(std::int64_t)) : id_(id), closer_(closer) {}
    Handle(Handle&& other) noexcept;
    Handle& operator=(Handle&&) = delete;
    ~Handle() { close(); }

    [[nodiscard]] std::int64_t id() const { return id_; }
    int close();

private:
    std::int64_t id_;
    int (*closer_)(std::int64_t);
};

/// The innermost message of HDF5's error stack, which is the nearest to the cause.
std::string last_error();

/// Properties for opening a file with no lock, on a thread that prints no error.
Handle quiet_access();

} // namespace lockstep::hdf5
