// An OpenCL kernel for AMDGPU. It uses clang's builtins, so it needs no SDK:
//
//   CLANG=clang-22 refines cc -- --target=amdgcn-amd-amdhsa -mcpu=gfx900 -nogpulib \
//     -cl-std=CL2.0 -O2 -c smooth.cl
//
// `sum` takes a flat pointer. Once it is inlined, InferAddressSpaces turns its flat loads into loads
// from local memory.

static int sum(const int *window) { return window[0] + window[1]; }

kernel void smooth(global int *out, global const int *in) {
  local int tile[257];
  unsigned thread = __builtin_amdgcn_workitem_id_x();
  tile[thread] = in[thread];
  __builtin_amdgcn_s_barrier();
  out[thread] = sum(&tile[thread]);
}
