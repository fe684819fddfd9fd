#include "output/files.hpp"

#include "engine/compute/lookout.hpp"
#include "engine/model/store.hpp"

#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <fmt/core.h>
#include <fstream>
#include <random>
#include <sys/file.h>
#include <unistd.h>

namespace lockstep {

namespace fs = std::filesystem;

void fail_to_write(const fs::path& file, const std::string& detail) {
    const fs::path name = file.extension() == partial_suffix ? fs::path(file).replace_extension() : file;
    throw RunFailure(fmt::format("cannot write {}: {}", name.string(), errno != 0 ? std::strerror(errno) : detail));
}

fs::path made(const fs::path& folder) {
    std::error_code failure;
    fs::create_directories(folder, failure);
    if (failure) {
        throw RunFailure(fmt::format("cannot make the folder {}: {}", folder.string(), failure.message()));
    }
    return folder;
}

void remove_if_empty(const fs::path& folder) {
    std::error_code not_empty;
    if (fs::is_directory(fs::symlink_status(folder))) {
        fs::remove(folder, not_empty);
    }
}

void make_durable(const fs::path& file) {
    const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
    const bool failed = descriptor < 0 || (fsync(descriptor) != 0 && errno != EINVAL); // EINVAL: it is not offered
    const int cause = errno;
    if (descriptor >= 0) {
        close(descriptor);
    }
    if (failed) {
        errno = cause;
        fail_to_write(file);
    }
}

namespace {

fs::path draft_of(fs::path file) {
    return file += partial_suffix;
}

/// So that the disk works while the rest is still being made. It is only advice.
void start_writing_back(const fs::path& file) {
    if (const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC); descriptor >= 0) {
        sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
        close(descriptor);
    }
}

void remove_on_failure(const fs::path& partial, const std::function<void()>& work) {
    try {
        errno = 0;
        work();
    } catch (...) {
        std::error_code ignored;
        fs::remove(partial, ignored);
        throw;
    }
}

void put_in_place(const fs::path& partial, const fs::path& file) {
    if (std::rename(partial.c_str(), file.c_str()) != 0) {
        fail_to_write(file);
    }
}

auto text_writer(const fs::path& file, const std::string& text) {
    return [&](const fs::path& partial) {
        std::ofstream stream(partial, std::ios::binary);
        stream << text;
        stream.close();
        if (!stream) {
            fail_to_write(file);
        }
    };
}

} // namespace

void write_then_rename(const fs::path& file, const std::function<void(const fs::path&)>& write, Durable durable) {
    const auto write_durably = [&](const fs::path& draft) {
        const Lookout writing_behind(std::chrono::milliseconds(50), [&] { start_writing_back(draft); });
        write(draft);
        make_durable(draft);
    };
    durable == Durable::yes ? write_draft(file, write_durably) : write_draft(file, write);
    adopt_draft(file);
    if (durable == Durable::yes) {
        make_durable(fs::absolute(file).parent_path());
    }
}

void write_draft(const fs::path& file, const std::function<void(const fs::path&)>& write) {
    remove_on_failure(draft_of(file), [&] { write(draft_of(file)); });
}

void adopt_draft(const fs::path& file) {
    remove_on_failure(draft_of(file), [&] { put_in_place(draft_of(file), file); });
}

void write_text(const fs::path& file, const std::string& text) {
    write_then_rename(file, text_writer(file, text));
}

void write_shared_text(const fs::path& file, const std::string& text, IfThere if_there) {
    const fs::path partial = fs::path(file) += fmt::format(".{:08x}{}", std::random_device()(), partial_suffix);
    remove_on_failure(partial, [&] {
        text_writer(file, text)(partial);
        // A link is never made over a file. Where the file system has no links, a rename has to do.
        if (if_there == IfThere::keep && (link(partial.c_str(), file.c_str()) == 0 || fs::exists(file))) {
            fs::remove(partial);
        } else {
            put_in_place(partial, file);
        }
    });
}

void remove_shared_parts(const fs::path& file) {
    const std::string stem = file.filename().string() + ".";
    for (const fs::directory_entry& entry : fs::directory_iterator(file.parent_path())) {
        const std::string name = entry.path().stem().string();
        if (entry.path().extension() == partial_suffix && name.starts_with(stem) && name.size() == stem.size() + 8) {
            fs::remove(entry.path());
        }
    }
}

void require_known_format(const fs::path& file, long format) {
    if (format < 1 || format > stored_format) {
        throw InputError(fmt::format("{}: it has format {}, but this version of Lockstep reads up to format {}",
                                     file.string(), format, stored_format));
    }
}

FolderLock::FolderLock(const fs::path& folder, Holder holder)
    : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    if (descriptor_ < 0) {
        fail_to_write(folder);
    }
    // Some cluster file systems have no locks. A run goes ahead on those.
    if (flock(descriptor_, (holder == Holder::alone ? LOCK_EX : LOCK_SH) | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(descriptor_);
        throw InputError(fmt::format("{}: another run is using this folder", folder.string()));
    }
}

FolderLock::~FolderLock() {
    close(descriptor_);
}

} // namespace lockstep
