#pragma once

#include "physics/granular/method/solids/hexahedron.hpp"
#include "physics/granular/method/space.hpp"

/// What a hexahedron's shape and material make of it.
namespace lockstep::granular {

struct Elasticity {
    double shear_modulus = 0;
    double bulk_modulus = 0;

    static Elasticity of(double youngs_modulus, double poisson_ratio) {
        return {youngs_modulus / (2 * (1 + poisson_ratio)), youngs_modulus / (3 * (1 - 2 * poisson_ratio))};
    }
};

class ElementAtRest {
public:
    using Constants = std::array<double, constant::count>;

    explicit ElementAtRest(const Eight<double>& corners);

    /// Whether its Jacobian is positive at each Gauss point, and at the centre. If not, the rest has no meaning.
    [[nodiscard]] bool is_upright() const { return is_upright_; }

    /// The integrals of the shape functions.
    [[nodiscard]] const std::array<double, 8>& corner_volumes() const { return corner_volumes_; }

    [[nodiscard]] Constants constants(const Elasticity& material) const;

    /// In rad/s, with its own lumped masses.
    [[nodiscard]] double highest_frequency(const Elasticity& material, double density) const;

private:
    Eight<double> modes_;
    Eight<double> gradients_; ///< of the modes, integrated over the volume
    std::array<double, 8> corner_volumes_{};
    double volume_ = 0;
    bool is_upright_ = true;
};

} // namespace lockstep::granular
