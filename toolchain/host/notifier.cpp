#include "toolchain/host/notifier.h"

#include <sys/inotify.h>
#include <unistd.h>

#include <array>

namespace dz::host {

Notifier::Notifier() : events_(inotify_init1(IN_CLOEXEC | IN_NONBLOCK)) {}

void Notifier::watch(const std::set<std::string>& folders) {
  constexpr uint32_t kinds = IN_CLOSE_WRITE | IN_MODIFY | IN_CREATE | IN_DELETE | IN_MOVE | IN_ONLYDIR;
  std::multimap<int, std::string> now;
  for (const std::string& folder : folders) {
    if (const int number = inotify_add_watch(descriptor(), folder.c_str(), kinds); number >= 0)
      now.emplace(number, folder);
  }
  for (const auto& [number, folder] : folders_) {
    if (!now.contains(number)) inotify_rm_watch(descriptor(), number);
  }
  folders_ = std::move(now);
}

std::vector<Notifier::Event> Notifier::take() {
  std::vector<Event> events;
  alignas(inotify_event) std::array<char, 16384> buffer;
  for (ssize_t size = 0; (size = read(descriptor(), buffer.data(), buffer.size())) > 0;) {
    for (const char* at = buffer.data(); at < buffer.data() + size;) {
      const auto* event = reinterpret_cast<const inotify_event*>(at);
      at += sizeof(inotify_event) + event->len;
      if ((event->mask & IN_Q_OVERFLOW) != 0) events.emplace_back();
      const auto [first, last] = folders_.equal_range(event->wd);
      for (auto folder = first; folder != last && event->len != 0; ++folder) {
        events.push_back({(folder->second == "/" ? "" : folder->second) + "/" + event->name,
                          (event->mask & IN_ISDIR) != 0, (event->mask & (IN_CLOSE_WRITE | IN_MOVED_TO)) != 0});
      }
    }
  }
  return events;
}

}  // namespace dz::host
