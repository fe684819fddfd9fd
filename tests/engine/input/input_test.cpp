#include "engine/input/plane_field.hpp"
#include "engine/input/table.hpp"
#include "engine/scenario/yaml.hpp"
#include "tests/support/support.hpp"

namespace lockstep::test {
namespace {

std::vector<double> table_values(const std::string& contents) {
    const Scratch scratch;
    const Table table = read_two_columns(scratch.write("t.csv", contents), "s");
    table.require_rising(0);
    auto values = table.values_in(0, "s");
    const auto second = table.values_in(1, "m");
    values.insert(values.end(), second.begin(), second.end());
    return values;
}

/// A file's field at the points `x` by `y`.
std::vector<double> sampled(const std::string& name, const std::string& contents, const std::string& keys,
                            const Spacing& x, const Spacing& y) {
    const Scratch scratch;
    Reading reading(parse_yaml({"s.yaml", "{file: " + scratch.write(name, contents) + keys + "}"}), {});
    PlaneField field;
    reading.attempt(reading.document(), [&] { plane_field("m").read(reading.document(), field, reading); });
    reading.throw_if_errors();
    return sample(field, x, y).values;
}

constexpr const char* esri_header = "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 4000000\ncellsize 2\n";
constexpr Spacing pixel_columns{500001, 2, 3};
constexpr Spacing pixel_rows{4000001, 2, 2};

std::vector<double> esri(const std::string& rest, const std::string& keys = ", unit: m",
                         const Spacing& x = pixel_columns, const Spacing& y = pixel_rows) {
    return sampled("bed.asc", esri_header + rest, keys, x, y);
}

} // namespace

TEST_CASE("A table reads alike however it was saved") {
    const std::string contents =
        GENERATE("t [s],eta [m]\n0,1.5\n2,-0.002\n", "\xEF\xBB\xBFt [s],eta [m]\r\n0,1.5\r\n\r\n2,-2e-3",
                 "t [s]\teta [m]\r0\t1.5\r2\t-2.0D-3\r", "T (ms);Eta (mm)\n0;1500\n2000;-2,0\n;\n",
                 "Run 7, gauge A\n\n\"t [s]\",\"eta [m]\",\n\"0\",\"1.5\",\n2,-0.002,\n",
                 "# t [s]  eta [m]\n 0   1.5\n# note\n 2  -0.002 # last\n", "t [s], eta [m]\n+0, 1.5\n2, −0.002\n",
                 "ETA [M],T [S]\n1.5,0\n-0.002,2\n", "2024\nt [s],eta [m]\n0,1.5\n2,-0.002\n",
                 "t [s],eta [m]\n0,\"1,5\"\n2,\"-0,002\"\n");
    INFO(contents);
    CHECK(table_values(contents) == std::vector<double>{0, 2, 1.5, -0.002});
}

TEST_CASE("A table that cannot be trusted is refused with its line") {
    const std::vector<std::pair<const char*, const char*>> cases{
        {"t [s],eta [m]\n0,\n1,2\n", "t.csv:2: expected 2 values"},
        {"t [s],eta [m]\n0,1\n#N/A,2\n", "t.csv:3: expected a number"},
        {"t,eta\n0,1\n", "column 1 has no unit"},
        {"t [s],eta [s]\n0,1\n", "expected a length"},
        {"t [s],eta [m]\n0,1\n1,\n", "t.csv:3: expected 2 values"},
        {"t [s],eta [m]\n0,1\n1,n/a\n", "t.csv:3: expected a number"},
        {"t [s],eta [m]\n0,NaN\n", "t.csv:2: expected a number"},
        {"t [s],eta [m]\n0,1\n0,2\n", "t.csv:3: column 1 must rise"},
        {"t [s],eta [m]\nO,1\n1,2\n", "t.csv:2: expected a number"},
        {"t [s];eta [m]\n0;1,200\n1;3.5\n", "both commas and points"},
        {"t [s],eta [m]\n0,1,5\n", "t.csv:2: expected 2 values"},
        {"t [s],eta [m]\n", "no rows of numbers"},
        {"t [s],eta [m]\n0,\"1,200\"\n", "thousands"},
        {"t [s],a [m],b [m]\n0,1,2\n", "expected two columns"}};
    for (const auto& bad : cases) {
        CHECK_HOLDS(refusal([&] { table_values(bad.first); }), bad.second);
    }
}

TEST_CASE("An ESRI grid has its first row in the north, and its values at the pixels' centres") {
    const std::vector<double> south_first{4, 5, 6, 1, 2, 3};
    CHECK(esri("1 2 3\n4 5 6\n") == south_first);
    CHECK(esri("NODATA_value -9999\r\n1\t2\r\n3 4 0.5D1\r\n6") == south_first);
    CHECK(
        sampled(
            "BED.ASC",
            "\xEF\xBB\xBFNCOLS 3\nNROWS 2\nXLLCENTER 500001\nYLLCENTER 4000001\nCELLSIZE 2,0\n100 200 300\n400 500 600",
            ", unit: cm", pixel_columns, pixel_rows) == south_first);
}

TEST_CASE("A raster is bilinear between centres, constant to its edges, and extended only on request") {
    const std::string rows = "1 2 3\n4 5 6\n";
    CHECK(esri(rows, ", unit: m", {500000, 1.5, 5}, {4000002, 1, 1}) == std::vector{2.5, 2.75, 3.5, 4.25, 4.5});
    CHECK_HOLDS(refusal([&] { esri(rows, ", unit: m", {499999.9, 1, 2}); }), "x = 499999.9 m is outside");
    CHECK(esri(rows, ", unit: m, extend: true", {0, 1e6, 2}, {0, 1, 1}) == std::vector<double>{4, 6});
}

TEST_CASE("A pixel with no data is an error only where it is needed") {
    const std::string rows = "nodata_value -1\n1 2 -1\n4 5 6\n";
    CHECK(esri(rows, ", unit: m", {500001, 2, 2}) == std::vector<double>{4, 5, 1, 2});
    CHECK_HOLDS(refusal([&] { esri(rows); }), "x = 500005 m, y = 4000003 m, which has no data");
}

TEST_CASE("A damaged ESRI grid is refused") {
    CHECK_HOLDS(refusal([] { esri("1 2 3\n4 5\n"); }), "3 x 2 = 6 values, but there are 5");
    CHECK_HOLDS(refusal([] { esri("1 2 3\n4 x 6\n"); }), "bed.asc:7: expected a number");
    CHECK_HOLDS(refusal([] { esri("1 2 3\n4 5 6\n", ""); }), "does not give the unit");
    CHECK_HOLDS(refusal([] { sampled("a.asc", "ncols 1\nnrows 1\n5", ", unit: m", {}, {}); }), "lacks cellsize");
}

TEST_CASE("A FUNWAVE grid has its first row in the south, and its first value at the origin") {
    const std::string keys = ", format: funwave, origin: [10 m, 20 m], spacing: 2 m, unit: m";
    CHECK(sampled("depth.txt", "1.0D0\t2\r\n3 4\r\n", keys, {10, 1, 3}, {20, 2, 2}) ==
          std::vector<double>{1, 1.5, 2, 3, 3.5, 4});
    CHECK_HOLDS(refusal([&] { sampled("depth.txt", "1 2\n3\n", keys, {}, {}); }), "depth.txt:2: this row has 1 values");
    CHECK_HOLDS(refusal([] { sampled("depth.txt", "1", ", format: funwave, unit: m", {}, {}); }), "origin and spacing");
    CHECK_HOLDS(refusal([] { sampled("depth.txt", "1", ", unit: m", {}, {}); }), "add format");
}

TEST_CASE("A profile is linear in x, in either order, and the same for every y") {
    const std::string contents = GENERATE("x [m],depth [m]\n0,1\n4,3\n", "depth [m],station [m]\n1,0\n3,4\n",
                                          "depth [cm];X [km]\n300;0,004\n100;0\n");
    CHECK(sampled("p.csv", contents, "", {1, 2, 2}, {-50, 100, 2}) == std::vector{1.5, 2.5, 1.5, 2.5});
    CHECK_HOLDS(refusal([&] { sampled("p.csv", contents, "", {1, 2, 3}, {}); }), "ends at 4 m");
    CHECK_HOLDS(refusal([&] { sampled("p.csv", contents, ", unit: ft", {1, 2, 2}, {}); }), "the scenario says ft");
}

TEST_CASE("Bare samples may stand in one column or one line") {
    const Scratch scratch;
    const auto samples = [&](const std::string& text) {
        return read_samples(scratch.write("s.txt", text)).values_in(0, "A", "mA");
    };
    const std::vector expected{0.0, 0.0005, -0.002};
    for (const char* text : {"0\n0.5\n-2\n", "0 0.5 -2", "0,0.5,-2\r\n", "0;0,5;-2", "0\n0,5\n-2\n", "0,\n0.5,\n-2,\n",
                             "# a pulse\ncurrent [mA]\n0\n0.5 # top\n# falling\n-2\n", "0\n\n0.5\n\n-2\n"}) {
        INFO(text);
        CHECK(samples(text) == expected);
    }
    CHECK_HOLDS(refusal([&] { samples("0\nNaN\n1\n"); }), "s.txt:2: expected a number");
    CHECK_HOLDS(refusal([&] { samples("n/a\n1\n2\n"); }), "s.txt:1: expected a number");
    CHECK_HOLDS(refusal([&] { samples("i [mA]\nabout 3\n1\n2\n"); }), "s.txt:2: expected a number");
    CHECK_HOLDS(refusal([&] { samples("0\n1\n\n2\n"); }), "s.txt:3: this empty line");
    CHECK_HOLDS(refusal([&] { samples("0 1\n1 2\n"); }), "s.txt:1: expected bare samples");
    CHECK_HOLDS(refusal([&] { samples("time,current\n0,1\n1,2\n"); }), "s.txt:2: expected bare samples");
    CHECK_HOLDS(refusal([&] { samples("current [uA]\n1\n2\n"); }), "the file gives its unit as uA");
}

TEST_CASE("A column of times is in seconds unless its heading says otherwise") {
    const Scratch scratch;
    const auto [heading, seconds] = GENERATE(table<std::string, double>({{"time", 2},
                                                                         {"times", 2},
                                                                         {"second", 2},
                                                                         {"t [ns]", 2e-9},
                                                                         {"Time (us)", 2e-6},
                                                                         {"t/ps", 2e-12},
                                                                         {"time_ms", 2e-3}}));
    const Table table = read_table(scratch.write("t.csv", heading + ",A,b [V]\n0,1,2\n2,3,4\n"));
    CHECK(table.seconds_in(0)[1] == Approx(seconds).epsilon(1e-14));
    CHECK(table.find_column("B") == 2);
    CHECK(table.find_column("2") == 1);
    CHECK_HOLDS(refusal([&] { static_cast<void>(table.find_column("c")); }), "there is no column \"c\"");
}

TEST_CASE("An ESRI grid's coordinates are in the unit of its .prj") {
    const auto [system, metres] = GENERATE(table<std::string, double>({
        {R"(PROJCS["a",GEOGCS["b",UNIT["Degree",0.01745]],UNIT["Meter",1.0]])", 1},
        {R"(PROJCS["a",GEOGCS["b",UNIT["Degree",0.01745]],UNIT["Foot", 0.3048]],VERTCS["c",UNIT["Meter",1.0]])",
         0.3048},
        {R"(PROJCS["a",GEOGCS["b",UNIT["Degree",0.01745]],UNIT["Meter",1.0]],VERTCS["c",UNIT["Foot",0.3048]])", 1},
        {R"(PROJCRS["a",BASEGEOGCRS["b",ANGLEUNIT["degree",0.01745]],AXIS["e",east,LENGTHUNIT["foot",0.3048]]])",
         0.3048},
        {R"(PROJCS["a",GEOGCS["b",UNIT["Degree",0.01745]],PROJECTION["Mercator"]])", 1},
        {"Projection STATEPLANE\nZunits METERS\nUnits FEET\n", 1200.0 / 3937},
        {"Projection UTM\nZunits FEET\nUnits METERS\n", 1},
    }));
    const Scratch scratch;
    static_cast<void>(scratch.write("bed.prj", system));
    const Raster raster = read_esri_ascii(scratch.write("bed.asc", esri_header + std::string("1 2 3\n4 5 6\n")));
    CHECK(raster.x.step == Approx(2 * metres).epsilon(1e-12));
    CHECK(raster.y.first == Approx(4000001 * metres).epsilon(1e-12));
}

} // namespace lockstep::test
