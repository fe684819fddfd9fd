#pragma once

#include "engine/compute/complex.hpp"
#include "physics/radio/method/propagation.hpp"

/// The models that need no profile. Each gives a basic transmission loss in dB.
namespace lockstep::radio {

template <class Real>
LOCKSTEP_HOST_DEVICE Real hypotenuse(Real a, Real b) {
    return maths::sqrt(a * a + b * b);
}

template <class Real>
LOCKSTEP_HOST_DEVICE Real free_space_loss(const Path<Real>& path) {
    const Real slant = hypotenuse(maths::max(path.distance, Real(shortest_path)), path.tx_height - path.rx_top());
    return 20 * fast::log10(Real(4 * maths::pi) * slant / path.wavelength());
}

/// Fresnel's coefficient of a lossy ground, for the sine of the grazing angle.
LOCKSTEP_HOST_DEVICE Complex ground_reflection(double sine, Complex permittivity, Polarization polarization) {
    const auto divided = [](Complex a, Complex b) {
        return (1 / (b.re * b.re + b.im * b.im)) * (a * Complex{b.re, -b.im});
    };
    const Complex square = permittivity + Complex{sine * sine - 1, 0};
    const double real_root = maths::sqrt((hypotenuse(square.re, square.im) + square.re) / 2);
    const Complex root{real_root, square.im / (2 * real_root)};
    const Complex impedance = polarization == Polarization::vertical ? divided(root, permittivity) : root;
    return divided(Complex{sine, 0} - impedance, Complex{sine, 0} + impedance);
}

/// A direct and a reflected ray over flat ground. Far away they nearly cancel, so this is always in double precision.
template <class Real>
LOCKSTEP_HOST_DEVICE Real two_ray_loss(const Path<Real>& path, const Propagation& model) {
    const double tx_height = path.tx_height;
    const double rx_height = path.rx_height;
    const double wavelength = path.wavelength();
    const auto direct = hypotenuse<double>(path.distance, tx_height - rx_height);
    const auto reflected = hypotenuse<double>(path.distance, tx_height + rx_height);
    const double detour = 4 * tx_height * rx_height / (direct + reflected);
    const Complex reflection =
        ground_reflection((tx_height + rx_height) / reflected,
                          {model.permittivity, -60 * wavelength * model.conductivity}, path.polarization);
    const Complex field = Complex{1 / direct, 0} +
                          (1 / reflected) * (reflection * Complex{0, -2 * maths::pi * detour / wavelength}.exp());
    return Real(-20 * fast::log10(wavelength / (4 * maths::pi) * hypotenuse(field.re, field.im)));
}

/// Hata's a(h_m) for a large city, from 300 MHz up.
template <class Real>
LOCKSTEP_HOST_DEVICE Real city_height_gain(Real rx_height) {
    return Real(3.2) * maths::square(fast::log10(Real(11.75) * rx_height)) - Real(4.97);
}

template <class Real>
LOCKSTEP_HOST_DEVICE Real hata_height_gain(const Path<Real>& path, Real log_megahertz, bool is_large_city) {
    if (!is_large_city) {
        return (Real(1.1) * log_megahertz - Real(0.7)) * path.rx_height - Real(1.56) * log_megahertz + Real(0.8);
    }
    return path.frequency >= Real(300e6)
               ? city_height_gain(path.rx_height)
               : Real(8.29) * maths::square(fast::log10(Real(1.54) * path.rx_height)) - Real(1.1);
}

/// Hata (1980), IEEE Trans. Veh. Technol. 29, 317, and its extension by COST 231.
template <class Real>
LOCKSTEP_HOST_DEVICE Real hata_loss(const Path<Real>& path, const Propagation& model) {
    using Environment = Propagation::Environment;
    const Real megahertz = path.frequency / Real(1e6);
    const Real log_f = fast::log10(megahertz);
    const bool is_large_city = model.environment == Environment::large_city;
    const bool is_relative = model.effective_height == Propagation::EffectiveHeight::relative;
    const Real log_height = fast::log10(path.tx_height + (is_relative ? maths::max<Real>(0, -path.rise) : 0));
    const Real intercept = model.type == Propagation::Type::hata
                               ? Real(69.55) + Real(26.16) * log_f
                               : Real(46.3) + Real(33.9) * log_f + (is_large_city ? 3 : 0);
    const Real openness =
        model.environment == Environment::suburban ? 2 * maths::square(fast::log10(megahertz / 28)) + Real(5.4)
        : model.environment == Environment::open   ? (Real(4.78) * log_f - Real(18.33)) * log_f + Real(40.94)
                                                   : 0;
    const Real loss = intercept - Real(13.82) * log_height - hata_height_gain(path, log_f, is_large_city) +
                      (Real(44.9) - Real(6.55) * log_height) * fast::log10(path.distance / 1000) - openness;
    return maths::max(loss, free_space_loss(path));
}

/// The mean losses of 3GPP TR 38.901, table 7.4.1-1.
template <class Real>
class Tr38901 {
public:
    LOCKSTEP_HOST_DEVICE Tr38901(const Path<Real>& path, const Propagation& model)
        : path_(path), model_(model), slant_(hypotenuse(path.distance, path.tx_height - path.rx_height)),
          log_slant_(fast::log10(slant_)), log_gigahertz_(fast::log10(path.frequency / Real(1e9))) {}

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real loss(bool is_clear) const {
        const bool is_rural = model_.scenario == Propagation::Scenario::rma;
        const Real clear = is_rural ? rural_clear() : urban_clear();
        return is_clear ? clear : maths::max(clear, is_rural ? rural_obstructed() : urban_obstructed());
    }

private:
    static constexpr auto rounded_light_speed = Real(3e8);

    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool is_macro() const { return model_.scenario == Propagation::Scenario::uma; }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real urban_clear() const {
        const Real breakpoint =
            4 * (path_.tx_height - 1) * (path_.rx_height - 1) * (path_.frequency / rounded_light_speed);
        const Real intercept = (is_macro() ? 28 : Real(32.4)) + 20 * log_gigahertz_;
        if (path_.distance <= breakpoint) {
            return intercept + (is_macro() ? 22 : 21) * log_slant_;
        }
        constexpr auto least = Real(1e-6); // for two antennas at 1 m, far outside the model's range
        const Real spread = maths::square(breakpoint) + maths::square(path_.tx_height - path_.rx_height);
        return intercept + 40 * log_slant_ - (is_macro() ? 9 : Real(9.5)) * fast::log10(maths::max(spread, least));
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real urban_obstructed() const {
        const Real raised = path_.rx_height - Real(1.5);
        return is_macro() ? Real(13.54) + Real(39.08) * log_slant_ + 20 * log_gigahertz_ - Real(0.6) * raised
                          : Real(22.4) + Real(35.3) * log_slant_ + Real(21.3) * log_gigahertz_ - Real(0.3) * raised;
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real rural_clear() const {
        const Real breakpoint =
            Real(2 * maths::pi) * path_.tx_height * path_.rx_height * (path_.frequency / rounded_light_speed);
        const Real near = path_.distance <= breakpoint ? slant_ : breakpoint;
        const auto buildings = Real(model_.building_height);
        const Real built_up = fast::pow(buildings, Real(1.72));
        return 20 * (fast::log10(Real(40 * maths::pi / 3) * near) + log_gigahertz_) +
               maths::min<Real>(Real(0.03) * built_up, 10) * fast::log10(near) -
               maths::min(Real(0.044) * built_up, Real(14.77)) + Real(0.002) * near * fast::log10(buildings) +
               40 * fast::log10(slant_ / near);
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real rural_obstructed() const {
        const auto buildings = Real(model_.building_height);
        const Real log_mast = fast::log10(path_.tx_height);
        return Real(161.04) - Real(7.1) * fast::log10(Real(model_.street_width)) + Real(7.5) * fast::log10(buildings) -
               (Real(24.37) - Real(3.7) * maths::square(buildings / path_.tx_height)) * log_mast +
               (Real(43.42) - Real(3.1) * log_mast) * (log_slant_ - 3) + 20 * log_gigahertz_ -
               city_height_gain(path_.rx_height);
    }

    const Path<Real>& path_;
    const Propagation& model_;
    Real slant_;
    Real log_slant_;
    Real log_gigahertz_;
};

/// `is_clear` is the line of sight, for a model that asks for it.
template <class Real>
LOCKSTEP_OUT_OF_LINE Real closed_form_loss(const Path<Real> path, const Propagation& model, bool is_clear) {
    switch (model.type) {
    case Propagation::Type::two_ray:
        return two_ray_loss(path, model);
    case Propagation::Type::hata:
    case Propagation::Type::cost231:
        return hata_loss(path, model);
    case Propagation::Type::tr38901:
        return Tr38901<Real>(path, model).loss(is_clear);
    default:
        return free_space_loss(path);
    }
}

} // namespace lockstep::radio
