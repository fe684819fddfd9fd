#pragma once

#include "physics/granular/method/contact.hpp"
#include "physics/granular/method/triangle.hpp"
#include "physics/granular/method/wall.hpp"

/// What is near each grain.
namespace lockstep::granular {

inline constexpr int most_touches = 6;  ///< of a grain with one mesh
inline constexpr int rows_overrun = 16; ///< so many neighbours may be read at once, also past the end of the last row

/// A tire's surface is faster than most grains, so its triangles are listed from further away.
inline constexpr double further_skins_of_solid = 2;

/// A triangle that is near an image of a grain.
struct alignas(16) Face {
    int triangle = 0;
    Vector3<int> laps;
};

/// A grain's part of the lists. Neighbours are in the order of their ids, and faces in that of their walls, images and
/// triangles. So no sum depends on when the lists were made.
struct alignas(16) Row {
    int first = 0; ///< of its neighbours, and of its history
    int neighbours = 0;
    int first_face = 0;
    int faces = 0;
};

struct Neighbourhood {
    Space space;
    Wall* walls = nullptr; ///< the rigid ones, and then the surfaces of the solids
    int wall_count = 0;
    const Triangle* triangles = nullptr;
    const BoxNode* nodes = nullptr;

    int count = 0; ///< of grains
    Row* rows = nullptr;
    int* neighbours = nullptr;
    Face* faces = nullptr;
    Point* listed = nullptr; ///< the centres at the last search
    double skin = 0;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool has_strayed(int grain, const Point& centre) const {
        const Point travel = centre - listed[grain];
        return 4 * dot(travel, travel) > skin * skin;
    }
};

} // namespace lockstep::granular
