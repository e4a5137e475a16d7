// The grammar of the command line.
#pragma once

#include "toolchain/commands/commands.h"

namespace dz::tool {

struct ParsedArguments {
  Command* command = nullptr;  // null when there is only `text` to print
  Options options;
  std::string text;  // the help, the version, or what is wrong and the usage
  bool is_bad_usage = false;
  bool names_script = false;  // in place of a project
};

// `arguments` does not include the program's name.
ParsedArguments parse_arguments(std::vector<std::string> arguments);

// Hidden: lists the ways to finish a command line, for the shells.
Command command_complete;

}  // namespace dz::tool
