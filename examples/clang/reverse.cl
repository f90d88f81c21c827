// Reverses each run of 64 values, through local memory.
kernel void reverse(global int *values) {
  local int tile[64];
  size_t me = get_local_id(0);
  tile[me] = values[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  values[get_global_id(0)] = tile[63 - me];
}
