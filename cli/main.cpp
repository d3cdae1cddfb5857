#include <exception>
#include <string>

#include "cli/commands/bench.h"
#include "cli/commands/commands.h"
#include "cli/flags/variables.h"
#include "cli/framework/console.h"
#include "cli/framework/text_encoding.h"
#include "formats/files/protected_files.h"

int main(int argc, char** argv) {
  using namespace orrery::cli;
  const auto declare = [argv](Command& program) {
    add_bench(program, [argv](BenchFlags&) { return start_bench_program(argv); });
    add_completion(program);
    add_config(program);
    add_diff(program);
    add_export(program);
    add_find(program);
    add_get(program);
    add_healthcheck(program);
    add_load(program);
    add_manual(program);
    add_map(program);
    add_river(program);
    add_room(program);
    add_sample(program);
    add_save(program);
    add_schema(program);
    add_seed(program);
    add_selftest(program);
    add_serve(program);
    add_sim(program);
    add_sites(program);
    add_sky(program);
    add_stamp(program);
    add_token(program);
    declare_text_encoding(program);
  };
  const auto before_command = [](const Command& program, const Command& command) {
    // A command may have no need to read a file that it is given, such as a catalog, and must still not replace it.
    for (const std::string& path : command.input_files()) orrery::protect_input(path);
    return check_variables(program, command);
  };
  try {
    return static_cast<int>(Command::run_program(argc, argv, declare, before_command));
  } catch (const std::exception& error) {
    return static_cast<int>(failed(std::string("internal: ") + error.what()));
  }
}
