// Everything that generated code needs. It builds with nvcc, or with a host compiler for the
// simulator. Every translated file includes it, so it stays clear of heavy headers.
#ifndef ACC2CUDA_ACC2CUDA_H
#define ACC2CUDA_ACC2CUDA_H

#if !defined(__ACC2CUDA__) || __ACC2CUDA__ != 200
#error "this file was written by another version of acc2cuda; translate its source again"
#endif

// It comes outside the conditionals, since --standalone puts in each header only once.
#include "acc2cuda/ComplexParts.h"

#ifdef ACC2CUDA_USES_STD_COMPLEX
#include "acc2cuda/StandardComplex.h"
#endif

#include "acc2cuda/CLanguage.h"
#include "acc2cuda/Loops.h"

#include "acc2cuda/Algorithms.h"
#include "acc2cuda/ArrayReduction.h"
#include "acc2cuda/Atomic.h"
#include "acc2cuda/Bits.h"
#include "acc2cuda/Closure.h"
#include "acc2cuda/Dispatch.h"
#include "acc2cuda/GangRoutines.h"
#include "acc2cuda/Late.h"
#include "acc2cuda/Numbers.h"
#include "acc2cuda/OrderedReduction.h"
#include "acc2cuda/Prefetch.h"
#include "acc2cuda/QuietFunctions.h"
#include "acc2cuda/Region.h"
#include "acc2cuda/Routines.h"
#include "acc2cuda/Schemes/ChainedScan.h"
#include "acc2cuda/Schemes/Contraction.h"
#include "acc2cuda/Schemes/Factorisation.h"
#include "acc2cuda/Schemes/Lines.h"
#include "acc2cuda/Schemes/Patch.h"
#include "acc2cuda/Schemes/Scan.h"
#include "acc2cuda/Schemes/Staging.h"
#include "acc2cuda/Schemes/TimeSteps.h"
#include "acc2cuda/Schemes/Wavefront.h"
#include "acc2cuda/Strings.h"
#include "openacc.h"

#ifdef ACC2CUDA_USES_STD_OWNERS
#include "acc2cuda/Owners.h"
#endif

#endif
