#include "output/exports.hpp"

#include "output/csv.hpp"
#include "output/files.hpp"

#include <charconv>
#include <cmath>
#include <fmt/core.h>
#include <fstream>

namespace lockstep {
namespace {

namespace fs = std::filesystem;

std::string map_file(const std::string& field, const char* extension) {
    return "maps/" + field + extension;
}

std::string table_file(const TableOutput& table) {
    return (fs::path(table.group == std::string_view("tables") ? "" : table.group) / (table.name + ".csv")).string();
}

/// In OBJ a space would start a second name, a # a comment, and a backslash might join the next line to this.
std::string obj_name(std::string name) {
    std::replace_if(
        name.begin(), name.end(), [](unsigned char c) { return c <= ' ' || c == '#' || c == '\\'; }, '_');
    return name;
}

template <std::size_t Count, class Number>
void write_statement(std::ostream& stream, char keyword, const Number* numbers, Number offset) {
    constexpr std::size_t longest_number = 31;
    std::array<char, 2 + Count*(longest_number + 1)> line{keyword};
    char* end = line.data() + 1;
    for (std::size_t index = 0; index < Count; ++index) {
        *end++ = ' ';
        end = std::to_chars(end, end + longest_number, numbers[index] + offset).ptr;
    }
    *end++ = '\n';
    stream.write(line.data(), end - line.data());
}

void write_obj(std::ostream& stream, const Mesh& mesh) {
    const MeshCells& cells = *mesh.cells;
    stream << "# Written by Lockstep, in metres and with z up.\n";
    for (std::size_t first = 0; first < mesh.positions.size(); first += 3) {
        write_statement<3>(stream, 'v', &mesh.positions[first], 0.0);
    }
    for (const MeshCells::Group& group : cells.groups) {
        stream << "g " << obj_name(group.name) << '\n';
        for (std::size_t cell = group.first; cell < group.end; ++cell) {
            cell < cells.line_count()
                ? write_statement<2>(stream, 'l', &cells.lines[2 * cell], 1)
                : write_statement<3>(stream, 'f', &cells.triangles[3 * (cell - cells.line_count())], 1);
        }
    }
}

void write_stream(const fs::path& file, const std::function<void(std::ostream&)>& write) {
    write_then_rename(file, [&](const fs::path& partial) {
        std::ofstream stream(partial, std::ios::binary);
        write(stream);
        stream.close();
        if (!stream) {
            fail_to_write(file);
        }
    });
}

template <class T>
void write_ascii_grid(std::ostream& stream, const std::vector<T>& values, const Lattice& cells) {
    constexpr int no_data = std::is_integral_v<T> ? 0 : -9999;
    stream << fmt::format("ncols {}\nnrows {}\nxllcorner {}\nyllcorner {}\n{}\nNODATA_value {}\n", cells.columns,
                          cells.rows, cells.west, cells.south(),
                          cells.width == cells.height ? fmt::format("cellsize {}", cells.width)
                                                      : fmt::format("dx {}\ndy {}", cells.width, cells.height),
                          no_data);
    constexpr std::size_t longest_number = 31;
    std::vector<char> line(cells.columns * (longest_number + 1));
    for (int row = cells.rows - 1; row >= 0; --row) {
        char* end = line.data();
        for (int column = 0; column < cells.columns; ++column) {
            const T value = values[std::size_t(row) * cells.columns + column];
            end = std::to_chars(end, end + longest_number, std::isnan(value) ? T(no_data) : value).ptr;
            *end++ = column + 1 < cells.columns ? ' ' : '\n';
        }
        stream.write(line.data(), end - line.data());
    }
}

[[maybe_unused]] void write_esri_ascii(const fs::path& file, const Field& field, const Georeference& place) {
    write_stream(file, [&](std::ostream& stream) {
        const auto write = [&]<class T>(const std::vector<T>& values) {
            if constexpr (std::is_arithmetic_v<T>) {
                write_ascii_grid(stream, values, place.cells);
            }
        };
        std::visit(write, field.values);
    });
    if (!place.system.empty()) {
        write_text(fs::path(file).replace_extension(".prj"), place.system);
    }
}

std::string cell_of(const Values& column, std::size_t row) {
    const auto as_text = [row]<class T>(const std::vector<T>& values) {
        if constexpr (std::is_arithmetic_v<T>) {
            return std::isnan(values[row]) ? "" : fmt::format("{}", values[row]);
        } else {
            return csv_text(values[row]);
        }
    };
    return std::visit(as_text, column);
}

} // namespace

std::vector<std::string> exports_of(const Outputs& outputs) {
#ifdef LOCKSTEP_WITH_GDAL
    const std::vector<const char*> extensions{".tif"};
#else
    const std::vector<const char*> extensions{".asc", ".prj"};
#endif
    std::vector<std::string> files;
    for (const FieldOutput& field : outputs.fields) {
        for (const char* extension : extensions) {
            files.insert(files.end(), outputs.fields_are_maps ? 1 : 0, map_file(field.name, extension));
        }
    }
    for (const TableOutput& table : outputs.tables) {
        files.insert(files.end(), table.is_exported ? 1 : 0, table_file(table));
    }
    for (const std::string& shape : outputs.shapes) {
        files.push_back(shape + ".obj");
    }
    return files;
}

void export_maps(const fs::path& folder, const Frame& frame, [[maybe_unused]] const Outputs& outputs) {
    for (const Field& field : frame.fields) {
        made((folder / map_file(field.name, "")).parent_path());
#ifdef LOCKSTEP_WITH_GDAL
        write_geotiff(folder / map_file(field.name, ".tif"), field, declaration_of(field.name, outputs.fields).unit,
                      *frame.georeference);
#else
        write_esri_ascii(folder / map_file(field.name, ".asc"), field, *frame.georeference);
#endif
    }
}

void export_shape(const fs::path& folder, const std::string& name, const Mesh& mesh) {
    write_stream(folder / (name + ".obj"), [&](std::ostream& stream) { write_obj(stream, mesh); });
}

void export_table(const fs::path& folder, const TableOutput& declared, const std::vector<Values>& columns) {
    std::string text;
    const auto add_row = [&](const auto& cell) {
        for (std::size_t column = 0; column < columns.size(); ++column) {
            text += cell(column) + (column + 1 < columns.size() ? ',' : '\n');
        }
    };
    add_row(
        [&](std::size_t column) { return csv_heading(declared.columns[column].name, declared.columns[column].unit); });
    const std::size_t rows = std::visit([](const auto& values) { return values.size(); }, columns.at(0));
    for (std::size_t row = 0; row < rows; ++row) {
        add_row([&](std::size_t column) { return cell_of(columns[column], row); });
    }
    const fs::path file = folder / table_file(declared);
    made(file.parent_path());
    write_text(file, text);
}

} // namespace lockstep
