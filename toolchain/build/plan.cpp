#include "toolchain/build/plan.h"

#include <llvm/Support/FormatVariadic.h>

#include <atomic>

namespace dz::tool {

void Plan::add_jobs(size_t count, llvm::function_ref<void(size_t, Job&)> describe) {
  const size_t first = jobs_.size();
  jobs_.resize(first + count);
  workshop_.workers.for_each(count, [&](size_t i) { describe(i, jobs_[first + i]); });
}

void Plan::add(ObjectStore& store, std::vector<CompileStep> steps) {
  add_jobs(steps.size(), [&](size_t i, Job& job) {
    job.step = std::move(steps[i]);
    job.reason = "no object was made from this text, these flags and the headers as they are";
    look_up(job, store, job.step.text ? digest_of(*job.step.text) : workshop_.log.digest(job.step.path).value_or(""));
  });
}

void Plan::add_units(ObjectStore& store, const emit::Output& output, const LibraryFlags* flags) {
  add_jobs(output.unit_count(), [&](size_t i, Job& job) {
    emit::UnitVersion version = output.unit_version(i);
    job.step = step_for({std::move(version.name), ""});
    job.step.flags = flags;
    job.make_unit = [&output, i] { return output.unit(i); };
    job.reason =
        version.reason.empty() ? "its object is missing, damaged or for other flags" : std::move(version.reason);
    look_up(job, store, version.digest);
  });
}

void Plan::look_up(Job& job, ObjectStore& store, const Digest& source) const {
  job.store = &store;
  const CompileStep& step = job.step;
  Hasher key;
  key.add(step.is_of_library() ? compiler_.library_identity() : compiler_.identity());
  key.add(step.text ? step.path : store.inputs().portable(step.path)).add(source);
  job.key = key.add(step.flags != nullptr ? step.flags->key : "").finish();
  job.is_unverified = store.is_likely_whole(job.key);
  if (!job.is_unverified) find_or_prepare(job);
}

void Plan::find_or_prepare(Job& job) {
  job.object = job.store->find(job.key);
  if (job.object) return;
  job.object = job.store->fetch(job.key);
  job.is_fetched = job.object.has_value();
  if (job.object) return;
  if (job.make_unit) {
    emit::Unit unit = job.make_unit();
    job.step.text = std::move(unit.text);
    job.step.preamble_bytes = unit.preamble_bytes;
    if (!unit.libraries.empty()) job.step.flags = job.step.flags->narrowed_to(unit.libraries);
  }
  if (job.step.text) {
    job.source_bytes = job.step.text->size();
  } else if (const llvm::ErrorOr<host::FileIdentity> file = host::identify(job.step.path)) {
    job.source_bytes = file->size;
  }
}

void Plan::explain(const Job& job) const {
  if (job.object && !job.is_fetched) return;
  workshop_.progress.explain(
      llvm::formatv("{0} {1}: {2}", job.is_fetched ? "cached" : "compiling", job.step.path, job.reason));
}

llvm::Error Plan::run() {
  std::vector<Job*> missing;
  std::vector<Job*> unverified;
  for (Job& job : jobs_) {
    if (job.is_unverified) {
      unverified.push_back(&job);
      continue;
    }
    explain(job);
    if (!job.object) missing.push_back(&job);
  }
  std::ranges::stable_sort(missing, std::greater(), &Job::source_bytes);
  std::atomic<size_t> done = 0;
  const auto show = [&](size_t count) {
    workshop_.progress.show(llvm::formatv("compiling {0}/{1}", count, missing.size()));
  };
  show(0);
  // After an edit one thread compiles, and the others have time to read the objects that are kept.
  return workshop_.workers.try_for_each(missing.size() + unverified.size(), [&](size_t i) -> llvm::Error {
    if (i >= missing.size()) {
      Job& job = *unverified[i - missing.size()];
      find_or_prepare(job);
      explain(job);
      return job.object ? llvm::Error::success() : compile(job);
    }
    llvm::Error error = compile(*missing[i]);
    show(++done);
    return error;
  });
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

llvm::Error Plan::compile(Job& job) const {
  const Timings::Task task(workshop_.timings, job.step.path);
  llvm::Expected<CompiledObject> compiled = compiler_.compile(std::exchange(job.step, {}));
  if (!compiled) return compiled.takeError();
  job.warnings = std::move(compiled->warnings);
  return job.store->add(job.key, *compiled).moveInto(job.object);
}

CompileStep step_for(emit::Unit unit) {
  return {unit.name.ends_with(".cpp") ? unit.name : unit.name + ".cpp", std::move(unit.text)};
}

}  // namespace dz::tool
