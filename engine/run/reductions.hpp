#pragma once

#include "engine/model/sink.hpp"

/// Numbers made from a curve. Each is NaN where it is not defined. Values between samples are linear, NaN samples are
/// skipped, and averages are weighted by interval.
namespace lockstep::reductions {

/// The same points with a rising abscissa, which all the other functions need.
Curve sorted(const Curve& curve);

/// The value at `abscissa`: NaN in a gap, and outside the curve by more than rounding.
double value_at(const Curve& curve, double abscissa);

/// The part from `from` to `to`, with samples at both ends.
Curve window(const Curve& curve, double from, double to);

double mean(const Curve& curve);

/// Over a window of a whole curve, each of whose values is the mean since the sample before.
double mean_of_means(const Curve& curve, double from, double to);

double standard_deviation(const Curve& curve);
double rms(const Curve& curve);
double min(const Curve& curve);
double max(const Curve& curve);
double range(const Curve& curve);
double final(const Curve& curve);
double abscissa_of_max(const Curve& curve);

/// Of the least-squares line.
double slope(const Curve& curve);

/// Where the curve first reaches `level`, from either side.
double crossing(const Curve& curve, double level);

/// The peak of the spectrum, in cycles per unit of the abscissa. It needs a whole cycle.
double frequency(const Curve& curve);

/// The g of exp(g t) that fits the envelope: the swings of a curve that oscillates, or else its size.
double growth_rate(const Curve& curve);

} // namespace lockstep::reductions
