#pragma once

#include "engine/model/sink.hpp"
#include "physics/radio/setup/setup.hpp"

/// What is computed beside the map: on the host, and in double precision. Each adds its paths to `work`.
namespace lockstep::radio {

void report_points(const Setup& setup, Sink& sink, Work& work);
void report_links(const Setup& setup, Sink& sink, Work& work);
void report_drive_tests(const Setup& setup, Sink& sink, Work& work);
void report_transmitters(const Setup& setup, Sink& sink);

/// What the field strength in dBuV/m is above the received power in dBm.
double field_over_power(double frequency, const Receiver& receiver);

/// The columns x, y, lat and lon of a table.
std::vector<Values> place_columns(const std::vector<Location>& on_grid, const Coordinates& grid);

} // namespace lockstep::radio
