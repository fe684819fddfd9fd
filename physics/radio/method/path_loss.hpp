#pragma once

#include "physics/radio/method/closed_forms.hpp"
#include "physics/radio/method/p1812/p1812.hpp"

namespace lockstep::radio {

/// The parts are NaN where a model has none.
template <class Real>
struct PathLoss {
    Real total;
    Real diffraction;
    Real troposcatter;
    Real ducting;
    bool is_in_range; ///< of the measurements behind the model
};

template <class Real>
LOCKSTEP_HOST_DEVICE bool is_in_range(const Path<Real>& path, const Propagation& model, bool is_clear) {
    using Type = Propagation::Type;
    const auto within = [](Real value, double low, double high) { return value >= Real(low) && value <= Real(high); };
    const bool is_rural = model.scenario == Propagation::Scenario::rma;
    switch (model.type) {
    case Type::hata:
    case Type::cost231:
        return (model.type == Type::hata ? within(path.frequency, 150e6, 1500e6)
                                         : within(path.frequency, 1500e6, 2000e6)) &&
               within(path.distance, 1e3, 20e3) && within(path.tx_height, 30, 200) && within(path.rx_height, 1, 10);
    case Type::tr38901:
        return within(path.frequency, 0.5e9, is_rural ? 30e9 : 100e9) &&
               within(path.distance, 10, is_rural && is_clear ? 10e3 : 5e3) &&
               (is_rural ? within(path.tx_height, 10, 150) && within(path.rx_height, 1, 10)
                         : path.tx_height > 1 && within(path.rx_height, 1.5, 22.5)) &&
               (model.scenario != Propagation::Scenario::uma || path.rx_height < 13);
    case Type::p1812:
        return within(path.distance, 250, 3000e3) && within(path.latitude, -80, 80);
    default:
        return true;
    }
}

/// All of a path's loss but that of the clutter round the receiver.
template <class Real, class Profile>
LOCKSTEP_HOST_DEVICE PathLoss<Real> loss_of(const Profile& profile, const Path<Real>& path, const Propagation& model,
                                            bool wants_parts) {
    using Condition = Propagation::Condition;
    constexpr auto none = Real(maths::not_a_number);
    if (path.distance < Real(shortest_path)) {
        return {free_space_loss(path), 0, none, none, is_in_range(path, model, true)};
    }
    const Real correction = Real(model.offset) + Real(model.slope) * fast::log10(path.distance / 1000);
    if (model.type == Propagation::Type::p1812) {
        const p1812::Losses<Real> losses = p1812::losses_of(profile, path, model, wants_parts);
        return {losses.total + correction, losses.diffraction, losses.troposcatter, losses.ducting,
                is_in_range(path, model, true)};
    }
    Obstruction<Real> obstruction{0, 0};
    if (model.needs_profile()) {
        obstruction = obstruction_of(profile, path, model.diffraction, Real(model.effective_radius()));
    }
    const bool is_clear =
        model.condition == Condition::terrain ? obstruction.main_v < 0 : model.condition == Condition::los;
    return {closed_form_loss(path, model, is_clear) + obstruction.loss + correction, obstruction.loss, none, none,
            is_in_range(path, model, is_clear)};
}

} // namespace lockstep::radio
