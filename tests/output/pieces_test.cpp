#include "output/assembly.hpp"
#include "output/checkpoint.hpp"
#include "output/scribe.hpp"
#include "tests/support/support.hpp"

#include <fstream>

namespace lockstep::test {
namespace {

std::vector<Slice> rows_from(std::int64_t first, const std::vector<double>& values) {
    return {{"/axes/series/time", "s", {}, {values.size()}, values, first},
            {"/series/a", "m", {"/axes/series/time"}, {values.size()}, values, first}};
}

std::vector<double> values_in(const std::filesystem::path& file, const std::string& name) {
    const auto opened = hdf5::File::open(file);
    return opened.dataset(name).read_rows<double>(0, opened.dataset(name).extents()[0]);
}

} // namespace

TEST_CASE("A later piece replaces all from its first row on, and ends what belonged to the earlier end") {
    const Scratch scratch;
    auto earlier = rows_from(0, {1, 2, 3, 4});
    earlier.push_back({"/curves/c", "m", {}, {1}, std::vector{9.0}, std::nullopt, true});
    write_piece(scratch / "results.h5", earlier);
    write_piece(scratch / "cut.h5", {rows_from(2, {})[0]});
    write_piece(scratch / "more.h5", rows_from(2, {7}));

    assemble(scratch / "results.h5", {}, {}, scratch / "same.h5");
    CHECK(values_in(scratch / "same.h5", "/curves/c") == std::vector{9.0});
    assemble(scratch / "results.h5", {scratch / "cut.h5"}, {}, scratch / "short.h5");
    CHECK(values_in(scratch / "short.h5", "/series/a") == std::vector<double>{1, 2});
    assemble(scratch / "results.h5", {scratch / "cut.h5", scratch / "more.h5"}, {}, scratch / "long.h5");
    CHECK(values_in(scratch / "long.h5", "/series/a") == std::vector<double>{1, 2, 7});
    CHECK(hdf5::File::open(scratch / "long.h5").dataset_names().size() == 2);
}

TEST_CASE("Pieces that are held in memory are joined as those in files are") {
    const Scratch scratch;
    const auto frame = [](std::int64_t number, const std::vector<double>& values) {
        Piece piece{rows_from(number, {double(number)})[0],
                    {"/fields/r", "m", {"/axes/series/time"}, {1, values.size()}, values, number}};
        piece[1].is_padded = true;
        return piece;
    };
    write_piece(scratch / "first.h5", frame(0, {1, 2}));
    assemble(scratch / "none.h5", {scratch / "first.h5"}, {frame(1, {9}), frame(2, {9}), frame(1, {3})},
             scratch / "joined.h5");
    const std::vector<double> values = values_in(scratch / "joined.h5", "/fields/r");
    REQUIRE(values.size() == 4);
    CHECK(std::vector(values.begin(), values.begin() + 3) == std::vector<double>{1, 2, 3});
    CHECK(std::isnan(values[3]));
}

TEST_CASE("A scribe's failure comes back with its cause") {
    const Scratch scratch;
    Piece piece = rows_from(0, {1});
    CHECK_THROWS_WITH(Scribe(Scribe::serve).write_piece(scratch / "no/piece.h5", piece),
                      Catch::Matchers::StartsWith("cannot write " + (scratch / "no/piece.h5").string()));
}

TEST_CASE("A lost piece is an error, and not a row of zeros") {
    const Scratch scratch;
    write_piece(scratch / "late.h5", rows_from(2, {7}));
    CHECK_HOLDS(refusal([&] { assemble(scratch / "none.h5", {scratch / "late.h5"}, {}, scratch / "out.h5"); }),
                "are missing");
}

TEST_CASE("A checkpoint gives back what it was given, and notices a changed byte") {
    const Scratch scratch;
    const std::size_t length = GENERATE(100'000, 5'000'000); // the checksum of the second is taken in stretches
    std::vector<double> values(length, 0.1);
    const auto state = [&](Archive& archive) { archive.array("group/values", values); };
    write_checkpoint(scratch / "c.h5", state);
    values.clear();
    restore_checkpoint(scratch / "c.h5", state);
    CHECK(std::size_t(std::ranges::count(values, 0.1)) == length);

    std::fstream(scratch / "c.h5", std::ios::in | std::ios::out | std::ios::binary)
        .seekp(-400000, std::ios::end)
        .put('x');
    CHECK_HOLDS(refusal([&] { restore_checkpoint(scratch / "c.h5", state); }), "damaged");
}

} // namespace lockstep::test
