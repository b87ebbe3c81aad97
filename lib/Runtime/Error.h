// Run-time errors and notices.
#ifndef ACC2CUDA_RUNTIME_ERROR_H
#define ACC2CUDA_RUNTIME_ERROR_H

#include <string>

namespace acc2cuda::runtime {

/// A directive, or with line 0 the name of a runtime routine.
struct Site {
  const char *File = "acc2cuda";
  int Line = 0;

  std::string text() const;
};

/// Names the site that errors on this thread belong to, for as long as it lives.
class SiteScope {
public:
  explicit SiteScope(Site Current);
  SiteScope(const SiteScope &) = delete;
  SiteScope &operator=(const SiteScope &) = delete;
  ~SiteScope();

private:
  Site Outer;
};

Site currentSite();
/// Reports an error at the current site and ends the program with status 1.
[[noreturn]] void fail(const std::string &Message);
/// Prints \p Line the first time it is given.
void noticeOnce(const std::string &Line);

} // namespace acc2cuda::runtime

#endif
