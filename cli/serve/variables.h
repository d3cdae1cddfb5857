// Finds the ORRERY_ variables that were meant as settings, and that nothing reads.
#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace orrery::cli {

// A sentence for each one that is close to a setting of this command. The environment is shared with other programs, so
// these are no errors.
std::vector<std::string> misspelt_variables(const Command& command);

}  // namespace orrery::cli
