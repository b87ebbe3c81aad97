#include "Runtime/Error.h"

#include "Runtime/Events.h"

#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <set>

namespace acc2cuda::runtime {

static thread_local Site ActiveSite;

std::string Site::text() const { return Line == 0 ? File : File + (":" + std::to_string(Line)); }

SiteScope::SiteScope(Site Current) : Outer(ActiveSite) { ActiveSite = Current; }
SiteScope::~SiteScope() { ActiveSite = Outer; }

Site currentSite() { return ActiveSite; }

Site routineSite(const char *Name) { return ActiveSite.Line == 0 ? Site{Name} : ActiveSite; }

void fail(acc_error_t Code, const std::string &Message) {
  announceError(Code, Message.c_str());
  std::fflush(nullptr);
  std::fprintf(stderr, "%s: error: %s\n", ActiveSite.text().c_str(), Message.c_str());
  // Destructors would run directives against a table that is half updated.
  std::_Exit(1);
}

void noticeOnce(const std::string &Line, const std::string &Subject) {
  static std::mutex Lock;
  static auto &Printed = *new std::set<std::string>;
  const std::scoped_lock Guard(Lock);
  if (Printed.insert(Subject.empty() ? Line : Subject).second)
    std::fprintf(stderr, "%s\n", Line.c_str());
}

} // namespace acc2cuda::runtime
