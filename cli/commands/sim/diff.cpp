// `sim diff`: the fields in which two states differ.
#include "cli/commands/sim/stored_files.h"
#include "cli/commands/sim/subcommands.h"
#include "cli/framework/console.h"
#include "sim/replay/state_diff.h"

namespace orrery::cli {
namespace {

struct SimDiffFlags {
  std::string first;
  std::string second;
  bool json = false;
};

// Nothing else of a save is checked, since one that was edited is worth comparing too.
Result<Json> read_any_state(const std::string& path) {
  const Result<std::string> text = read_save_text(path);
  if (!text) return text.error();
  const Result<Json> json = parse_json(*text);
  if (!json) return in_file(path, json.error());
  const Json& state = json->find("state") != nullptr ? (*json)["state"] : *json;
  if (state["entities"].as_object() != nullptr) return state;
  return in_file(path, {ErrorCode::bad_message, "it is neither a save, nor what 'sim run' prints, nor a state"});
}

// JSON text has no raw control characters, so this is safe on a terminal.
std::string shown_value(const Json& value) {
  if (value.is_null()) return "absent";
  return value["frame"].is_null() ? value.canonical() : "present";
}

Exit run_sim_diff(const SimDiffFlags& flags) {
  const Result<Json> first = read_any_state(flags.first);
  if (!first) return failed(first.error().message);
  const Result<Json> second = read_any_state(flags.second);
  if (!second) return failed(second.error().message);
  const std::vector<sim::FieldDifference> differences = sim::state_differences(*first, *second);
  for (const auto& [field, ours, theirs] : differences) {
    print_line(flags.json ? Json::object({{"field", field}, {"first", ours}, {"second", theirs}}).canonical()
                          : field + ": " + shown_value(ours) + " -> " + shown_value(theirs));
  }
  return differences.empty() ? Exit::done : Exit::failed;
}

}  // namespace

void add_sim_diff(Command& sim) {
  const auto flags = std::make_shared<SimDiffFlags>();
  Command command = sim.subcommand("diff", "List the fields in which two states differ, and exit 1 if any does");
  command.option("FIRST", flags->first, "A save, or what 'sim run' printed").value_name("FILE").required();
  command.option("SECOND", flags->second, "Another").value_name("FILE").required();
  command.flag("--json", flags->json, "Print one object a line");
  command.on_run([flags] { return run_sim_diff(*flags); });
}

}  // namespace orrery::cli
