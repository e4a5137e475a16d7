#include "toolchain/hot/addresses.h"

#include <llvm/ADT/StringExtras.h>

#include "toolchain/support/digest.h"

namespace dz::tool {

using hot::Step;
using reload::ImageId;

Addresses::Addresses(const Image& program, uint64_t base, uint64_t arena, reload::Symbols symbols)
    : program_(program), base_(base), arena_(arena), symbols_(std::move(symbols)) {}

std::optional<Addresses::Place> Addresses::find(llvm::StringRef symbol) const {
  if (const auto added = added_.find(symbol); added != added_.end()) return added->second;
  const auto found = program_.symbols.find(symbol);
  if (found == program_.symbols.end() || !found->second.is_shared) return std::nullopt;
  const Image::Symbol& own = found->second;
  return Place{base_ + own.offset, own.size, ImageId::program, !own.is_function || own.has_entry};
}

bool Addresses::is_home(ImageId image) const {
  return llvm::any_of(added_, [&](const auto& entry) { return entry.second && entry.second->home == image; });
}

Reservation::Reservation(Addresses& addresses, const reload::Patch& patch, ImageId image)
    : addresses_(addresses), added_symbols_(patch.symbols), image_(image), renewed_(llvm::from_range, patch.renewed) {}

std::optional<Addresses::Place> Reservation::kept(llvm::StringRef symbol) const {
  return renewed_.contains(symbol) ? std::nullopt : addresses_.find(symbol);
}

uint64_t Reservation::reserve(uint64_t size, uint64_t align) {
  const uint64_t offset = llvm::alignTo(addresses_.data_used_, align);
  addresses_.data_used_ = offset + std::max<uint64_t>(size, 1);
  return addresses_.arena_ + hot::entries_size + offset;
}

// It is in `namespace dz`, or inside a function that is, or is the vtable of a type that is.
bool Reservation::View::is_generated(llvm::StringRef symbol) const {
  if (symbol.consume_front("_Z")) {
    symbol.consume_front("TV");
    symbol = symbol.ltrim('Z');
    if (symbol.starts_with("N2dz") || symbol.starts_with("NK2dz")) return true;
    size_t length = 0;
    if (symbol.consumeInteger(10, length) || !symbol.substr(length).starts_with("E")) return false;
    symbol = symbol.take_front(length);
  }
  return reload_.addresses_.symbols_.exports.contains(symbol) || reload_.added_symbols_.exports.contains(symbol);
}

bool Reservation::View::is_static(llvm::StringRef symbol) const {
  return reload_.addresses_.symbols_.statics.contains(symbol) || reload_.added_symbols_.statics.contains(symbol);
}

std::optional<uint64_t> Reservation::View::find(llvm::StringRef symbol) {
  const std::optional<Addresses::Place> place = is_old_ ? reload_.addresses_.find(symbol) : reload_.kept(symbol);
  return place ? std::optional(place->address) : std::nullopt;
}

// The system's loader finds these by name, so one that is defined anew needs a name of its own.
std::string Reservation::View::thread_local_symbol(llvm::StringRef symbol) {
  if (is_old_ || !reload_.renewed_.contains(symbol)) {
    const llvm::StringMap<std::string>& renamed = reload_.addresses_.thread_locals_;
    return renamed.contains(symbol) ? renamed.at(symbol) : symbol.str();
  }
  const std::scoped_lock lock(reload_.mutex_);
  return reload_.thread_locals_[symbol] = (symbol + "." + llvm::Twine(index_of(reload_.image_))).str();
}

uint64_t Reservation::View::entry(llvm::StringRef symbol) {
  if (const std::optional<uint64_t> address = find(symbol)) return *address;
  const std::scoped_lock lock(reload_.mutex_);
  const auto [entry, is_new] = reload_.entries_.try_emplace(symbol);
  Addresses& addresses = reload_.addresses_;
  if (is_new) entry->second = addresses.arena_ + (addresses.entries_used_ += hot::entry_size) - sizeof(uint64_t);
  return entry->second;
}

uint64_t Reservation::View::cell(llvm::StringRef symbol) {
  const std::string name = (symbol + driver::cell_suffix).str();
  if (const std::optional<uint64_t> address = find(name)) return *address;
  const std::scoped_lock lock(reload_.mutex_);
  const auto [cell, is_new] = reload_.cells_.try_emplace(name);
  if (is_new) cell->second = reload_.reserve(sizeof(uint64_t), alignof(uint64_t));
  return cell->second;
}

uint64_t Reservation::View::constant(llvm::StringRef contents, bool points_into_reload, uint64_t size, uint64_t align) {
  const std::scoped_lock lock(reload_.mutex_);
  Hasher key;
  key.add(contents).add(std::to_string(size)).add(std::to_string(align));
  // What its symbols mean may differ from unit to unit.
  if (points_into_reload) key.add(std::to_string(reload_.addresses_.data_used_));
  const Digest digest = key.finish();
  if (const uint64_t address = reload_.addresses_.constants_.lookup(digest)) return address;
  const auto [constant, is_new] = reload_.constants_.try_emplace(digest);
  if (is_new) constant->second = reload_.reserve(size, align);
  return constant->second;
}

uint64_t Reservation::View::zeros(uint64_t size, uint64_t align) {
  const std::scoped_lock lock(reload_.mutex_);
  return reload_.reserve(size, align);
}

void Reservation::View::defines(llvm::StringRef symbol, bool is_inline_function) {
  const std::scoped_lock lock(reload_.mutex_);
  reload_.defined_[symbol] = is_inline_function;
}

llvm::Expected<std::vector<Step>> Reservation::steps(const Image& library, hot::Offer& offer) const {
  if (addresses_.entries_used_ > hot::entries_size || addresses_.data_used_ > hot::arena_size - hot::entries_size)
    return llvm::createStringError("the program has no room left for new functions and constants");
  std::vector<Step> early;
  std::vector<Step> late;
  llvm::DenseSet<uint64_t> unfilled;
  for (const auto& constant : constants_) unfilled.insert(constant.second);
  for (const auto& [name, symbol] : library.symbols) {
    llvm::StringRef digits = name;
    if (uint64_t address = 0; digits.consume_front(driver::copy_prefix) && !digits.consumeInteger(16, address)) {
      if (unfilled.erase(address)) early.push_back({Step::Action::copy, address, symbol.offset, symbol.size});
    }
    if (uint64_t rank = 0; digits.consume_front(driver::call_prefix) && !digits.consumeInteger(16, rank))
      early.push_back({Step::Action::call, rank, symbol.offset, 0});
    if (!defined_.contains(name)) continue;
    const std::optional<Addresses::Place> place = kept(name);
    if (const uint64_t entry = entries_.lookup(name)) {
      early.push_back({Step::Action::redirect, entry, symbol.offset, 0});
    } else if (symbol.is_function) {
      if (place && place->can_change) late.push_back({Step::Action::redirect, place->address, symbol.offset, 0});
    } else if (place) {
      if (place->size != symbol.size) return llvm::createStringError("the size of `" + name + "` has changed");
      late.push_back({Step::Action::copy, place->address, symbol.offset, symbol.size});
    } else if (new_view_.is_static(name)) {
      const std::string cell = (name + driver::cell_suffix).str();
      late.push_back(
          {Step::Action::point, cells_.contains(cell) ? cells_.at(cell) : kept(cell)->address, symbol.offset, 0});
    }
  }
  for (const llvm::StringRef name : entries_.keys()) {
    if (!defined_.contains(name)) return llvm::createStringError("the running program lacks `" + name + "`");
  }
  if (!unfilled.empty()) return llvm::createStringError("the linker left out a constant");

  // Data and its initialisers first, since another thread may enter new code at once.
  const auto order = [](const Step& step) {
    return std::tuple(step.action == Step::Action::redirect, step.action == Step::Action::call, step.to);
  };
  std::ranges::sort(early, {}, order);
  std::ranges::sort(late, {}, order);
  offer.early_steps = early.size();
  llvm::append_range(early, late);
  offer.steps = early.size();
  offer.shares_symbols = shares_symbols_ || !thread_locals_.empty();
  offer.arena_used = addresses_.data_used_;
  return early;
}

void Reservation::commit(const Image& library, uint64_t base) {
  auto& added = addresses_.added_;
  for (const llvm::StringRef name : renewed_.keys()) {
    if (addresses_.program_.symbols.contains(name)) {
      added[name] = std::nullopt;
    } else {
      added.erase(name);
    }
  }
  for (const auto& [name, address] : llvm::concat<const llvm::StringMapEntry<uint64_t>>(entries_, cells_))
    added[name] = {.address = address};
  for (const auto& [name, is_inline_function] : defined_) {
    const Image::Symbol symbol = library.symbols.lookup(name);
    std::optional<Addresses::Place> place = addresses_.find(name);
    if (!place) {
      added[name] = {base + symbol.offset, symbol.size, image_};
    } else if (is_inline_function && place->can_change) {
      place->home = image_;
      added[name] = place;
    }
  }
  for (const auto& [digest, address] : constants_) addresses_.constants_[digest] = address;
  for (const auto& [name, renamed] : thread_locals_) addresses_.thread_locals_[name] = renamed;
  addresses_.symbols_.statics.insert_range(added_symbols_.statics.keys());
  addresses_.symbols_.exports.insert_range(added_symbols_.exports.keys());
}

}  // namespace dz::tool
