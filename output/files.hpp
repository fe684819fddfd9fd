#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace lockstep {

/// The version of every stored format: summary.json, results.h5, its pieces and checkpoint.h5.
inline constexpr int stored_format = 1;

inline constexpr const char* partial_suffix = ".part";

/// Whether a file must be on the disk itself before it replaces its older self, so that it outlasts a power cut.
enum class Durable : bool { no, yes };

/// With `keep`, the first of several writers wins.
enum class IfThere : bool { replace, keep };

/// Has `write` make the file under another name, and then renames it. No reader ever sees half a file.
void write_then_rename(const std::filesystem::path& file,
                       const std::function<void(const std::filesystem::path&)>& write, Durable durable = Durable::no);

/// The two halves of `write_then_rename`, for a file that must not appear before another.
void write_draft(const std::filesystem::path& file, const std::function<void(const std::filesystem::path&)>& write);
void adopt_draft(const std::filesystem::path& file);

void write_text(const std::filesystem::path& file, const std::string& text);

/// The same for a file that other processes may be writing too. Each has its own name for the half-written one.
void write_shared_text(const std::filesystem::path& file, const std::string& text, IfThere if_there = IfThere::replace);

/// Removes those half-written ones, which a kill may leave.
void remove_shared_parts(const std::filesystem::path& file);

/// Makes the folder if it is not there, and returns it.
std::filesystem::path made(const std::filesystem::path& folder);

void remove_if_empty(const std::filesystem::path& folder);

/// Waits until the file is on the disk.
void make_durable(const std::filesystem::path& file);

/// Throws a RunFailure that gives the file and the system's last error.
[[noreturn]] void fail_to_write(const std::filesystem::path& file, const std::string& detail = {});

/// Refuses a file that a later version wrote.
void require_known_format(const std::filesystem::path& file, long format);

/// Holds a folder for one process at a time, or for the shards of a sweep. The system lets go of it if the process is
/// killed.
class FolderLock {
public:
    enum class Holder : bool { alone, among_shards };

    explicit FolderLock(const std::filesystem::path& folder, Holder holder = Holder::alone);
    ~FolderLock();
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;

private:
    int descriptor_;
};

} // namespace lockstep
