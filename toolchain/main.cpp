// The entry point of `dz`.
#include <llvm/Support/raw_ostream.h>

#include <cstdlib>
#include <thread>

#include "frontend/base/input.h"
#include "toolchain/command_line/dispatch.h"
#include "toolchain/host/resources.h"

int main(int argc, char** argv) {
  const dz::host::Environment environment = dz::host::Environment::take();
  dz::host::tune_allocator();
  dz::host::set_thread_stack_size(dz::Host::stack_bytes);

  // The first thread's stack is too small for the frontend, and its size is not ours to choose.
  std::thread([&] {
    int status = dz::tool::run_command_line({argv, argv + argc}, environment);
    llvm::outs().flush();
    if (llvm::outs().has_error()) {
      llvm::errs() << "error: cannot write to standard output: " << llvm::outs().error().message() << "\n";
      status = 1;
    }
    std::_Exit(status);  // nothing is left that is worth the time of its destructor
  }).join();
}
