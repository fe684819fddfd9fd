#pragma once

#include "engine/model/sink.hpp"
#include "engine/scenario/vector_text.hpp"
#include "physics/granular/analysis/solid_surveyor.hpp"
#include "physics/granular/solver/supply.hpp"

namespace lockstep::granular {

/// Puts a solver's alarms into words.
class AlarmReporter {
public:
    AlarmReporter(const Setup& setup, const Solver& solver, const Supply& supply)
        : setup_(setup), solver_(solver), supply_(supply), warned_(1 + setup.walls.size() + 2 * setup.solids.size()) {}

    /// After an alarm that ends the run.
    [[nodiscard]] std::string failure(double time) const {
        return fmt::format("at {}, {}", readable(time, units::time, 6),
                           solver_.alarms().inverted != 0 ? failure_of_element() : failure_of_grain());
    }

    /// Each warning comes once.
    void warn(Sink& sink, const std::vector<Wall>& walls, double time) {
        const Alarms& alarms = solver_.alarms();
        const auto is_new = [&](std::size_t warning) { return std::exchange(warned_[warning], 1) == 0; };
        const auto say = [&](const std::string& text) {
            sink.warning("by " + readable(time, units::time) + ", " + text);
        };
        if (alarms.deepest != 0 && is_new(0)) {
            say(fmt::format(
                "{} had an overlap of {:.0f} % of a radius, and above 10 % the law of contact does not hold; "
                "see max_overlap, and raise youngs_modulus",
                name_of_grain(Alarms::id_in(alarms.deepest)),
                100 * std::bit_cast<float>(std::uint32_t(alarms.deepest >> 32))));
        }
        for (std::size_t wall = 0; wall < walls.size(); ++wall) {
            if (walls[wall].state.most_stiffness > 1 && is_new(1 + wall)) {
                say(fmt::format(
                    "the free wall {} was too light for its contacts and this step, and may rattle; raise its "
                    "mass or inertia, or shorten time.step",
                    setup_.settings.walls[wall].name));
            }
        }
        if (const int solid = Alarms::id_in(alarms.too_light);
            alarms.too_light != 0 && is_new(1 + walls.size() + solid)) {
            say(fmt::format(
                "a node of {} was too light for the grains on it and this step, and may rattle; a grain presses "
                "on one point, so use elements that are larger than its contact, or shorten time.step",
                setup_.solids[solid].name));
        }
    }

    void warn_of_crossing(Sink& sink, const std::vector<SolidCensus>& solids, double time) {
        for (std::size_t first = 0; first < solids.size(); ++first) {
            for (std::size_t second = 0; second < first; ++second) {
                const Point apart = solids[first].nodes.box.middle() - solids[second].nodes.box.middle();
                const Point reach = 0.5 * (solids[first].nodes.box.sides() + solids[second].nodes.box.sides());
                if (solids[first].solid.is_present && solids[second].solid.is_present &&
                    Box{-reach, reach}.holds(apart, -setup_.solids[first].slight_length()) &&
                    std::exchange(warned_[warned_.size() - solids.size() + first], 1) == 0) {
                    sink.warning(fmt::format(
                        "by {}, the boxes round {} and {} overlapped; solids pass through each other",
                        readable(time, units::time), setup_.solids[second].name, setup_.solids[first].name));
                }
            }
        }
    }

    void state(Archive& archive) { archive.array("series/warned", warned_, warned_.size()); }

private:
    [[nodiscard]] std::string name_of_grain(int id) const {
        const auto& batches = supply_.batches();
        const auto batch =
            std::find_if(batches.begin(), batches.end(), [&](const IdRange& ids) { return id < ids.end; });
        return fmt::format("grain {} of {}", id, setup_.groups[batch->group].name);
    }

    [[nodiscard]] std::string failure_of_grain() const {
        const Alarms& alarms = solver_.alarms();
        const int id = Alarms::id_in(alarms.too_fast != 0 ? alarms.too_fast : alarms.outside);
        std::string state;
        for (const GrainState& grain : solver_.grains()) {
            if (grain.id == id) {
                state = fmt::format(", at {} and {}", place_text(setup_.space.wrapped(grain.sphere.centre)),
                                    readable(norm(grain.sphere.velocity), units::speed));
            }
        }
        return alarms.too_fast != 0
                   ? fmt::format("{} has moved more than its radius in one step{}; look for grains that overlap at the "
                                 "start, a wall that runs into them, a gap through which they fall, or a step that is "
                                 "too long",
                                 name_of_grain(id), state)
                   : fmt::format(
                         "{} has left the domain{}; add a wall or widen the domain, or set domain.outside to remove",
                         name_of_grain(id), state);
    }

    [[nodiscard]] std::string failure_of_element() const {
        const int number = Alarms::id_in(solver_.alarms().inverted);
        const std::vector<SolidStart>& starts = solver_.solids().arrays().starts;
        const auto start = std::ranges::upper_bound(starts, number, {}, &SolidStart::element) - 1;
        const SolidBody& body = setup_.solids[start - starts.begin()];
        const std::size_t element = std::min<std::size_t>(number - start->element, body.mesh.elements.size() - 1);
        return fmt::format(
            "element {} of {}, which started at {}, has turned inside out; look for a load that crushes it "
            "or comes too suddenly, or give a shorter time.step, since large strain stiffens it",
            body.mesh.number_of(element), body.name, place_text(body.mesh.nodes[body.mesh.elements[element][0]]));
    }

    const Setup& setup_;
    const Solver& solver_;
    const Supply& supply_;
    std::vector<int> warned_; ///< of overlaps, of each wall, and twice of each solid
};

} // namespace lockstep::granular
