// Word from the system that files have changed. It does not come from every file system: not from a network's, nor
// from a host's inside a container.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "toolchain/host/descriptor.h"

namespace dz::host {

class Notifier {
 public:
  struct Event {
    std::string path;  // empty if some were lost
    bool is_of_folder = false;
    bool is_finished = false;  // the file is whole again, as far as can be told
  };

  Notifier();

  int descriptor() const { return events_.number(); }
  // Of what lies directly in these folders, and no others.
  void watch(const std::set<std::string>& folders);
  // Does not wait.
  std::vector<Event> take();

 private:
  Descriptor events_;
  std::multimap<int, std::string> folders_;  // one may have several paths
};

}  // namespace dz::host
