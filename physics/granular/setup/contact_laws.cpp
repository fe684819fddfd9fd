#include "physics/granular/setup/contact_laws.hpp"
#include "engine/compute/bisection.hpp"

namespace lockstep::granular {

double damping_ratio(double restitution) {
    const auto excess = [&](double ratio) {
        const double root = std::sqrt(std::abs(1 - ratio * ratio));
        const double angle = ratio < 1 ? std::acos(ratio) : std::acosh(ratio);
        return 2 * ratio * (root > 1e-7 ? angle / root : 1) + std::log(restitution);
    };
    return restitution < 1 ? bisect(excess, 0, 10) : 0;
}

Law<double> law_of(const MaterialSettings& first, const MaterialSettings& second, const ContactSettings& contact) {
    double compliance = 0;
    double shear_compliance = 0;
    for (const MaterialSettings* material : {&first, &second}) {
        if (const double ratio = material->poisson_ratio; !material->is_rigid) {
            compliance += (1 - ratio * ratio) / material->youngs_modulus;
            shear_compliance += 2 * (2 - ratio) * (1 + ratio) / material->youngs_modulus;
        }
    }
    const double damping = damping_ratio(contact.restitution) * std::sqrt(10.0 / 3);
    const CohesionSettings cohesion = contact.cohesion.value_or(CohesionSettings());
    return {2 / compliance,
            8 / shear_compliance,
            damping * std::sqrt(2 / compliance),
            damping * std::sqrt(8 / shear_compliance),
            contact.friction,
            contact.rolling_friction,
            2 * maths::pi * cohesion.work_of_adhesion,
            2 * maths::pi * cohesion.energy_density};
}

double rayleigh_time(const MaterialSettings& material, const Group& group) {
    const double shear_modulus = material.youngs_modulus / (2 * (1 + material.poisson_ratio));
    const double share_of_shear_speed = 0.1631 * material.poisson_ratio + 0.8766; // a linear fit to Rayleigh's root
    return maths::pi * group.least_radius * std::sqrt(group.density / shear_modulus) / share_of_shear_speed;
}

} // namespace lockstep::granular
