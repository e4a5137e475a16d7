// Objects in, a program or a library out.
#include <lld/Common/Driver.h>
#include <llvm/Object/ArchiveWriter.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/Path.h>

#include "clang-driver/jobs.h"
#include "clang-driver/tools.h"

LLD_HAS_DRIVER(elf)

namespace dz::driver {

Outcome link(const CommandLine& command) {
  initialize_llvm();
  llvm::Expected<std::vector<std::string>> job = expand_to_job(command);
  if (!job) return {Outcome::Status::failed, llvm::toString(job.takeError())};
  std::vector<const char*> argv = to_argv(*job);
  argv.insert(argv.begin(), "ld.lld");

  Outcome outcome;
  llvm::raw_string_ostream messages(outcome.messages);
  const lld::Result result = lld::lldMain(argv, messages, messages, {{lld::Gnu, &lld::elf::link}});
  if (result.retCode == 0) outcome.status = Outcome::Status::succeeded;
  if (llvm::CrashRecoveryContext::isCrash(result.retCode)) outcome.status = Outcome::Status::crashed;
  return outcome;
}

int run_linker(llvm::ArrayRef<std::string> arguments) {
  initialize_llvm();
  std::vector<const char*> argv = to_argv(arguments);
  // Projects are written for GNU ld, which lets a version script name a symbol that is not there. zlib's does.
  argv.insert(argv.begin(), {"ld.lld", "--undefined-version"});
  return lld::lldMain(argv, llvm::outs(), llvm::errs(), {{lld::Gnu, &lld::elf::link}}).retCode == 0 ? 0 : 1;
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
  if (llvm::Error error = llvm::writeArchiveToStream(stream, members, llvm::SymtabWritingMode::NormalSymtab,
                                                     llvm::object::Archive::K_GNU, /*Deterministic=*/true,
                                                     /*Thin=*/false)) {
    return error;
  }
  return bytes;
}

}  // namespace dz::driver
