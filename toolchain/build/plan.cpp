#include "toolchain/build/plan.h"

namespace dz::tool {

void Plan::add(ObjectStore& store, size_t count, llvm::function_ref<CompileStep(size_t)> make_step) {
  const size_t first = jobs_.size();
  jobs_.resize(first + count);
  workshop_.workers.for_each(count, [&](size_t i) { jobs_[first + i] = look_up(store, make_step(i)); });
}

void Plan::add(ObjectStore& store, std::vector<CompileStep> steps) {
  add(store, steps.size(), [&](size_t i) { return std::move(steps[i]); });
}

llvm::Error Plan::run(llvm::function_ref<llvm::Error()> meanwhile) {
  std::vector<Job*> missing;
  for (Job& job : jobs_) {
    if (!job.object) missing.push_back(&job);
  }
  std::ranges::stable_sort(missing, std::greater(), &Job::source_bytes);
  const size_t others = meanwhile ? 1 : 0;
  return workshop_.workers.try_for_each(
      others + missing.size(), [&](size_t i) { return i < others ? meanwhile() : compile(*missing[i - others]); });
}

std::vector<std::string> Plan::objects() const {
  std::vector<std::string> paths;
  paths.reserve(jobs_.size());
  for (const Job& job : jobs_) paths.push_back(*job.object);
  return paths;
}

std::string Plan::warnings() const {
  std::string text;
  for (const Job& job : jobs_) text += job.warnings;
  return text;
}

Plan::Job Plan::look_up(ObjectStore& store, CompileStep step) const {
  Job job;
  job.store = &store;
  const Digest source = step.text ? digest_of(*step.text) : workshop_.log.digest(step.path).value_or("");
  job.key = Hasher().add(compiler_.identity()).add(step.path).add(source).finish();
  job.object = store.find(job.key);
  if (job.object) return job;
  if (step.text) {
    job.source_bytes = step.text->size();
  } else if (const llvm::ErrorOr<host::FileIdentity> file = host::identify(step.path)) {
    job.source_bytes = file->size;
  }
  job.step = std::move(step);
  return job;
}

llvm::Error Plan::compile(Job& job) const {
  llvm::Expected<CompiledObject> compiled = compiler_.compile(job.step);
  if (!compiled) return compiled.takeError();
  job.warnings = std::move(compiled->warnings);
  return job.store->add(job.key, *compiled).moveInto(job.object);
}

CompileStep step_for(emit::Unit unit) {
  return {unit.name.ends_with(".cpp") ? unit.name : unit.name + ".cpp", std::move(unit.text)};
}

}  // namespace dz::tool
