// The `ar` program. Its archives always have an index, and never a time or an owner.
#include <llvm/Object/ArchiveWriter.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Path.h>

#include "clang-driver/jobs.h"
#include "clang-driver/tools.h"

namespace dz::driver {
namespace {

using Members = std::vector<llvm::NewArchiveMember>;

constexpr llvm::StringLiteral usage =
    "usage: dz ar [-]<operation>[modifiers] <archive> [files]\n\n"
    "operations:\n"
    "  r  Add the files, in place of members of their names\n"
    "  q  Add the files at the end\n"
    "  d  Remove the members\n"
    "  t  List the members\n"
    "  p  Print the members\n"
    "  x  Write the members into this folder\n"
    "  s  Make the index anew\n\n"
    "modifiers: v names each member; c, s, u, D, S, T and U are accepted and change nothing\n";

struct Request {
  char operation = 0;
  bool is_verbose = false;
  std::string archive;
  std::vector<llvm::StringRef> files;
};

llvm::Expected<Request> read_request(llvm::ArrayRef<const char*> words) {
  std::string letters;
  while (!words.empty() && (letters.empty() || *words.front() == '-')) letters += words.consume_front();
  Request request;
  for (const char letter : letters) {
    if (llvm::StringRef("dpqrtx").contains(letter) && request.operation == 0) {
      request.operation = letter;
    } else if (!llvm::StringRef("-csuvDSTU").contains(letter)) {
      return llvm::createStringError(llvm::formatv("cannot do `{0}` in `{1}`\n\n{2}", letter, letters, usage));
    }
  }
  if (request.operation == 0 && llvm::StringRef(letters).contains('s')) request.operation = 's';
  if (request.operation == 0 || words.empty())
    return llvm::createStringError("it needs an operation and an archive\n\n" + usage);
  request.is_verbose = llvm::StringRef(letters).contains('v');
  request.archive = words.consume_front();
  request.files.assign(words.begin(), words.end());
  return request;
}

// The members point into `bytes`.
llvm::Expected<Members> read_members(llvm::MemoryBufferRef bytes) {
  Members members;
  if (bytes.getBufferSize() == 0) return members;
  llvm::Expected<std::unique_ptr<llvm::object::Archive>> archive = llvm::object::Archive::create(bytes);
  if (!archive) return archive.takeError();
  if ((*archive)->isThin()) return llvm::createStringError("it is a thin archive");
  llvm::Error damage = llvm::Error::success();
  for (const llvm::object::Archive::Child& child : (*archive)->children(damage)) {
    llvm::Expected<llvm::NewArchiveMember> member = llvm::NewArchiveMember::getOldMember(child, /*Deterministic=*/true);
    if (!member) return llvm::joinErrors(member.takeError(), std::move(damage));
    members.push_back(std::move(*member));
  }
  if (damage) return damage;
  return members;
}

// Two of the files may have one name, so a member is replaced at most once.
llvm::Error add_files(const Request& request, Members& members) {
  std::vector<bool> is_replaceable(members.size(), request.operation == 'r');
  for (const llvm::StringRef file : request.files) {
    llvm::Expected<llvm::NewArchiveMember> member = llvm::NewArchiveMember::getFile(file, /*Deterministic=*/true);
    if (!member) return llvm::createFileError(file, member.takeError());
    member->MemberName = llvm::sys::path::filename(file);
    size_t at = 0;
    while (at < is_replaceable.size() && (!is_replaceable[at] || members[at].MemberName != member->MemberName)) ++at;
    const bool is_new = at == is_replaceable.size();
    if (request.is_verbose) llvm::outs() << (is_new ? "a - " : "r - ") << file << "\n";
    if (!is_new) is_replaceable[at] = false;
    (is_new ? members.emplace_back() : members[at]) = std::move(*member);
  }
  return llvm::Error::success();
}

llvm::Error show(const Request& request, const llvm::NewArchiveMember& member) {
  if (request.operation != 'x') {
    llvm::outs() << (request.operation == 't' ? member.MemberName + "\n" : member.Buf->getBuffer() + "");
    return llvm::Error::success();
  }
  if (request.is_verbose) llvm::outs() << "x - " << member.MemberName << "\n";
  // A member's name must not lead out of the folder.
  return llvm::writeToOutput(("./" + llvm::sys::path::filename(member.MemberName)).str(), [&](llvm::raw_ostream& out) {
    out << member.Buf->getBuffer();
    return llvm::Error::success();
  });
}

llvm::Error operate(const Request& request, Members members) {
  const auto is_named = [&](const llvm::NewArchiveMember& member) {
    return llvm::any_of(request.files,
                        [&](llvm::StringRef file) { return llvm::sys::path::filename(file) == member.MemberName; });
  };
  if (llvm::StringRef("ptx").contains(request.operation)) {
    for (const llvm::StringRef file : request.files) {
      if (std::ranges::count(members, llvm::sys::path::filename(file), &llvm::NewArchiveMember::MemberName) == 0) {
        return llvm::createStringError("it has no member `" + file + "`");
      }
    }
    for (const llvm::NewArchiveMember& member : members) {
      if (!request.files.empty() && !is_named(member)) continue;
      if (llvm::Error error = show(request, member)) return error;
    }
    return llvm::Error::success();
  }
  if (request.operation == 'd') {
    std::erase_if(members, is_named);
  } else if (request.operation != 's') {
    if (llvm::Error error = add_files(request, members)) return error;
  }
  return llvm::writeArchive(request.archive, members, llvm::SymtabWritingMode::NormalSymtab,
                            llvm::object::Archive::K_GNU, /*Deterministic=*/true, /*Thin=*/false);
}

llvm::Error run(const Request& request) {
  const llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> old = llvm::MemoryBuffer::getFile(request.archive);
  if (!old) {
    const bool creates = request.operation == 'r' || request.operation == 'q';
    if (creates && old.getError() == std::errc::no_such_file_or_directory) return operate(request, {});
    return llvm::errorCodeToError(old.getError());
  }
  llvm::Expected<Members> members = read_members(**old);
  return members ? operate(request, std::move(*members)) : members.takeError();
}

}  // namespace

int run_archiver(llvm::ArrayRef<std::string> arguments) {
  if (llvm::is_contained(arguments, "--help") || llvm::is_contained(arguments, "--version")) {
    llvm::outs() << "The archiver inside dz, of LLVM " << llvm_version() << "\n\n" << usage;
    return 0;
  }
  initialize_llvm();  // the symbols of bitcode are read through its target
  llvm::BumpPtrAllocator memory;
  llvm::SmallVector<const char*> words;
  llvm::append_range(words, to_argv(arguments));
  if (llvm::Error error =
          llvm::cl::ExpansionContext(memory, llvm::cl::TokenizeGNUCommandLine).expandResponseFiles(words)) {
    return refuse("dz ar", llvm::toString(std::move(error)));
  }
  llvm::Expected<Request> request = read_request(words);
  if (!request) return refuse("dz ar", llvm::toString(request.takeError()));
  llvm::Error error = run(*request);
  return error ? refuse("dz ar", "`" + request->archive + "`: " + llvm::toString(std::move(error))) : 0;
}

}  // namespace dz::driver
