// Paths, and writing files so that a reader sees a whole one or none.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace dz::tool {

// `path` itself if it is absolute.
std::string join_path(llvm::StringRef folder, llvm::StringRef path);
// Absolute, and with every link resolved.
llvm::ErrorOr<std::string> canonical(llvm::StringRef path);
// Relative to `folder` if it lies inside, and otherwise as it is.
std::string shortened(llvm::StringRef path, llvm::StringRef folder);
bool is_inside(llvm::StringRef path, llvm::StringRef folder);
// A folder itself, and not a link to one.
bool is_plain_folder(llvm::StringRef path);
// The names in a folder, in no order. None if it cannot be read.
std::vector<std::string> names_in(llvm::StringRef folder);

llvm::Error make_folders(llvm::StringRef path);
// For a folder that `dz` owns: a file or a link that stands in its place is removed.
llvm::Error claim_folder(llvm::StringRef path);
// Moves a finished file into a place that `dz` owns, replacing whatever is there.
llvm::Error publish(llvm::StringRef finished, llvm::StringRef path);
// For a path that is free. Leaves nothing there if it fails.
std::error_code create_file(llvm::StringRef path, llvm::StringRef bytes);
llvm::Error write_file(llvm::StringRef path, llvm::StringRef bytes);
// A rename over a file makes ext4 start writing the new one to disk. These two spare that, for files that a later build
// checks and can make again.
llvm::Error publish_disposable(const std::string& finished, const std::string& path);
llvm::Error write_disposable(llvm::StringRef path, llvm::StringRef bytes);
// Whether it had to be written.
llvm::Expected<bool> write_if_changed(const std::string& path, llvm::StringRef bytes,
                                      decltype(&write_file) write = write_file);
// For a path that the user named: it is written through, so it may be a link or a device.
llvm::Error write_named_file(llvm::StringRef path, llvm::StringRef bytes);

// A free name beside `path`.
std::string temporary_beside(llvm::StringRef path);
// Of a file or a whole folder. A link is removed, not followed.
void remove_path(llvm::StringRef path);
void remove_if_empty(llvm::StringRef folder);
void remove_all_except(llvm::StringRef folder, llvm::function_ref<bool(llvm::StringRef name)> keep);

}  // namespace dz::tool
