#include "engine/input/raster_file.hpp"

#include "engine/input/numbers.hpp"
#include "engine/scenario/text.hpp"

#include <fstream>

namespace lockstep {
namespace {

namespace fs = std::filesystem;

bool is_srtm(const fs::path& file) {
    return lower_case(file.extension().string()) == ".hgt";
}

/// ArcGIS also saves these as .txt.
bool is_esri_ascii(const fs::path& file) {
    std::string start(16, ' ');
    std::ifstream(file, std::ios::binary).read(start.data(), std::streamsize(start.size()));
    return lower_case(file.extension().string()) == ".asc" || lower_case(start).find("ncols") != std::string::npos;
}

} // namespace

bool needs_gdal(const fs::path& file) {
    return !is_srtm(file) && !is_esri_ascii(file);
}

RasterFile open_raster_file(const fs::path& file) {
    if (!needs_gdal(file)) {
        return is_srtm(file) ? open_srtm(file) : open_esri_ascii(file);
    }
#ifdef LOCKSTEP_WITH_GDAL
    return open_with_gdal(file);
#else
    refuse_file(file, "it needs GDAL, which this build lacks; install GDAL and build again, or convert the file to "
                      "ESRI ASCII (.asc)");
#endif
}

} // namespace lockstep
