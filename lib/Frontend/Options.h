#ifndef ACC2CUDA_FRONTEND_OPTIONS_H
#define ACC2CUDA_FRONTEND_OPTIONS_H

namespace acc2cuda::frontend {

struct Options {
  bool IsStrict = false;
  /// OpenARC's readings win where they conflict with the standard.
  bool IsOpenArc = false;
};

} // namespace acc2cuda::frontend

#endif
