#pragma once

/// The exact solutions of a receptor over one step, as divided differences of the exponential. They stay right where
/// time constants meet. Each argument is the step over a time constant; `leak` is that of a membrane that is solved
/// exactly with the receptor (Rotter and Diesmann 1999), or 0 for the plain mean over the step.
namespace lockstep::neurons {

/// The constant that acts on the membrane as y does, for y = 1 at the start of the step.
double share_of_y(double decay, double leak);

/// The same for the stage x, which is scaled so that x = 1 makes y peak at 1.
double share_of_x(double rise, double decay, double leak);

/// y at the end of the step, for that x = 1 at its start.
double x_to_y(double rise, double decay);

} // namespace lockstep::neurons
