#pragma once

#include "cli/terminal.hpp"

/// The declared keys and outputs, as tables for the terminal and for the manual.
namespace lockstep::cli {

/// Each row is a name, some short cells, and the help.
struct ReferenceTable {
    std::string title;
    std::vector<std::string> headings;
    Rows rows;
};

ReferenceTable key_table(const std::string& title, const Shape& shape, bool with_compounds = false);
std::vector<ReferenceTable> output_tables(const Outputs& outputs);

void print_for_terminal(const ReferenceTable& table);
void print_as_markdown(const ReferenceTable& table);

} // namespace lockstep::cli
