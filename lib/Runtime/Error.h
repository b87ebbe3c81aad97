// Run-time errors and notices.
#ifndef ACC2CUDA_RUNTIME_ERROR_H
#define ACC2CUDA_RUNTIME_ERROR_H

#include "acc_callback.h"

#include <string>

namespace acc2cuda::runtime {

/// A directive, or with line 0 the name of a runtime routine.
struct Site {
  const char *File = "acc2cuda";
  int Line = 0;
  const char *Function = nullptr;
  acc_construct_t Kind = acc_construct_runtime_api;
  /// Where its work goes.
  int Queue = acc_async_sync;

  std::string text() const;
  bool isCompute() const {
    return Kind == acc_construct_parallel || Kind == acc_construct_kernels ||
           Kind == acc_construct_serial;
  }
};

/// Names the site that this thread's work, events and errors belong to, for as long as it lives.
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
/// The site of a runtime routine, or of the directive that calls it.
Site routineSite(const char *Name);
/// Reports an error at the current site and ends the program with status 1.
[[noreturn]] void fail(acc_error_t Code, const std::string &Message);
[[noreturn]] inline void fail(const std::string &Message) { fail(acc_error_other, Message); }
/// Prints \p Line the first time it is given, or else its \p Subject is.
void noticeOnce(const std::string &Line, const std::string &Subject = "");

} // namespace acc2cuda::runtime

#endif
