# Builds and runs translated tests and benchmarks. It needs nvcc, a GPU and no LLVM.
#
#   make -j check       every test, optimised and not
#   make -j sanitize    the same under compute-sanitizer
#   make -j bench       each benchmark beside its hand-written CUDA, into results/
ARCH ?= native
NVCC := nvcc -arch=$(ARCH) -O2 -Iinclude --expt-relaxed-constexpr
export ACC_DEVICE_TYPE := nvidia

RUNTIME := $(patsubst %.cpp,%.o,$(filter-out %/HostBackend.cpp %/ManagedRoutines.cpp,$(wildcard Runtime/*.cpp Runtime/*/*.cpp)))
TESTS := $(patsubst %.cu,%,$(wildcard tests/*.cu))
BENCHMARKS ?= $(patsubst benchmarks/%.acc.cu,%,$(wildcard benchmarks/*.acc.cu))
FROM_GCC := $(wildcard $(BENCHMARKS:%=benchmarks/%.gcc.so))
TOOLS := memcheck racecheck synccheck

.PHONY: check sanitize bench programs
.SECONDARY:

programs: $(TESTS:=.exe) $(BENCHMARKS:%=benchmarks/%.exe)

# Those in gpu/ need the GPU to themselves.
check: $(TESTS:=.checked) $(addprefix gpu/,errors.exe other.exe runtime.exe parts.exe halos.exe)
	@bash gpu/errors.sh gpu/errors.cpp gpu/errors.exe gpu/other.exe
	@bash gpu/runtime.sh gpu/runtime.cpp gpu/runtime.exe
	@gpu/parts.exe
	@timeout 60 gpu/halos.exe
	@echo "$(words $^) programs passed"

sanitize: $(TESTS:=.sanitized)
	@echo "$(words $^) programs are clean under $(TOOLS)"

bench: $(BENCHMARKS:%=benchmarks/%.exe) $(FROM_GCC:.so=.exe)
	@python3 benchmarks/report.py $(BENCHMARKS:%=benchmarks/%.exe)

%.checked: %.exe
	@$< >$*.log 2>&1 || { cat $*.log; false; }

%.sanitized: %.exe
	@for tool in $(TOOLS); do \
	  CHECK_SHORT_LOOPS=1 compute-sanitizer --tool $$tool --error-exitcode 1 --require-cuda-init no \
	    $(if $(findstring host-threads,$<),--force-blocking-launches) $< >$*.$$tool 2>&1 || \
	    { head -20 $*.$$tool; exit 1; }; \
	done

Runtime/%.o: Runtime/%.cpp
	@$(NVCC) -I. -c $< -o $@

tests/%.exe: tests/%.cu $(RUNTIME)
	@$(NVCC) -w $^ -o $@

gpu/%.exe: gpu/%.cu $(RUNTIME)
	@$(NVCC) -w $^ -o $@

gpu/parts.exe: gpu/parts-main.cu gpu/parts-other.cu $(RUNTIME)
	@$(NVCC) -rdc=true -w $^ -o $@

# Machine code alone, for a GPU that is unlikely to be here.
gpu/other.exe: gpu/errors.cu $(RUNTIME)
	@nvcc -gencode arch=compute_110,code=sm_110 -Iinclude -w $^ -o $@

benchmarks/%.o: benchmarks/%.cu
	@$(NVCC) -c $< -o $@

benchmarks/%.gcc.exe: benchmarks/%.o benchmarks/%.gcc.so
	@$(NVCC) $< -Lbenchmarks -l:$*.gcc.so -l:libgomp.so.1 -lcublas -o $@

benchmarks/sizes.cores.o: benchmarks/sizes.cores.cpp
	@$(NVCC) -Xcompiler -O3,-march=native,-fopenmp -c $< -o $@

benchmarks/sizes.exe: benchmarks/sizes.cores.o
benchmarks/sizes.exe: LIBRARIES := -lgomp

benchmarks/%.exe: benchmarks/%.o benchmarks/%.acc.cu $(RUNTIME)
	@$(NVCC) $^ -lcublas $(LIBRARIES) -o $@
