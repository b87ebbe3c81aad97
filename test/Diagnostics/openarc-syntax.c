// RUN: %verify
#pragma openarc cuda sharedRX(a) // expected-error {{unknown clause 'sharedRX'}}
#pragma openarc cuda texture // expected-error {{'texture' needs a list of variables}}
#pragma openarc cuda texture(a // expected-error {{expected ')'}}
#pragma openarc cuda texture(a + 1) // expected-error {{expected a variable or a section}}
#pragma openarc transform unroll(n) // expected-error {{'unroll' needs a positive number}}
#pragma openarc transform transpose(a[0:4][0:4]::[1, 0]) // expected-warning {{'transpose' is ignored}}
#pragma openarc transform noreductionunroll(x) noloopcollapse
#pragma openarc opencl num_simd_work_items(2) // expected-warning {{'#pragma openarc opencl' is ignored}}
#pragma openarc nonsense // expected-error {{expected 'cuda', 'transform' or '#define'}}
#pragma aspen control ignore // expected-warning {{'#pragma aspen' is ignored}}
#pragma aspen control ignore
#pragma nvl atomic // expected-error {{'#pragma nvl' is not supported}}
#pragma acc mpi // expected-error {{the 'mpi' directive is not supported}}
