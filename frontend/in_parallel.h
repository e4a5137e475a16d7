// Work on the host's threads whose diagnostics come out in a fixed order.
#pragma once

#include "frontend/base/diagnostics.h"
#include "frontend/base/input.h"

namespace dz {

// Runs `task` for each index, in batches of `per_batch`, and joins their diagnostics in order.
inline void in_parallel(const Host& host, size_t count, size_t per_batch, Diagnostics& diagnostics,
                        llvm::function_ref<void(size_t, Diagnostics&)> task) {
  std::vector<Diagnostics> found(llvm::divideCeil(count, per_batch));
  host.for_each(found.size(), [&](size_t batch) {
    for (size_t i = batch * per_batch; i < std::min(count, (batch + 1) * per_batch); ++i) task(i, found[batch]);
  });
  for (Diagnostics& each : found) diagnostics.append(std::move(each));
}

}  // namespace dz
