#pragma once

#include "physics/granular/solver/solid_keeper.hpp"

namespace lockstep::granular {

/// A grain on the host.
struct GrainState {
    Sphere sphere;
    int id = 0;
    int group = 0;
    int index = 0; ///< in the back end's arrays
};

/// The grains, walls and solids on a back end. Between its calls the lists are always good, and copy 0 is the present
/// one.
class Solver {
public:
    Solver(const Setup& setup, const Execution& execution);

    /// Sets the laws of contact, and adds and removes walls and solids.
    void enter(const Stage& stage, double step, double time);

    /// They take the next ids.
    void add(const std::vector<Sphere>& spheres, int group);
    void remove(int group);

    /// Solids count on from the last wall.
    void lower(int wall, double drop);

    /// Takes up to `count` steps of a stage that began at `origin` and has `done` behind it. Returns how many. After
    /// an alarm that ends the run, only `grains` and `walls` may be called.
    std::int64_t take_steps(double origin, std::int64_t done, std::int64_t count);

    /// In the order of their ids.
    [[nodiscard]] std::vector<GrainState> grains() const;
    [[nodiscard]] std::vector<Wall> walls() const {
        return download(*stepper_, scene_.near.walls, setup_.walls.size());
    }
    [[nodiscard]] Surroundings surroundings() const;
    [[nodiscard]] std::vector<Watch> watches() const {
        return download(*stepper_, scene_.watches, setup_.groups.size());
    }

    /// Both start their sums of forces anew. The loads are those of the walls, the solids and the supports.
    std::vector<WallLoad> take_loads();
    std::vector<Watch> take_watches();

    void state(Archive& archive);

    [[nodiscard]] const Alarms& alarms() const { return alarms_; }
    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] const SolidKeeper& solids() const { return solids_; }
    [[nodiscard]] Stepper& stepper() const { return *stepper_; }
    [[nodiscard]] int next_id() const { return next_id_; }
    [[nodiscard]] std::int64_t searches() const { return searches_; }
    [[nodiscard]] double grain_steps() const { return grain_steps_; }

private:
    struct Copy {
        explicit Copy(AnyBackend& backend) : places(backend), motions(backend), histories(backend), lengths(backend) {}

        Growing<Place> places;
        Growing<std::byte> motions;
        Growing<std::byte> histories;
        Growing<int> lengths;
    };

    void append(const std::vector<GrainState>& grains);
    void search();
    void swap_copies();
    void point_to_copies();
    void put_drives(double origin, std::int64_t done, int count);
    int run_stint(int count);

    void state_of_walls(Archive& archive);
    void state_of_alarms(Archive& archive);

    template <class Real>
    void save_grains(Archive& archive) const;
    template <class Real>
    void restore_grains(Archive& archive);

    const Setup& setup_;
    Precision precision_;
    std::unique_ptr<Stepper> stepper_;
    Scene scene_;
    Lists lists_;
    SolidKeeper solids_;
    std::array<Copy, 2> copies_{Copy(*stepper_), Copy(*stepper_)};
    Growing<int> ids_{*stepper_};
    Growing<int> history_starts_{*stepper_};
    Growing<std::byte> laws_{*stepper_};
    Growing<Point> gravities_{*stepper_};
    Growing<Drive> drives_{*stepper_};

    std::vector<bool> has_wall_;
    bool are_drives_current_ = false;
    Alarms alarms_;
    int next_id_ = 0;
    std::size_t entries_ = 0; ///< of the lists

    // These steer and count the work, and change no result.
    int steps_since_search_ = 0;
    int steps_between_searches_ = 0;
    std::int64_t searches_ = 0;
    double grain_steps_ = 0;
};

} // namespace lockstep::granular
