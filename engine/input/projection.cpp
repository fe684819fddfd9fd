#include "engine/input/projection.hpp"

#include "engine/compute/maths.hpp"
#include "engine/scenario/input_error.hpp"
#include "engine/scenario/text.hpp"

#ifdef LOCKSTEP_WITH_GDAL
#include "engine/input/gdal_session.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <ogr_spatialref.h>
#endif

namespace lockstep {

bool is_geographic(const std::string& system) {
    const std::string text = lower_case(trimmed(system));
    const std::string first_line = text.substr(0, text.find('\n'));
    const bool is_compound = text.starts_with("compd_cs") || text.starts_with("compoundcrs"); // with a height datum
    return text.starts_with("geog") || trimmed(first_line).ends_with(" geographic") ||
           (is_compound && text.find("projc") == std::string::npos);
}

#ifdef LOCKSTEP_WITH_GDAL
namespace {

using System = std::unique_ptr<void, decltype(&OSRRelease)>;

System blank_system() {
    System system(OSRNewSpatialReference(nullptr), OSRRelease);
    OSRSetAxisMappingStrategy(system.get(), OAMS_TRADITIONAL_GIS_ORDER); // east first, whatever the authority says
    return system;
}

/// The horizontal part. It also takes the lines of an old ArcInfo .prj file.
System parsed(const std::string& text) {
    std::vector<std::string> lines;
    for (const auto line : split(text, '\n')) {
        lines.emplace_back(line);
    }
    std::vector<char*> list(lines.size() + 1);
    std::transform(lines.begin(), lines.end(), list.begin(), [](std::string& line) { return line.data(); });
    System system = blank_system();
    std::string whole = text;
    char* start = whole.data();
    if (OSRImportFromWkt(system.get(), &start) != OGRERR_NONE &&
        OSRImportFromESRI(system.get(), list.data()) != OGRERR_NONE) {
        throw InputError("GDAL does not know the coordinate system " + in_quotes(text));
    }
    OGRSpatialReference::FromHandle(system.get())->StripVertical();
    return system;
}

} // namespace

std::string system_of_epsg(int code) {
    const GdalSession session;
    const System system = blank_system();
    char* text = nullptr;
    if (OSRImportFromEPSG(system.get(), code) != OGRERR_NONE || OSRExportToWkt(system.get(), &text) != OGRERR_NONE) {
        VSIFree(text);
        throw InputError(fmt::format("GDAL does not know EPSG:{}", code));
    }
    const std::unique_ptr<char, decltype(&VSIFree)> owned(text, VSIFree);
    return text;
}

bool is_same_system(const std::string& one, const std::string& other) {
    const GdalSession session;
    const std::array<const char*, 3> options{"IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES",
                                             "CRITERION=EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS", nullptr};
    return OSRIsSameEx(parsed(one).get(), parsed(other).get(), options.data()) != 0;
}

Projection::Projection(const std::string& from, const std::string& to) {
    const GdalSession session;
    void* made = OCTNewCoordinateTransformation(parsed(from).get(), parsed(to).get());
    if (made == nullptr) {
        throw InputError(fmt::format("GDAL cannot convert from {} to {}", in_quotes(from), in_quotes(to)));
    }
    transformation_.reset(made, OCTDestroyCoordinateTransformation);
}

void Projection::apply(std::span<Location> places) const {
    const GdalSession session;
    std::vector<double> x(places.size());
    std::vector<double> y(places.size());
    std::vector<int> has_image(places.size());
    std::transform(places.begin(), places.end(), x.begin(), [](Location place) { return place.x; });
    std::transform(places.begin(), places.end(), y.begin(), [](Location place) { return place.y; });
    OCTTransformEx(transformation_.get(), int(places.size()), x.data(), y.data(), nullptr, has_image.data());
    for (std::size_t index = 0; index < places.size(); ++index) {
        places[index] =
            has_image[index] != 0 ? Location{x[index], y[index]} : Location{maths::not_a_number, maths::not_a_number};
    }
}

#else
namespace {

[[noreturn]] void refuse_without_gdal() {
    throw InputError("a projection needs GDAL, which this build lacks", "install GDAL and build again");
}

} // namespace

std::string system_of_epsg(int /*code*/) {
    refuse_without_gdal();
}

bool is_same_system(const std::string& /*one*/, const std::string& /*other*/) {
    refuse_without_gdal();
}

Projection::Projection(const std::string& /*from*/, const std::string& /*to*/) {
    refuse_without_gdal();
}

void Projection::apply(std::span<Location> /*places*/) const {
    refuse_without_gdal();
}
#endif

} // namespace lockstep
