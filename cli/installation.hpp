#pragma once

#include <filesystem>

/// Where the files lie that come with the program, whether it is installed or built in a checkout.
namespace lockstep::cli {

std::filesystem::path program_folder();

/// The folder that holds the Python package `lockstep` of this same version.
std::filesystem::path python_folder();

std::filesystem::path scenarios_folder();

} // namespace lockstep::cli
