// Objects in, a program or a library out.
#include <lld/Common/CommonLinkerContext.h>
#include <lld/Common/Driver.h>
#include <llvm/Object/ArchiveWriter.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/Path.h>

#include "clang-driver/jobs.h"
#include "clang-driver/tools.h"

LLD_HAS_DRIVER(elf)
LLD_HAS_DRIVER(mingw)
LLD_HAS_DRIVER(macho)
LLD_HAS_DRIVER(wasm)

namespace dz::driver {
namespace {

// `lldMain` frees the linker's state before it returns, which is a tenth of a debug link. This leaves it to the next
// link.
bool has_state_to_free = false;

lld::Result run_elf_linker(llvm::ArrayRef<const char*> argv, llvm::raw_ostream& out, llvm::raw_ostream& errors) {
  bool has_linked = false;
  llvm::CrashRecoveryContext recovery;  // a fatal error leaves through it too
  if (!recovery.RunSafely(
          [&] { has_linked = lld::elf::link(argv, out, errors, /*exitEarly=*/false, /*disableOutput=*/false); }))
    return {recovery.RetCode, /*canRunAgain=*/false};
  has_state_to_free = true;
  return {has_linked ? 0 : 1, /*canRunAgain=*/true};
}

// lld chooses a linker by the name that it is started under. Clang's arguments tell which it meant.
lld::Result run_lld(llvm::ArrayRef<std::string> arguments, llvm::ArrayRef<const char*> for_elf, llvm::raw_ostream& out,
                    llvm::raw_ostream& errors) {
  const auto* const machine = llvm::find(arguments, "-m");
  const llvm::StringRef emulation = arguments.end() - machine >= 2 ? machine[1] : llvm::StringRef();
  std::vector<const char*> argv = {"ld.lld"};
  bool is_elf = false;
  if (llvm::is_contained(arguments, "-platform_version")) {
    argv = {"ld64.lld"};
  } else if (emulation.starts_with("wasm")) {
    argv = {"wasm-ld"};
  } else if (!emulation.contains("pe")) {
    llvm::append_range(argv, for_elf);
    is_elf = true;
  }
  llvm::append_range(argv, to_argv(arguments));
  if (std::exchange(has_state_to_free, false)) lld::CommonLinkerContext::destroy();
  // Only `lldMain` looks for the emulation in a response file, as a foreign build may pass one.
  if (is_elf && for_elf.empty()) return run_elf_linker(argv, out, errors);
  return lld::lldMain(argv, out, errors,
                      {{lld::Gnu, &lld::elf::link},
                       {lld::MinGW, &lld::mingw::link},
                       {lld::Darwin, &lld::macho::link},
                       {lld::Wasm, &lld::wasm::link}});
}

}  // namespace

Outcome link(const CommandLine& command) {
  initialize_llvm();
  llvm::Expected<std::vector<std::string>> job = expand_to_job(command);
  if (!job) return {Outcome::Status::failed, llvm::toString(job.takeError())};

  Outcome outcome;
  llvm::raw_string_ostream messages(outcome.messages);
  const lld::Result result = run_lld(*job, {}, messages, messages);
  if (result.retCode == 0) outcome.status = Outcome::Status::succeeded;
  if (llvm::CrashRecoveryContext::isCrash(result.retCode)) outcome.status = Outcome::Status::crashed;
  return outcome;
}

int run_linker(llvm::ArrayRef<std::string> arguments) {
  initialize_llvm();
  // Projects are written for GNU ld, which lets a version script name a symbol that is not there. zlib's does.
  return run_lld(arguments, {"--undefined-version"}, llvm::outs(), llvm::errs()).retCode == 0 ? 0 : 1;
}

llvm::Expected<std::string> archive(llvm::ArrayRef<std::string> object_paths) {
  initialize_llvm();  // the symbols of bitcode are read through its target
  std::vector<llvm::NewArchiveMember> members;
  for (const std::string& path : object_paths) {
    llvm::Expected<llvm::NewArchiveMember> member = llvm::NewArchiveMember::getFile(path, /*Deterministic=*/true);
    if (!member) return member.takeError();
    member->MemberName = llvm::sys::path::filename(path);
    members.push_back(std::move(*member));
  }
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  if (llvm::Error error = llvm::writeArchiveToStream(
          stream, members, llvm::SymtabWritingMode::NormalSymtab,
          members.empty() ? llvm::object::Archive::K_GNU : members.front().detectKindFromObject(),
          /*Deterministic=*/true,
          /*Thin=*/false)) {
    return error;
  }
  return bytes;
}

}  // namespace dz::driver
