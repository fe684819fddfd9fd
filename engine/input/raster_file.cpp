#include "engine/input/raster_file.hpp"

#include "engine/input/numbers.hpp"
#include "engine/input/projection.hpp"
#include "engine/scenario/text.hpp"

#include "engine/input/binary_file.hpp"
#include "engine/scenario/input_file.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

bool is_srtm(const fs::path& file) {
    return lower_case(file.extension().string()) == ".hgt";
}

/// ArcGIS also saves these as .txt.
bool is_esri_ascii(const fs::path& file) {
    std::string start = first_bytes(file, 16);
    std::erase(start, 0); // of UTF-16
    return lower_case(file.extension().string()) == ".asc" || lower_case(start).find("ncols") != std::string::npos;
}

/// As UDUNITS spells it. The US survey foot is taken for the foot, from which it differs by 2 in a million.
std::string plain_unit(const std::string& name) {
    const std::string word = lower_case(name);
    if (word == "foot" || word == "feet" || word == "ftus" || word == "us-ft" || word == "foot_us" ||
        word == "us survey foot") {
        return "ft";
    }
    return word == "unknown" || word == "unspecified" ? "" : word == "meter" || word == "meters" ? "m" : name;
}

/// That of a coordinate system's vertical part, if it has one: in WKT, or in an old ArcInfo .prj file.
std::string unit_of_heights(const std::string& system) {
    const std::string text = lower_case(system);
    for (const char* vertical : {"vertcs[", "vert_cs[", "vertcrs["}) {
        if (const std::size_t unit = text.find("unit[\"", text.find(vertical)); unit != std::string::npos) {
            return std::string(split(std::string_view(text).substr(unit), '"').at(1));
        }
    }
    for (const auto line : split(text, '\n')) {
        if (const auto words = split_words(line); words.size() == 2 && words[0] == "zunits" && words[1] != "no") {
            return std::string(words[1]);
        }
    }
    return "";
}

RasterFile open_as_written(const fs::path& file) {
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

} // namespace

bool needs_gdal(const fs::path& file) {
    return !is_srtm(file) && !is_esri_ascii(file);
}

void hash_side_files(const fs::path& file, bool is_for_gdal, Reading& reading) {
    if (const auto projection = projection_beside(file); projection && !is_for_gdal) {
        hash_of(*projection, reading);
    }
#ifdef LOCKSTEP_WITH_GDAL
    for (const fs::path& side_file : is_for_gdal ? side_files_for_gdal(file) : std::vector<fs::path>()) {
        hash_of(side_file, reading);
    }
#endif
}

RasterFile open_raster_file(const fs::path& file) {
    RasterFile raster = open_as_written(file);
    raster.unit = plain_unit(raster.unit.empty() ? unit_of_heights(raster.system) : raster.unit);
    raster.system = raster.system.empty() ? "" : horizontal_system(raster.system);
    return raster;
}

} // namespace lockstep
