#include "Runtime/Profile/Trace.h"

#include <nvtx3/nvToolsExt.h>

#include <cstdio>

namespace acc2cuda::runtime {

void trace(const std::string &Text) {
  const Site Where = currentSite();
  std::fprintf(stderr, "%s: %s%s\n", Where.text().c_str(), Text.c_str(),
               queueText(Where.Queue).c_str());
}

TracedRegion::TracedRegion(const Site &Where) : Where(Where) {
  say("enter ");
  if (settings().HasProfiler)
    nvtxRangePushA((constructText(Where.Kind) + (" " + Where.text())).c_str());
}

TracedRegion::~TracedRegion() {
  if (settings().HasProfiler)
    nvtxRangePop();
  say("leave ");
}

void TracedRegion::say(const char *Verb) const {
  const SiteScope Scope(Where);
  if (traces(OfRegions))
    trace(std::string(Verb) + constructText(Where.Kind));
}

} // namespace acc2cuda::runtime
