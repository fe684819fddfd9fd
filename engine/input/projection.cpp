#include "engine/input/projection.hpp"

#include "engine/compute/maths.hpp"
#include "engine/scenario/input_error.hpp"
#include "engine/scenario/text.hpp"

#include <algorithm>

#ifdef LOCKSTEP_WITH_GDAL
#include "engine/input/gdal_session.hpp"

#include <fmt/core.h>
#include <ogr_srs_api.h>
#endif

namespace lockstep {

bool is_geographic(const std::string& system) {
    const std::string text = lower_case(trimmed(system));
    const std::string first_line = text.substr(0, text.find('\n'));
    const bool is_compound = text.starts_with("compd_cs") || text.starts_with("compoundcrs"); // with a height datum
    return text.starts_with("geog") || trimmed(first_line).ends_with(" geographic") ||
           (is_compound && text.find("projc") == std::string::npos);
}

namespace {

/// Of WKT, or of the lines of an old ArcInfo .prj file.
std::string without_heights(const std::string& system) {
    const std::string text = lower_case(system);
    if (const std::size_t line = text.find("\nzunits"); line != std::string::npos) {
        return system.substr(0, line) + system.substr(std::min(text.find('\n', line + 1), text.size()));
    }
    const std::size_t start =
        std::min({text.find("projcs["), text.find("geogcs["), text.find("projcrs["), text.find("geogcrs[")});
    int depth = 0;
    for (std::size_t end = start; end < text.size() && text.find("vert", end) != std::string::npos; ++end) {
        depth += int(text[end] == '[') - int(text[end] == ']');
        if (text[end] == ']' && depth == 0) {
            return system.substr(start, end + 1 - start);
        }
    }
    return system;
}

/// Of an old ArcInfo file, whose feet are those of the US survey, and whose numbers are units to the metre.
double metres_in_arcinfo_unit(std::string_view unit) {
    constexpr double survey_foot = 1200.0 / 3937;
    const double to_the_metre = take_number(unit).value_or(1);
    return unit.starts_with("feet") ? survey_foot : to_the_metre > 0 ? 1 / to_the_metre : 1;
}

} // namespace

double metres_in_unit(const std::string& system) {
    const std::string text = lower_case(without_heights(system));
    if (const std::size_t line = text.find("\nunits"); line != std::string::npos) {
        return metres_in_arcinfo_unit(trimmed(std::string_view(text).substr(line + std::size("units"))));
    }
    // In WKT that of the coordinates is the last, as in UNIT["Foot_US",0.3048006096].
    const std::size_t unit = text.rfind("unit[");
    const std::size_t comma = text.find(',', unit);
    if (comma == std::string::npos || text.find("degree", unit) < comma || text.find("unity", unit) < comma) {
        return 1; // it names none, and this is that of its angles or its scale
    }
    std::string_view rest = trimmed(std::string_view(text).substr(comma + 1));
    const double metres = take_number(rest).value_or(1);
    return metres > 0 ? metres : 1;
}

#ifdef LOCKSTEP_WITH_GDAL
namespace {

using System = std::unique_ptr<void, decltype(&OSRRelease)>;

System blank_system() {
    System system(OSRNewSpatialReference(nullptr), OSRRelease);
    OSRSetAxisMappingStrategy(system.get(), OAMS_TRADITIONAL_GIS_ORDER); // east first, whatever the authority says
    return system;
}

/// It also takes the lines of an old ArcInfo .prj file.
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
    return system;
}

std::string wkt_of(const System& system) {
    char* text = nullptr;
    const bool is_written = OSRExportToWkt(system.get(), &text) == OGRERR_NONE;
    const std::unique_ptr<char, decltype(&VSIFree)> owned(text, VSIFree);
    if (!is_written) {
        throw InputError("GDAL cannot write this coordinate system as WKT");
    }
    return text;
}

} // namespace

std::string horizontal_system(const std::string& system) {
    const GdalSession session;
    const std::string text = without_heights(system);
    try {
        const System known = parsed(text);
        return text.find('[') == std::string::npos ? wkt_of(known) : text;
    } catch (const InputError&) {
        return is_geographic(text) ? wgs84 : text; // a projection that GDAL does not know is refused where it is used
    }
}

std::string system_of_epsg(int code) {
    const GdalSession session;
    const System system = blank_system();
    if (OSRImportFromEPSG(system.get(), code) != OGRERR_NONE) {
        throw InputError(fmt::format("GDAL does not know EPSG:{}", code));
    }
    return wkt_of(system);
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

std::string horizontal_system(const std::string& system) {
    return without_heights(system);
}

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
