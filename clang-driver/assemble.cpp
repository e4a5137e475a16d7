// The assembler job of `dz cc`, whose code Clang keeps in its program and not in a library.
#include <llvm/MC/MCAsmBackend.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCCodeEmitter.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCObjectFileInfo.h>
#include <llvm/MC/MCObjectWriter.h>
#include <llvm/MC/MCParser/MCAsmParser.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "clang-driver/jobs.h"

namespace dz::driver {
namespace {

struct Job {
  llvm::Triple triple;
  std::string processor;
  std::vector<std::string> include_folders;
  std::string input;
  std::string output;
};

// The driver puts the input last. Of its options, those for debug information and for warnings are passed over.
Job read_job(llvm::ArrayRef<const char*> arguments) {
  Job job;
  job.input = arguments.back();
  for (size_t i = 0; i + 1 < arguments.size(); ++i) {
    llvm::StringRef option = arguments[i];
    if (option == "-triple") job.triple = llvm::Triple(arguments[++i]);
    if (option == "-target-cpu") job.processor = arguments[++i];
    if (option == "-o") job.output = arguments[++i];
    if (option.consume_front("-I")) job.include_folders.push_back(option.empty() ? arguments[++i] : option.str());
  }
  return job;
}

// False after an error, which has been printed.
bool translate(const Job& job, const llvm::Target& target, llvm::SourceMgr& sources, llvm::raw_pwrite_stream& out) {
  const llvm::MCTargetOptions options;
  const std::unique_ptr<llvm::MCRegisterInfo> registers(target.createMCRegInfo(job.triple));
  const std::unique_ptr<llvm::MCAsmInfo> syntax(target.createMCAsmInfo(*registers, job.triple, options));
  const std::unique_ptr<llvm::MCSubtargetInfo> processor(target.createMCSubtargetInfo(job.triple, job.processor, ""));
  const std::unique_ptr<llvm::MCInstrInfo> instructions(target.createMCInstrInfo());
  llvm::MCContext context(job.triple, syntax.get(), registers.get(), processor.get(), &sources, &options);
  const std::unique_ptr<llvm::MCObjectFileInfo> format(target.createMCObjectFileInfo(context, /*PIC=*/true));
  context.setObjectFileInfo(format.get());

  std::unique_ptr<llvm::MCAsmBackend> backend(target.createMCAsmBackend(*processor, *registers, options));
  std::unique_ptr<llvm::MCObjectWriter> writer = backend->createObjectWriter(out);
  std::unique_ptr<llvm::MCCodeEmitter> emitter(target.createMCCodeEmitter(*instructions, context));
  const std::unique_ptr<llvm::MCStreamer> streamer(target.createMCObjectStreamer(
      job.triple, context, std::move(backend), std::move(writer), std::move(emitter), *processor));
  const std::unique_ptr<llvm::MCAsmParser> parser(llvm::createMCAsmParser(sources, context, *streamer, *syntax));
  const std::unique_ptr<llvm::MCTargetAsmParser> target_parser(
      target.createMCAsmParser(*processor, *parser, *instructions, options));
  parser->setTargetParser(*target_parser);
  return !parser->Run(/*NoInitialTextSection=*/false);
}

}  // namespace

int assemble(llvm::ArrayRef<const char*> arguments) {
  if (arguments.empty()) return refuse("dz cc", "there is nothing to assemble");
  const Job job = read_job(arguments);
  std::string problem;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(job.triple, problem);
  if (target == nullptr) return refuse("dz cc", problem);
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> text = llvm::MemoryBuffer::getFileOrSTDIN(job.input);
  if (!text) return refuse("dz cc", "cannot read `" + job.input + "`: " + text.getError().message());

  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(*text), llvm::SMLoc());
  sources.setIncludeDirs(job.include_folders);
  sources.setVirtualFileSystem(llvm::vfs::getRealFileSystem());
  llvm::SmallString<0> object;
  if (llvm::raw_svector_ostream out(object); !translate(job, *target, sources, out)) return 1;
  llvm::Error error = llvm::writeToOutput(job.output, [&](llvm::raw_ostream& out) {
    out << object;
    return llvm::Error::success();
  });
  return error ? refuse("dz cc", llvm::toString(std::move(error))) : 0;
}

}  // namespace dz::driver
